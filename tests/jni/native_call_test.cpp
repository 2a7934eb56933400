#include <fixtures/test_vm.hpp>
#include <jni/environment.hpp>
#include <jvmkit/runtime/objects.hpp>
#include <jvmkit/runtime/strings.hpp>

#include <catch2/catch.hpp>
#include <fmt/format.h>

#include <stdexcept>

using namespace jvmkit;
using namespace jvmkit::testing;

namespace {

/// For the part of JNI that needs no JDK.
class bare_host final : public jni::host {
    [[noreturn]] static void absent() { throw std::logic_error("the test library cannot do that"); }

    class_loader& caller_loader(java_thread& thread) override { return boot_loader(*thread.vm); }
    class_loader& loader_of(java_thread&, reference) override { absent(); }
    reference module_of(java_thread&, java_class&) override { absent(); }
    method* reflected_method(java_thread&, reference) override { absent(); }
    field* reflected_field(java_thread&, reference) override { absent(); }
    reference reflect(java_thread&, method&) override { absent(); }
    reference reflect(java_thread&, field&) override { absent(); }
    jni::string_contents contents_of(java_thread&, reference) override { absent(); }
    reference new_direct_buffer(java_thread&, jni::direct_buffer) override { absent(); }
    std::optional<jni::direct_buffer> direct_buffer_of(java_thread&, reference) override { absent(); }
    void describe_exception(java_thread&, reference) override { absent(); }
    bool adopt_thread(java_thread&, const char*, reference, bool) override { absent(); }
    void retire_thread(java_thread&) override { absent(); }
    void destroy_vm(java_thread&) override { absent(); }
};

class jni_vm : public test_vm {
public:
    explicit jni_vm(vm_factory factory = default_vm) : test_vm(factory) { jni::install(vm(), host_); }

    /// The one method of a new class.
    method& declare(std::string_view descriptor, std::string_view name = "run", std::string_view holder = "Natives") {
        classfile::class_builder source(holder);
        source.method(name, descriptor, access_flags::static_ | access_flags::native);
        return define(source).methods.front();
    }

    template <class Result = void, class Function, class... Arguments>
    Result run(std::string_view descriptor, Function* function, Arguments... arguments) {
        method& target = declare(descriptor, "run", fmt::format("Natives{}", ++classes_));
        jni::bind(target, reinterpret_cast<void*>(function));
        return call<Result>(*target.holder, "run", arguments...);
    }

private:
    bare_host host_;
    int classes_ = 0;
};

std::string received;

template <class... Values>
jdouble record(JNIEnv*, jclass, Values... values) {
    received = (fmt::format("{} ", values) + ...);
    return 0.5;
}

template <class Value>
Value echo(JNIEnv*, jclass, Value value) {
    return value;
}

void collect(JNIEnv* env) {
    const jni::managed_scope scope(env);
    scope.thread.vm->heap->collect(scope, "test");
}

} // namespace

TEST_CASE("symbol names escape what C cannot spell") {
    jni_vm vm;
    const method& target = vm.declare("([Ljava/lang/String;J)V", "gr\xC3\xB6_e", "p/Outer$Inner");
    CHECK(jni::short_name(target) == "Java_p_Outer_00024Inner_gr_000f6_1e");
    CHECK(jni::long_name(target) == "Java_p_Outer_00024Inner_gr_000f6_1e___3Ljava_lang_String_2J");
    CHECK(jni::long_name(vm.declare("()V")) == "Java_Natives_run__");
}

TEST_CASE("arguments arrive in order, however many there are") {
    jni_vm vm;
    const auto pass = [&]<class... Values>(std::string_view descriptor, Values... values) {
        CHECK(vm.run<double>(descriptor, record<Values...>, values...) == 0.5);
        CHECK(received == (fmt::format("{} ", values) + ...));
    };
    pass("(BFCDS)D", jbyte{-1}, 1.5F, jchar{65534}, -2.5, jshort{-3});
    pass("(IIIIDIIIJIB)D", 1, 2, 3, 4, 4.5, 5, 6, 7, jlong{1} << 40, -9, jbyte{-10});
    pass("(IIIIIIIIIIS)D", 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, jshort{-11});
    pass("(DDDDDDDDFI)D", 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.5F, 10);
}

