#include <jvmkit/runtime/selection.hpp>

#include <jvmkit/classfile/descriptor.hpp>
#include <jvmkit/runtime/class_registry.hpp>
#include <jvmkit/runtime/direct_mapping.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/member_tables.hpp>
#include <jvmkit/runtime/subtyping.hpp>

#include <fmt/core.h>

namespace jvmkit {
namespace {

/// A method made by `inherited_by_interface` keeps it in `native_data`, for which abstract methods have no other use.
const java_class& required_interface(const method& resolved) {
    const void* named = resolved.flags.is_abstract() ? resolved.native_data.load(std::memory_order_relaxed) : nullptr;
    return named != nullptr ? *static_cast<const java_class*>(named) : *resolved.holder;
}

// Failure.

struct selection_error {
    std::string_view class_name;
    std::string_view message;
};

slot throw_selection_error(java_thread& thread, method& self, const slot*) {
    const auto& error = *static_cast<const selection_error*>(self.native_data.load(std::memory_order_relaxed));
    throw_new(thread, error.class_name, error.message);
    return {};
}

/// A method that is called like `resolved`, and throws.
method& failing_method(runtime& vm, const method& resolved, std::string_view error_class, const std::string& message) {
    const std::string key = fmt::format("{} {}", id_of(&resolved), message);
    return synthetic_method(*required_interface(resolved).home, key, [&](arena& memory) -> method& {
        method& made = make_synthetic_method(vm, memory, *resolved.holder, resolved,
                                             {access_flags::public_ | access_flags::final_ | access_flags::native});
        made.native_data = memory.make<selection_error>(selection_error{error_class, memory.copy(message)});
        made.native = throw_selection_error;
        return made;
    });
}

// The specification's search.

/// The last resort of any selection: the one default method that `type` inherits.
method& select_default(runtime& vm, const java_class& type, const method& resolved) {
    const superinterface_methods inherited(type, resolved);
    const std::span defaults = inherited.defaults();
    if (defaults.size() == 1)
        return *defaults.front();
    if (defaults.empty())
        return failing_method(
            vm, resolved, "java/lang/AbstractMethodError",
            fmt::format("Receiver class {} does not define or inherit an implementation of the resolved method "
                        "'{}{}' of interface {}.",
                        external_name(type), resolved.flags.is_abstract() ? "abstract " : "",
                        classfile::java_method_name({}, resolved.name(), resolved.descriptor()),
                        external_name(*resolved.holder)));

    std::string message = "Conflicting default methods:";
    for (const method* candidate : defaults)
        message += fmt::format(" {}.{}", candidate->holder->name, candidate->name());
    return failing_method(vm, resolved, "java/lang/IncompatibleClassChangeError", message);
}

method& select_implementation(runtime& vm, const java_class& receiver, method& resolved) {
    if (const java_class& required = required_interface(resolved); !is_subtype(receiver, required))
        return failing_method(vm, resolved, "java/lang/IncompatibleClassChangeError",
                              fmt::format("Class {} does not implement the requested interface {}",
                                          external_name(receiver), external_name(required)));
    if (!is_virtual(resolved))
        return resolved;
    for (const java_class* at = &receiver; at != nullptr; at = at->super) {
        method* found = declared_method(*at, resolved);
        if (found == nullptr || !is_virtual(*found))
            continue;
        if (found->flags.is_public())
            return *found;
        return failing_method(vm, resolved, "java/lang/IllegalAccessError", fmt::format("'{}'", external_name(*found)));
    }
    return select_default(vm, receiver, resolved);
}

// The interface cache. Fast paths look only at a selector's own entry. Where growing cannot keep two selectors apart,
// the later takes the next free entry, so nothing is ever evicted and readers need no lock.

method* resolved_in(word entry) {
    return from_id<method>(static_cast<metadata_id>(entry));
}
std::uint32_t selector_in(word entry) {
    return resolved_in(entry)->selector;
}

method* find_cached(const java_class& receiver, const method& resolved) {
    interface_cache& cache = *receiver.selections.load(std::memory_order_acquire);
    for (word step = 0; step <= cache.mask; ++step) {
        const word entry = cache.entries()[(resolved.selector + step) & cache.mask].load(std::memory_order_acquire);
        if (entry == 0 || resolved_in(entry) == &resolved)
            return from_id<method>(static_cast<metadata_id>(entry >> 32U));
    }
    return nullptr;
}

void insert(interface_cache& cache, word entry) {
    word at = selector_in(entry) & cache.mask;
    while (cache.entries()[at].load(std::memory_order_relaxed) != 0)
        at = (at + 1) & cache.mask;
    cache.entries()[at].store(entry, std::memory_order_release);
    ++cache.used;
}

bool has_room(interface_cache& cache, word entry) {
    const bool collides = cache.entries()[selector_in(entry) & cache.mask].load(std::memory_order_relaxed) != 0;
    return cache.used != 0 && (!collides || cache.mask + 1 >= direct_mapping_limit(cache.used + 1));
}

interface_cache& grown(arena& memory, interface_cache& cache, word added) {
    boost::container::small_vector<word, 32> entries;
    for (const std::atomic<word>& entry : std::span(cache.entries(), cache.mask + 1))
        if (const word value = entry.load(std::memory_order_relaxed))
            entries.push_back(value);
    entries.push_back(added);

    const std::size_t size = direct_mapping_size(entries, selector_in);
    void* block = memory.allocate(sizeof(interface_cache) + size * sizeof(word), alignof(interface_cache));
    interface_cache& larger = *::new (block) interface_cache{.mask = size - 1};
    for (const word entry : entries)
        insert(larger, entry);
    return larger;
}

void remember(java_class& receiver, const method& resolved, const method& selected) {
    const std::lock_guard lock(receiver.home->mutex);
    if (find_cached(receiver, resolved) != nullptr)
        return;
    const word entry = word{id_of(&selected)} << 32U | id_of(&resolved);
    interface_cache& cache = *receiver.selections.load(std::memory_order_relaxed);
    if (has_room(cache, entry))
        insert(cache, entry);
    else
        receiver.selections.store(&grown(receiver.home->metadata, cache, entry), std::memory_order_release);
}

} // namespace

method& select_method(runtime& vm, java_class& receiver, method& resolved) {
    if (resolved.vtable_index != method::no_vtable_index)
        return *receiver.vtable()[resolved.vtable_index];
    if (!resolved.holder->is_interface())
        return resolved;
    if (method* cached = find_cached(receiver, resolved))
        return *cached;
    method& selected = select_implementation(vm, receiver, resolved);
    // An interface that the receiver does not implement may be unloaded before it.
    if (is_subtype(receiver, required_interface(resolved)))
        remember(receiver, resolved, selected);
    return selected;
}

method& select_special(runtime& vm, java_class& caller, java_class& named, method& resolved) {
    if (!is_virtual(resolved))
        return resolved;
    const bool names_superclass = !named.is_interface() && &named != &caller && is_subtype(caller, named);
    const java_class& start = names_superclass ? *caller.super : named;
    for (const java_class* at = &start; at != nullptr; at = at->super) {
        method* found = declared_method(*at, resolved);
        if (found != nullptr && !found->flags.is_static() && (!start.is_interface() || found->flags.is_public()))
            return *found;
    }
    return select_default(vm, start, resolved);
}

method& inherited_by_interface(runtime& vm, java_class& named, method& resolved) {
    const std::string key = fmt::format("{} in {}", id_of(&resolved), id_of(&named));
    return synthetic_method(*named.home, key, [&](arena& memory) -> method& {
        method& made = make_synthetic_method(vm, memory, resolved.holder->is_interface() ? *resolved.holder : named,
                                             resolved, {access_flags::public_ | access_flags::abstract});
        made.selector = vm.classes->next_selector++;
        made.native_data = &named;
        return made;
    });
}

metadata_id detail::select_and_cache(java_thread& thread, metadata_id receiver, metadata_id resolved) {
    return id_of(&select_method(*thread.vm, *from_id<java_class>(receiver), *from_id<method>(resolved)));
}

} // namespace jvmkit
