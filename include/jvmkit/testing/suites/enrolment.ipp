#include <jvmkit/testing/suites/heap_test.hpp>
#include <jvmkit/testing/suites/vm_test.hpp>

#include <fmt/core.h>

namespace jvmkit::testing {
namespace {

class invoker final : public Catch::ITestInvoker {
public:
    explicit invoker(std::function<void()> body) : body_(std::move(body)) {}
    void invoke() const override { body_(); }

private:
    std::function<void()> body_;
};

template <class Subject>
bool enrol(std::string_view test, const char* tags, Catch::SourceLineInfo place, auto body) {
    suite<Subject>::instance().add_test([=](const Subject& subject) {
        const std::string name = fmt::format("{} ({})", test, subject.name);
        const Catch::AutoReg registration(new invoker([=] { body(subject); }), place, {}, {name, tags});
    });
    return true;
}

} // namespace

bool enrol_for_heaps(std::string_view name, Catch::SourceLineInfo place, void (*body)(const policy_pair&)) {
    return enrol<policy_pair>(name, "[heap]", place, body);
}

bool enrol_for_vms(std::string_view name, Catch::SourceLineInfo place, void (*body)(const vm_subject&)) {
    return enrol<vm_policies>(name, "[vm]", place, [body](const vm_policies& policies) {
        const bool has_compiler = test_vm(policies.create).vm().compiler != nullptr;
        const bool compile_everything = has_compiler && GENERATE(false, true);
        CAPTURE(compile_everything);
        body({policies.create, compile_everything ? execution_mode::compiled : execution_mode::mixed});
    });
}

} // namespace jvmkit::testing
