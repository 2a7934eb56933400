#include <jvmkit/runtime/class_registry.hpp>

#include <algorithm>

namespace jvmkit {

class_registry::class_registry(runtime& vm) : vm_(vm), boot_loader_(vm.metadata_memory) {
    boot_loader_.trusted = true;
}

class_loader& class_registry::add_loader(reference object) {
    const std::lock_guard lock(mutex_);
    class_loader& loader = java_loaders_.emplace_back(vm_.metadata_memory);
    loader.object = loader.roots.acquire(object);
    return loader;
}

class_home& class_registry::add_hidden_home() {
    const std::lock_guard lock(mutex_);
    class_home& home = hidden_homes_.emplace_back(vm_.metadata_memory);
    home.permanent = false;
    home.pinned = true;
    return home;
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

method& synthetic_method(class_home& home, const std::string& key, function_ref<method&(arena&)> make) {
    const std::lock_guard lock(home.mutex);
    method*& known = home.synthetic_methods[key];
    if (known == nullptr)
        known = &make(home.metadata);
    return *known;
}

} // namespace jvmkit
