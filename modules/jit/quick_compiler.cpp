// The JIT as the rest of the VM sees it: the background thread, and the C++ side of the stubs.

#include <jit/compilation_log.hpp>
#include <jit/runtime/frames.hpp>
#include <jit/runtime/installed_code.hpp>
#include <jvmkit/dispatch/make_compiler.hpp>
#include <jvmkit/runtime/calls.hpp>
#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/memory_faults.hpp>
#include <jvmkit/runtime/threads.hpp>

#include <thread>

namespace jvmkit::jit {
namespace {

constexpr std::size_t buffer_size = std::size_t{8} << 20;

class quick_compiler final : public compiler {
public:
    quick_compiler(runtime& vm, code_cache cache, reservation buffer)
        : vm_(vm),
          options_(vm.options.compiler),
          cache_(std::move(cache)),
          buffer_(std::move(buffer)),
          stubs_(cache_.stub_space(), {call_engine, find_handler, deoptimize, resume}),
          tiering_(stubs_.adapter),
          installed_(vm, cache_, stubs_, tiering_),
          log_(options_) {}
    ~quick_compiler() override { shut_down(); }

    const void* adapter() const override { return stubs_.adapter; }
    std::int32_t initial_fuel() const override { return is_eager() ? 0 : tiering::initial_fuel; }

    void method_is_hot(java_thread& thread, register_code& code) override {
        start_worker();
        tiering_.method_is_hot(code);
        if (is_eager() || options_.blocking) {
            const safe_region waiting(thread);
            tiering_.wait_until_compiled(code);
        }
    }

    const void* loop_is_hot(java_thread& /*thread*/, frame& top) override {
        start_worker();
        return tiering_.loop_is_hot(*top.code, top.code->index_of(top.pc));
    }

    slot call(java_thread& thread, const void* code, method& target) override {
        const slot outcome = enter(thread, code, target);
        check_memory_fault(thread);
        return outcome;
    }

    void visit_roots(const activation& frames, root_visitor visit) override {
        visit_frame_roots({cache_, frames.top}, visit);
    }
    bool walk(const activation& frames, frame_visitor visit) override {
        return walk_frames({cache_, frames.top}, visit);
    }
    void hierarchy_changed(java_thread& thread) override { installed_.invalidate_broken(thread); }

    void methods_redefined() override {
        job_is_outdated_ = true;
        installed_.invalidate_all();
    }

    void reach_classes() override {
        installed_.reach_running_classes();
        if (job_)
            for (class_home* home : job_->homes)
                home->reached = true;
    }

    void forget_unloading_classes() override {
        installed_.free_unloading();
        tiering_.forget_unloading_methods();
    }

    const method* method_at(const void* pc) const override {
        const compiled_method* code = cache_.find(pc);
        return code != nullptr ? code->source->owner : nullptr;
    }

    void shut_down() override {
        tiering_.close();
        std::call_once(started_, [] {});
        if (worker_.joinable())
            worker_.join();
    }

private:
    static quick_compiler& of(java_thread& thread) { return static_cast<quick_compiler&>(*thread.vm->compiler); }

    bool is_eager() const { return options_.mode == execution_mode::compiled; }

    slot enter(java_thread& thread, const void* code, method& target) const {
        const activation_scope frames(thread, activation::kinds::compiled, nullptr);
        return stubs_.enter(thread, code, target);
    }

    void start_worker() {
        std::call_once(started_, [this] { worker_ = std::thread([this] { work(); }); });
    }

    void work() {
        pthread_setname_np(pthread_self(), "compiler");
        java_thread& thread = attach_thread(vm_);
        const auto wait = [&] {
            const safe_region waiting(thread);
            return tiering_.wait_for_request();
        };
        while (wait()) {
            const std::optional<request> asked = tiering_.take_request();
            if (!asked)
                continue;
            if (const result<> outcome = serve(thread, *asked); !outcome) {
                log_.refused(*asked, outcome.error().message);
                tiering_.gave_up(*asked);
            }
            job_.reset();
            installed_.free_retired(thread);
        }
        detach_thread(thread);
    }

    result<> serve(java_thread& thread, const request& asked) {
        if (options_.only != nullptr && external_name(*asked.code->owner).find(options_.only) == std::string::npos)
            return failure{"CompileOnly excludes it"};

        const auto start = compilation_log::clock::now();
        job_is_outdated_ = false;
        compilation& job = job_.emplace(thread, *asked.code, asked.loop_entry);
        job.prune_branches = asked.prune_branches && !is_eager();
        auto generated = compile(job, stubs_, {buffer_.begin(), buffer_.size()});
        if (!generated)
            return generated.error();
        if (job_is_outdated_)
            generated->description->assumptions.push_back(&job_is_outdated_);
        const auto code = installed_.install(asked, std::move(*generated), job.node_count);
        if (!code)
            return code.error();
        if (*code != nullptr)
            log_.compiled(**code, job.node_count, compilation_log::clock::now() - start);
        return {};
    }

    static slot call_engine(java_thread& thread, method& target) {
        if (!check_memory_fault(thread))
            return {};
        if (target.native.load(std::memory_order_acquire) != nullptr)
            return call_native(thread, target, thread.arguments.data());
        return thread.vm->engine->call(thread, target, thread.arguments.data());
    }

    static continuation find_handler(java_thread& thread, void* return_slot) {
        const quick_compiler& self = of(thread);
        compiled_frame current(self.cache_, return_slot);
        for (; current; current = current.caller()) {
            const return_site& site = current.site();
            if (site.landing != return_site::no_landing && !current.code().invalidated)
                return {current.code().begin + site.landing, current.slots()};
            if (current.code().read(site).has(safepoint_flags::has_handler))
                return {self.stubs_.deoptimize, static_cast<void*>(current.return_slot())};
        }
        return {*current.return_slot(), current.slots()};
    }

    static continuation deoptimize(java_thread& thread, void* return_slot, const word* registers) {
        quick_compiler& self = of(thread);
        const compiled_frame source(self.cache_, return_slot);
        safepoint_reader record = source.record();
        safepoint_reader::position innermost{};
        record.read_frames([&](safepoint_reader::position at) { return innermost = at, false; });

        const bool guessed = record.has(safepoint_flags::speculation);
        const bool invalidated = source.code().invalidated;
        self.log_.deoptimized(source.code(), innermost,
                              invalidated ? "changed classes"
                              : guessed   ? "a wrong guess"
                                          : "a new path");
        self.tiering_.code_trapped(source.code(), guessed ? std::optional(innermost) : std::nullopt);
        return {&rebuild_frames(thread, source, registers), static_cast<void*>(source.caller().return_slot())};
    }

    static slot resume(java_thread& thread, frame& top) { return thread.vm->engine->resume(thread, top); }

    runtime& vm_;
    const compiler_options& options_;
    code_cache cache_;
    reservation buffer_;
    stubs stubs_;
    tiering tiering_;
    installed_code installed_;
    compilation_log log_;
    std::optional<compilation> job_; ///< The worker's; it changes only in the managed state.
    std::atomic<bool> job_is_outdated_ = false;
    std::once_flag started_;
    std::thread worker_;
};

} // namespace
} // namespace jvmkit::jit

namespace jvmkit {

std::unique_ptr<compiler> make_compiler(runtime& vm) {
    if (!jit::stubs::is_supported())
        return nullptr;
    auto cache = jit::code_cache::create();
    auto buffer = reservation::anywhere(jit::buffer_size);
    if (!cache || !buffer)
        return nullptr;
    return std::make_unique<jit::quick_compiler>(vm, std::move(*cache), std::move(*buffer));
}

} // namespace jvmkit
