// Policies with one fault each. CMakeLists.txt says what the suites must report for them.

#include <jvmkit/dispatch/stepper.hpp>
#include <jvmkit/testing.hpp>

namespace jvmkit {
namespace {

/// Has no barrier on array copies.
struct missing_barrier {
    template <class Model, class Sound = generational::with<Model>>
    struct with : Sound {
        using Sound::Sound;
        static void after_copy(executing_ops&, reference, auto) {}
    };
};

/// Stops one short in each run of several roots.
struct missed_root {
    template <class Model, class Sound = mark_sweep::with<Model>>
    struct with : Sound {
        using Sound::Sound;
        collection_effort collect(const collection& request) {
            std::vector<std::pair<reference*, reference>> hidden;
            request.host.visit_roots([&](std::span<reference> roots) {
                if (roots.size() > 1)
                    hidden.emplace_back(&roots.back(), std::exchange(roots.back(), {}));
            });
            const collection_effort made = Sound::collect(request);
            for (const auto& [root, object] : hidden)
                *root = object;
            return made;
        }
    };
};

/// Shifts a long in with zeros where it should keep the sign.
struct wrong_opcode : switch_dispatch {
    template <class Heap>
    static std::unique_ptr<engine> make_engine(runtime&, Heap&) {
        return interpreter::make_engine([](java_thread& thread, interpreter::position start) {
            for (interpreter::stepper<Heap> code{thread, start}; !code.done();) {
                const opcode op = code.fetch();
                code.execute(op == opcode::shr_long_immediate ? opcode::ushr_long_immediate : op);
            }
        });
    }
};

JVMKIT_TEST_POLICIES(direct_pointers, missing_barrier)
JVMKIT_TEST_POLICIES(direct_pointers, missed_root)
JVMKIT_TEST_POLICIES(direct_pointers, mark_sweep, wrong_opcode)

} // namespace
} // namespace jvmkit
