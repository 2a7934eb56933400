// `link_class`: verification, and the loader constraints that overriding brings (JVMS 5.4.1 and 5.4.2).
//
// Verifying runs class loaders, so no lock is held: threads may link one class at once, and come to the same result.

#include <jvmkit/runtime/initialization.hpp>

#include <jvmkit/runtime/class_registry.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/loader_constraints.hpp>
#include <jvmkit/runtime/loading.hpp>
#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/redefinition.hpp>
#include <jvmkit/runtime/resolution.hpp>
#include <jvmkit/verify/verifier.hpp>

#include <algorithm>

namespace jvmkit {
namespace {

using verification::class_handle;
using verification::rejection_kind;

class loaded_hierarchy final : public verification::class_hierarchy {
public:
    loaded_hierarchy(java_thread& thread, java_class& subject, const classfile::class_file& file)
        : thread_(thread), subject_(subject), file_(file) {}

    class_handle subject() override { return &subject_; }
    bool subject_is_hidden() override { return subject_.hidden; }
    class_handle load(std::string_view name) override { return load_class(thread_, *subject_.loader, name); }
    class_handle superclass_of(class_handle type) override { return class_for(type).super; }
    const classfile::class_file& file_of(class_handle type) override {
        return type == &subject_ ? file_ : class_for(type).file;
    }

    bool is_protected_elsewhere(class_handle type, std::string_view name, std::string_view descriptor) override {
        const member* found = descriptor.starts_with('(')
                                  ? static_cast<member*>(find_method(class_for(type), name, descriptor))
                                  : find_field(class_for(type), name, descriptor);
        return found != nullptr && found->flags.is_protected() && !same_package(*found->holder, subject_);
    }

private:
    static java_class& class_for(class_handle type) { return *static_cast<java_class*>(type); }

    java_thread& thread_;
    java_class& subject_;
    const classfile::class_file& file_;
};

bool needs_verification(const runtime& vm, const java_class& type) {
    if (type.privileged || type.methods.empty() || vm.options.verification == verification_scope::none)
        return false;
    return vm.options.verification == verification_scope::all || !(type.trusted || type.loader->is_boot());
}

/// Throws the error that the class was first rejected with, if any. A pending one counts if there is no earlier.
bool stands_rejected(java_thread& thread, java_class& type) {
    const std::lock_guard lock(thread.vm->classes->initialization_mutex);
    if (type.state != class_state::loaded)
        return thread.failed();
    if (type.initialization_error != nullptr)
        thread.exception = *type.initialization_error;
    else if (thread.failed())
        type.initialization_error = type.home->roots.acquire(thread.exception);
    return thread.failed();
}

bool verify_class(java_thread& thread, java_class& type) {
    if (stands_rejected(thread, type))
        return false;
    const std::optional<verification::rejection> found = verify_as(thread, type, type.file);
    // A class that is missing now may be found later, and java tries again too.
    if (!found || found->kind == rejection_kind::missing_class)
        return !found;
    throw_new(thread, found->kind == rejection_kind::bad_code ? "java/lang/VerifyError" : "java/lang/ClassFormatError",
              found->message);
    return is_pending(thread, "java/lang/LinkageError") && !stands_rejected(thread, type);
}

} // namespace

std::optional<verification::rejection> verify_as(java_thread& thread, java_class& type,
                                                 const classfile::class_file& file) {
    loaded_hierarchy hierarchy(thread, type, file);
    return verification::verify(hierarchy);
}

bool link_class(java_thread& thread, java_class& type) {
    class_state expected = class_state::loaded;
    if (type.state != expected)
        return true;
    const auto link = [&](java_class* super) { return super == nullptr || link_class(thread, *super); };
    if (!check_native_stack(thread) || !link(type.super) || !std::ranges::all_of(type.interfaces, link) ||
        (needs_verification(*thread.vm, type) && !verify_class(thread, type)) || !constrain_overriders(thread, type))
        return false;
    type.state.compare_exchange_strong(expected, class_state::linked);
    return true;
}

} // namespace jvmkit
