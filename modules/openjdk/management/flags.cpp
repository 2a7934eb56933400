#include <jni/environment.hpp>
#include <jvmkit/runtime/objects.hpp>
#include <jvmkit/runtime/strings.hpp>
#include <openjdk/management/jmm.hpp>

#include <algorithm>

namespace jvmkit::openjdk::jmm {

struct flag_description {
    enum class types : jint { boolean = 1, integer = 3 };
    static constexpr jint default_origin = 1;

    jstring name = nullptr; ///< Null for a flag that is unknown.
    jvalue value{};
    types type{};
    jint origin = default_origin;
    unsigned writable : 1 = false;
    unsigned external : 1 = false;
    void* reserved[2]{};
};

namespace {

using types = flag_description::types;

struct flag {
    std::string_view name;
    types type;
    jlong (*read)(const runtime&);
};

constexpr flag flags[] = {
    {"MaxHeapSize", types::integer, [](const runtime& vm) -> jlong { return vm.options.heap.maximum_size; }},
    {"ObjectAlignmentInBytes", types::integer, [](const runtime&) -> jlong { return layout::alignment; }},
    {"UseCompressedOops", types::boolean, [](const runtime& vm) -> jlong { return vm.heap->reference_shift() == 2; }},
};

const flag* find_flag(java_thread& thread, reference name) {
    const flag* found = std::ranges::find(flags, name ? string_text(thread, name) : "", &flag::name);
    return found != std::end(flags) ? found : nullptr;
}

flag_description describe(java_thread& thread, const flag& known) {
    const jlong value = known.read(*thread.vm);
    return {jni::local<jstring>(thread, new_string(thread, known.name)),
            known.type == types::boolean ? jvalue{.z = value != 0} : jvalue{.j = value}, known.type};
}

} // namespace

jint count_flags() {
    return std::size(flags);
}

jint describe_flags(JNIEnv* env, jobjectArray names, flag_description* descriptions, jint count) {
    const jni::managed_scope scope{env};
    jint described = 0;
    for (jint i = 0; i < count && !scope.thread.failed(); ++i) {
        const flag* known =
            names != nullptr ? find_flag(scope, read_element(scope, jni::resolve(names), i)) : &flags[i];
        descriptions[i] = known != nullptr ? describe(scope, *known) : flag_description{};
        described += known != nullptr;
    }
    return scope.thread.failed() ? 0 : described;
}

} // namespace jvmkit::openjdk::jmm
