#include <jvmkit/runtime/vtable_plan.hpp>

#include <jvmkit/classfile/descriptor.hpp>
#include <jvmkit/runtime/member_tables.hpp>
#include <jvmkit/runtime/resolution.hpp>

#include <algorithm>

namespace jvmkit {

vtable_plan::vtable_plan(const class_loader& loader, std::string_view class_name, access_flags flags,
                         const java_class* super, std::span<method> methods)
    : loader_(loader), package_(classfile::package_of(class_name)), super_(super) {
    if (flags.is_interface())
        return;
    length_ = super != nullptr ? super->vtable_length : 0;
    for (method& declared : methods) {
        if (!is_virtual(declared))
            continue;
        const std::uint32_t shared = override_inherited(declared);
        if (!flags.is_final() && !declared.flags.is_final())
            declared.vtable_index = shared != method::no_vtable_index ? shared : length_++;
    }
}

std::uint32_t vtable_plan::override_inherited(method& declared) {
    const std::size_t first = overridings_.size();
    std::uint32_t shared = method::no_vtable_index;
    for (const java_class* at = super_; at != nullptr; at = at->super) {
        method* inherited = declared_method(*at, declared);
        if (inherited == nullptr || !is_virtual(*inherited))
            continue;

        // A package-private method is also overridden by way of an overridden method in its package.
        const auto leads_there = [&](const overriding& nearer) { return same_package(*nearer.inherited->holder, *at); };
        const bool restricted = inherited->flags.is_package_private();
        if (restricted && !in_same_package(*at) && std::ranges::none_of(overridings().subspan(first), leads_there))
            continue;

        // Two methods can share a slot only if whatever overrides the older one will override the newer one too.
        if (overridings_.size() == first && (restricted || !declared.flags.is_package_private()))
            shared = inherited->vtable_index;
        overridings_.push_back({&declared, inherited});
    }
    return shared;
}

bool vtable_plan::in_same_package(const java_class& other) const {
    return other.loader == &loader_ && classfile::package_of(other.name) == package_;
}

void vtable_plan::apply(java_class& type) const {
    type.vtable_length = length_;
    if (type.is_interface())
        return;
    if (super_ != nullptr)
        std::copy_n(super_->vtable(), super_->vtable_length, type.vtable());
    for (const auto [overrider, inherited] : overridings_)
        type.vtable()[inherited->vtable_index] = overrider;
    for (method& declared : type.methods)
        if (declared.vtable_index != method::no_vtable_index)
            type.vtable()[declared.vtable_index] = &declared;
}

} // namespace jvmkit