TEST_CASE("a narrow result ignores the rest of its register") {
    jni_vm vm;
    const jlong bits = 0x1234'5678'9ABC'FF80;
    CHECK(vm.run<word>("(J)B", echo<jlong>, bits) == slot::of(-128).bits);
    CHECK(vm.run<word>("(J)C", echo<jlong>, bits) == 0xFF80);
    CHECK(vm.run<word>("(J)I", echo<jlong>, bits) == 0x9ABCFF80);
    CHECK(vm.run<word>("(J)Z", echo<jlong>, bits) == 1);
    CHECK(vm.run<word>("(J)Z", echo<jlong>, jlong{0x100}) == 0);
    CHECK(vm.run<word>("(F)F", echo<jfloat>, 1.5F) == slot::of(1.5F).bits);
}

TEST_CASE("local references follow their objects, and end with the call") {
    jni_vm vm(GENERATE(from_range(configurations())));
    const auto make_text = +[](JNIEnv* env, jclass) {
        const jobject text = env->NewStringUTF("kept");
        env->PushLocalFrame(1);
        jobject last = text;
        for (int i = 0; i < 200; ++i)
            last = env->NewLocalRef(last);
        collect(env);
        return env->IsSameObject(last, text) ? last : nullptr;
    };
    const auto result = vm.run<reference>("()Ljava/lang/Object;", make_text);
    REQUIRE(result);
    CHECK(string_text(vm.thread(), result) == "kept");

    std::size_t left = 0;
    vm.thread().context->locals.visit([&](std::span<reference> run) { left += run.size(); });
    CHECK(left == 0);
}

TEST_CASE("a weak reference clears once the global one is deleted") {
    jni_vm vm(GENERATE(from_range(configurations())));
    const auto stages = +[](JNIEnv* env, jclass) -> jboolean {
        const jobject array = env->NewIntArray(1), global = env->NewGlobalRef(array);
        const jweak weak = env->NewWeakGlobalRef(array);
        env->DeleteLocalRef(array);
        collect(env);
        const bool kept = env->IsSameObject(weak, global) && env->GetObjectRefType(weak) == JNIWeakGlobalRefType;
        env->DeleteGlobalRef(global);
        collect(env);
        return kept && env->IsSameObject(weak, nullptr);
    };
    CHECK(vm.run<bool>("()Z", stages));
}

TEST_CASE("an exception from native code reaches the caller") {
    jni_vm vm;
    vm.run("()V", +[](JNIEnv* env, jclass) { env->ThrowNew(env->FindClass("java/lang/Error"), "from C"); });
    CHECK(vm.take_error() == "java.lang.Error: from C");
}

TEST_CASE("recursion through native code ends in StackOverflowError") {
    jni_vm vm;
    vm.run(
        "()V",
        +[](JNIEnv* env, jclass self) { env->CallStaticVoidMethod(self, env->GetStaticMethodID(self, "run", "()V")); });
    CHECK(vm.take_error() == "java.lang.StackOverflowError");
}

TEST_CASE("a JNI function replaces another, but never a builtin") {
    jni_vm vm;
    method& target = vm.declare("(I)I");
    jni::bind(target, reinterpret_cast<void*>(echo<jint>));
    jni::bind(target, reinterpret_cast<void*>(+[](JNIEnv*, jclass, jint value) { return -value; }));
    CHECK(vm.call<int>(*target.holder, "run", 3) == -3);

    target.native = [](java_thread&, method&, const slot*) { return slot::of(7); };
    jni::bind(target, reinterpret_cast<void*>(echo<jint>));
    jni::unbind(target);
    CHECK(vm.call<int>(*target.holder, "run", 3) == 7);
}

TEST_CASE("the function table has no gaps") {
    jni_vm vm;
    constexpr std::size_t reserved = 4;
    using entries = std::array<void*, sizeof(JNINativeInterface_) / sizeof(void*)>;
    const auto table = std::bit_cast<entries>(*jni::env_of(vm.thread())->functions);
    CHECK(std::ranges::count(table, nullptr) == reserved);
}
