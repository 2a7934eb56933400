#include <jvmkit/verify/verifier.hpp>

#include <jvmkit/verify/detail/type_checking.hpp>
#include <jvmkit/verify/detail/type_inference.hpp>

namespace jvmkit::verification {
namespace {

constexpr unsigned first_version_with_stack_maps = 50;

std::optional<rejection> verify_methods(class_hierarchy& classes, strategy chosen) {
    type_system types(classes);
    method_code code(types, chosen);
    transfer rules(code);
    type_checker checker(rules);
    for (const classfile::member method : types.file.methods) {
        const classfile::code_attribute body = classfile::find_code(types.file.pool, method.attributes);
        if (body && !(code.open(method, body) && (chosen == strategy::checking ? checker.run() : infer_types(rules)))) {
            rejection found = types.take_rejection();
            found.message += code.location();
            return found;
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<rejection> verify(class_hierarchy& classes) {
    const unsigned version = classes.file_of(classes.subject()).major_version;
    if (version >= first_version_with_stack_maps) {
        std::optional<rejection> found = verify_methods(classes, strategy::checking);
        const bool may_be_stale =
            found && (found->kind == rejection_kind::bad_code || found->kind == rejection_kind::bad_offset);
        if (!may_be_stale || version > first_version_with_stack_maps)
            return found;
    }
    return verify_methods(classes, strategy::inference);
}

} // namespace jvmkit::verification
