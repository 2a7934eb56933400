// RedefineClasses and RetransformClasses.

#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/redefinition.hpp>
#include <openjdk/jvmti/environment.hpp>
#include <openjdk/jvmti/transformation.hpp>
#include <openjdk/mirrors.hpp>

namespace jvmkit::openjdk::jvmti {
namespace {

jvmtiError code_of(redefinition_error error) {
    using enum redefinition_error;
    switch (error) {
    case bad_format: return JVMTI_ERROR_INVALID_CLASS_FORMAT;
    case unsupported_version: return JVMTI_ERROR_UNSUPPORTED_VERSION;
    case wrong_name: return JVMTI_ERROR_NAMES_DONT_MATCH;
    case supertypes_changed: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED;
    case modifiers_changed: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED;
    case attributes_changed: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED;
    case fields_changed: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED;
    case method_added: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_ADDED;
    case method_deleted: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_DELETED;
    case method_modifiers_changed: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED;
    case fails_verification: return JVMTI_ERROR_FAILS_VERIFICATION;
    case out_of_memory: return JVMTI_ERROR_OUT_OF_MEMORY;
    }
    return JVMTI_ERROR_INTERNAL;
}

/// Classes that change together or not at all. The caller's handles keep them loaded.
class batch {
public:
    explicit batch(java_thread& thread) : thread_(thread) {}

    jvmtiError add(const jvmtiClassDefinition& definition) {
        if (definition.class_bytes == nullptr)
            return JVMTI_ERROR_NULL_POINTER;
        const auto* const first = reinterpret_cast<const std::byte*>(definition.class_bytes);
        return add(definition.klass, class_bytes{first, first + definition.class_byte_count});
    }

    /// Without a new file, the class is retransformed.
    jvmtiError add(jclass handle, std::optional<class_bytes> new_file = std::nullopt) {
        java_class* const type = class_or_null(thread_, handle);
        if (type == nullptr || type->state == class_state::erroneous)
            return JVMTI_ERROR_INVALID_CLASS;
        if (!is_redefinable(*type))
            return JVMTI_ERROR_UNMODIFIABLE_CLASS;

        const rooted domain{thread_, protection_domain_of(thread_, *type)};
        transformation file{*type->loader, type->name, &domain, type,
                            new_file ? std::move(*new_file) : retransformation_base(*type)};
        if (new_file) {
            file.run_agents(thread_, false);
            new_bases_.emplace_back(type, file.bytes);
        }
        file.run_agents(thread_, true);
        if (take_exception(thread_))
            return JVMTI_ERROR_INTERNAL;

        const auto version = make_version(thread_, *type, file.bytes);
        if (!version)
            return code_of(version.error());
        versions_.push_back(*version);
        return JVMTI_ERROR_NONE;
    }

    void install() {
        install_versions(thread_, versions_);
        for (auto& [type, bytes] : new_bases_)
            set_retransformation_base(*type, std::move(bytes));
    }

private:
    java_thread& thread_;
    std::vector<java_class*> versions_;
    std::vector<std::pair<const java_class*, class_bytes>> new_bases_;
};

template <std::atomic<bool> environment::* Capability, class Request>
jvmtiError change_classes(jvmtiEnv* env, jint count, const Request* requests) {
    if (!(environment::of(env).*Capability))
        return JVMTI_ERROR_MUST_POSSESS_CAPABILITY;
    if (count < 0 || requests == nullptr)
        return count < 0 ? JVMTI_ERROR_ILLEGAL_ARGUMENT : JVMTI_ERROR_NULL_POINTER;
    return with_thread([&](java_thread& thread) {
        batch changes{thread};
        for (const Request& request : std::span{requests, static_cast<std::size_t>(count)}) {
            if (const jvmtiError error = changes.add(request); error != JVMTI_ERROR_NONE)
                return error;
        }
        changes.install();
        return JVMTI_ERROR_NONE;
    });
}

jvmtiError is_modifiable_class(jvmtiEnv*, jclass handle, jboolean* answer) {
    return with_thread([&](java_thread& thread) {
        const java_class* const type = class_or_null(thread, handle);
        if (type == nullptr || answer == nullptr)
            return type == nullptr ? JVMTI_ERROR_INVALID_CLASS : JVMTI_ERROR_NULL_POINTER;
        *answer = is_redefinable(*type);
        return JVMTI_ERROR_NONE;
    });
}

} // namespace

void add_redefinition_functions(function_table& table) {
    table.IsModifiableClass = is_modifiable_class;
    table.RedefineClasses = change_classes<&environment::can_redefine, jvmtiClassDefinition>;
    table.RetransformClasses = change_classes<&environment::can_retransform, jclass>;
}

} // namespace jvmkit::openjdk::jvmti
