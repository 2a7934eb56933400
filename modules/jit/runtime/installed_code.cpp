#include <jit/runtime/frames.hpp>
#include <jit/runtime/installed_code.hpp>

#include <boost/unordered/unordered_flat_set.hpp>

namespace jvmkit::jit {
namespace {

/// Looking for frames stops the world, so it waits for this many compilations, or a quarter of all if that is more.
constexpr std::size_t min_sweep_interval = 400;

bool has_failed(const std::atomic<bool>* assumption) {
    return *assumption;
}

} // namespace

result<compiled_method*> installed_code::install(const request& done, generated_method generated,
                                                 std::uint32_t node_count) {
    compiled_method& code = *generated.description;
    const std::lock_guard lock(vm_.hierarchy_mutex);
    if (std::ranges::any_of(code.assumptions, has_failed)) {
        release(code);
        tiering_.finished(done, nullptr, 0);
        return nullptr;
    }
    if (!cache_.place(code, generated.code)) {
        release(code);
        return failure{"the code cache is full"};
    }

    for (const std::atomic<bool>* assumption : code.assumptions)
        dependents_[assumption].push_back(&code);
    all_.push_back(std::move(generated.description));
    ++installed_since_sweep_;
    tiering_.finished(done, &code, node_count);
    return &code;
}

void installed_code::release(const compiled_method& unused) {
    for (reference* root : unused.roots)
        unused.source->owner->holder->home->roots.release(root);
    for (const std::atomic<bool>* assumption : unused.assumptions)
        if (const auto found = dependents_.find(assumption); found != dependents_.end())
            if (std::erase(found->second, &unused); found->second.empty())
                dependents_.erase(found);
    if (unused.begin != nullptr)
        cache_.remove(unused);
}

void installed_code::invalidate_broken(java_thread& thread) {
    const auto is_broken = [](const auto& entry) { return has_failed(entry.first); };
    if (const std::lock_guard lock(vm_.hierarchy_mutex); std::ranges::none_of(dependents_, is_broken))
        return;

    vm_.stop_the_world(thread, [&] {
        const std::lock_guard lock(vm_.hierarchy_mutex);
        for (const auto& entry : dependents_)
            for (compiled_method* code : entry.second)
                if (is_broken(entry))
                    invalidate(*code);
        boost::unordered::erase_if(dependents_, is_broken);
    });
}

void installed_code::invalidate_all() {
    const std::lock_guard lock(vm_.hierarchy_mutex);
    for (const std::unique_ptr<compiled_method>& code : all_)
        invalidate(*code);
    dependents_.clear();
}

void installed_code::invalidate(compiled_method& code) {
    if (std::exchange(code.invalidated, true))
        return;
    tiering_.withdraw(code);
    stubs_.redirect_returns(code);
}

void installed_code::free_retired(java_thread& thread) {
    if (installed_since_sweep_ < std::max(min_sweep_interval, all_.size() / 4))
        return;
    installed_since_sweep_ = 0;

    vm_.stop_the_world(thread, [&] {
        boost::unordered_flat_set<const compiled_method*> running;
        for_each_running([&](const compiled_method& code) { running.insert(&code); });
        free_if([&](compiled_method& code) { return tiering_.is_retired(code) && !running.contains(&code); });
    });
}

void installed_code::reach_running_classes() {
    for_each_running([](const compiled_method& code) {
        for (class_home* home : code.homes)
            home->reached = true;
    });
}

void installed_code::free_unloading() {
    free_if([&](compiled_method& code) {
        if (std::ranges::all_of(code.homes, &class_home::reached))
            return false;
        tiering_.withdraw(code);
        return true;
    });
}

void installed_code::for_each_running(function_ref<void(const compiled_method&)> visit) {
    vm_.for_each_thread([&](java_thread& stopped) {
        for (const activation* frames = stopped.newest; frames != nullptr; frames = frames->previous)
            if (frames->kind == activation::kinds::compiled)
                for (compiled_frame current(cache_, frames->top); current; current = current.caller())
                    visit(current.code());
    });
}

void installed_code::free_if(function_ref<bool(compiled_method&)> is_unused) {
    const std::lock_guard lock(vm_.hierarchy_mutex);
    std::erase_if(all_, [&](const std::unique_ptr<compiled_method>& code) {
        if (!is_unused(*code))
            return false;
        release(*code);
        return true;
    });
}

} // namespace jvmkit::jit
