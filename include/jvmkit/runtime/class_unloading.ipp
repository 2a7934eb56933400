// Finding the classes that a full collection leaves unreachable, and taking them out of everything that names them.

#include <jvmkit/runtime/class_registry.hpp>

#include <jvmkit/code/register_code.hpp>
#include <jvmkit/runtime/stack_walk.hpp>

#include <algorithm>

namespace jvmkit {
namespace {

/// Classes put little in the heap, so this much new metadata asks for a collection by itself.
constexpr std::size_t least_growth_before_collection = std::size_t{32} << 20;
/// About what a class takes besides its file.
constexpr std::size_t metadata_per_class = 2048;

void forget_unloading_receivers(call_site& site) {
    const auto is_stale = [](metadata_id id) { return id != 0 && is_unloading(*from_id<java_class>(id)); };
    if (std::ranges::none_of(site.receivers, is_stale))
        return;
    std::ranges::fill(site.receivers, 0);
    std::ranges::fill(site.shortcuts, 0);
    std::ranges::fill(site.receiver_counts, 0);
}

void forget_unloading_receivers(const register_code& code) {
    for (const instruction& at : code.instructions)
        if (traits_of(at.load_opcode()).flow == control_flow::call)
            forget_unloading_receivers(*at.site);
}

} // namespace

void class_registry::for_each_code(function_ref<void(register_code&)> visit) {
    for (const java_class* type : classes_)
        for (const method& declared : type->methods)
            if (register_code* code = declared.code.load(std::memory_order_relaxed))
                visit(*code);
    for (register_code* code : replaced_code)
        visit(*code);
}

void class_registry::for_each_home(function_ref<void(class_home&)> visit) {
    visit(boot_loader_);
    std::ranges::for_each(java_loaders_, visit);
    std::ranges::for_each(hidden_homes_, visit);
}

void class_registry::visit_roots(root_visitor visit) {
    for_each_home([&](class_home& home) {
        if (home.reached)
            home.roots.visit(visit);
    });
}

void class_registry::start_tracing() {
    for_each_home([&](class_home& home) {
        home.reached = home.permanent || home.pinned || deferrals != 0;
        home.roots_visited = false;
    });
    vm_.for_each_thread([](java_thread& thread) {
        walk_stack(thread, [](const stack_frame& frame) { return frame.running->holder->home->reached = true; });
    });
    if (vm_.compiler != nullptr)
        vm_.compiler->reach_classes();
}

bool class_registry::visit_reached(function_ref<bool(reference)> is_live, root_visitor visit) {
    for (class_loader& loader : java_loaders_)
        loader.reached = loader.reached || is_live(*loader.object);

    bool visited_any = false;
    for_each_home([&](class_home& home) {
        if (home.reached && !std::exchange(home.roots_visited, true)) {
            home.roots.visit(visit);
            visited_any = true;
        }
    });
    is_traced_ = true;
    return visited_any;
}

void class_registry::unload_unreached() {
    if (!std::exchange(is_traced_, false))
        return;
    growth_ = 0;
    const auto is_dead = [](const class_home& home) { return !home.reached; };
    if (std::ranges::none_of(java_loaders_, is_dead) && std::ranges::none_of(hidden_homes_, is_dead))
        return;

    if (vm_.compiler != nullptr)
        vm_.compiler->forget_unloading_classes();
    vm_.library.forget_unloading_loaders();
    constraints.forget_unloading_loaders();
    std::erase_if(classes_, [&](const java_class* type) {
        unloaded_count += is_unloading(*type) && !type->is_array() ? 1 : 0;
        return is_unloading(*type);
    });
    std::erase_if(replaced_code, [](const register_code* code) { return is_unloading(*code->owner->holder); });
    for_each_code([](const register_code& code) { forget_unloading_receivers(code); });
    hidden_homes_.remove_if(is_dead);
    java_loaders_.remove_if(is_dead);
}

bool class_registry::wants_collection(std::size_t added) {
    const std::lock_guard lock(mutex_);
    // The more classes there are, the longer a collection takes, and so the more must be at stake.
    growth_ += added + metadata_per_class;
    if (growth_ < std::max(least_growth_before_collection, classes_.size() * metadata_per_class))
        return false;
    growth_ = 0;
    return true;
}

} // namespace jvmkit
