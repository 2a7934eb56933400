#include <openjdk/jvmti/environment.hpp>

#include <algorithm>

namespace jvmkit::openjdk::jvmti {
namespace {

jvmtiError describe(jvmtiCapabilities* out, bool redefine, bool retransform, bool method_order) {
    if (out == nullptr)
        return JVMTI_ERROR_NULL_POINTER;
    std::ranges::fill(std::as_writable_bytes(std::span{out, 1}), std::byte{});
    out->can_redefine_classes = redefine;
    out->can_retransform_classes = retransform;
    out->can_maintain_original_method_order = method_order;
    return JVMTI_ERROR_NONE;
}

jvmtiError get_potential_capabilities(jvmtiEnv*, jvmtiCapabilities* out) {
    return describe(out, true, true, true);
}

jvmtiError get_capabilities(jvmtiEnv* env, jvmtiCapabilities* out) {
    const environment& self = environment::of(env);
    return describe(out, self.can_redefine, self.can_retransform, self.keeps_method_order);
}

jvmtiError add_capabilities(jvmtiEnv* env, const jvmtiCapabilities* wanted) {
    if (wanted == nullptr)
        return JVMTI_ERROR_NULL_POINTER;
    jvmtiCapabilities offered;
    get_potential_capabilities(env, &offered);
    if (!std::ranges::equal(std::as_bytes(std::span{wanted, 1}), std::as_bytes(std::span{&offered, 1}),
                            [](std::byte asked, std::byte given) { return (asked & given) == asked; }))
        return JVMTI_ERROR_NOT_AVAILABLE;

    environment& self = environment::of(env);
    self.can_redefine = self.can_redefine || wanted->can_redefine_classes;
    self.can_retransform = self.can_retransform || wanted->can_retransform_classes;
    self.keeps_method_order = self.keeps_method_order || wanted->can_maintain_original_method_order;
    return JVMTI_ERROR_NONE;
}

} // namespace

void add_capability_functions(function_table& table) {
    table.GetPotentialCapabilities = get_potential_capabilities;
    table.GetCapabilities = get_capabilities;
    table.AddCapabilities = add_capabilities;
}

} // namespace jvmkit::openjdk::jvmti
