#include <jvmkit/runtime/class_registry.hpp>

#include <algorithm>

namespace jvmkit {

class_registry::class_registry(runtime& vm)
    : memory_(vm.metadata_memory), boot_loader_(memory_), synthetic_memory_(&memory_) {
    boot_loader_.trusted = true;
}

class_loader& class_registry::add_loader(reference object) {
    const std::lock_guard lock(mutex_);
    class_loader& loader = java_loaders_.emplace_back(memory_);
    loader.object = loader.roots.acquire(object);
    return loader;
}

void class_registry::add_class(java_class& type) {
    const std::lock_guard lock(mutex_);
    classes_.push_back(&type);
}

void class_registry::for_each_class(function_ref<void(java_class&)> visit) {
    // A copy, so that the visitor is free to use the registry.
    std::unique_lock lock(mutex_);
    const std::vector<java_class*> classes = classes_;
    lock.unlock();
    for (java_class* type : classes)
        visit(*type);
}

bool class_registry::begin(const unfinished_definition& definition) {
    const std::lock_guard lock(mutex_);
    if (std::ranges::find(unfinished_, definition) != unfinished_.end())
        return false;
    unfinished_.push_back(definition);
    return true;
}

void class_registry::end(const unfinished_definition& definition) {
    const std::lock_guard lock(mutex_);
    std::erase(unfinished_, definition);
}

method& class_registry::synthetic_method(const std::string& key, function_ref<method&(arena&)> make) {
    const std::lock_guard lock(mutex_);
    method*& known = synthetic_methods_[key];
    if (known == nullptr)
        known = &make(synthetic_memory_);
    return *known;
}

void class_registry::visit_roots(root_visitor visit) {
    boot_loader_.roots.visit(visit);
    for (class_loader& loader : java_loaders_)
        loader.roots.visit(visit);
}

} // namespace jvmkit
