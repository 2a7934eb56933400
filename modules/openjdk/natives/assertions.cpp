// Which classes have their assertions enabled.

#include <openjdk/compact_strings.hpp>
#include <openjdk/launch_options.hpp>
#include <openjdk/natives/entry.hpp>

#include <algorithm>

namespace jvmkit::openjdk {
namespace {

constexpr std::string_view directives_name = "java/lang/AssertionStatusDirectives";
const known_class directives_class{directives_name};
const known_field<reference> directive_classes{directives_name, "classes"};
const known_field<reference> directive_class_flags{directives_name, "classEnabled"};
const known_field<reference> directive_packages{directives_name, "packages"};
const known_field<reference> directive_package_flags{directives_name, "packageEnabled"};
const known_field<bool> directive_default{directives_name, "deflt"};

void store_rules(java_thread& thread, const rooted& directives, bool of_packages, const known_field<reference>& names,
                 const known_field<reference>& flags) {
    std::vector<std::string> subjects;
    std::vector<std::uint8_t> enabled;
    for (const assertion_rule& rule : jdk().options.assertions.rules) {
        if (rule.is_package == of_packages) {
            subjects.push_back(rule.name);
            enabled.push_back(rule.enabled);
        }
    }
    const rooted name_array{thread, new_string_array(thread, subjects)};
    const reference flag_array =
        name_array ? new_array(thread, value_type::boolean, static_cast<std::int32_t>(enabled.size())) : reference{};
    if (!flag_array)
        return;
    std::ranges::copy(enabled, elements<std::uint8_t>(thread, flag_array).begin());
    names.set(thread, *directives, *name_array);
    flags.set(thread, *directives, flag_array);
}

} // namespace

JVMKIT_ENTRY jboolean JVM_DesiredAssertionStatus(JNIEnv* env, jclass, jclass mirror) {
    const jni::managed_scope scope{env};
    const java_class& type = jni::class_from(scope, mirror);
    return !type.is_array() && !type.is_primitive() &&
           jdk().options.assertions.enabled_in(classfile::binary_name(type.name), type.loader->is_boot());
}

JVMKIT_ENTRY jobject JVM_AssertionStatusDirectives(JNIEnv* env, jclass) {
    const jni::managed_scope scope{env};
    const rooted directives{scope, directives_class.allocate(scope)};
    if (!directives)
        return nullptr;
    directive_default.set(scope, *directives, jdk().options.assertions.in_user_classes);
    store_rules(scope, directives, false, directive_classes, directive_class_flags);
    if (!scope.thread.failed())
        store_rules(scope, directives, true, directive_packages, directive_package_flags);
    return jni::local(scope, *directives);
}

} // namespace jvmkit::openjdk
