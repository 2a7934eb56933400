#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/loading.hpp>
#include <jvmkit/runtime/stack_walk.hpp>
#include <jvmkit/runtime/strings.hpp>
#include <jvmkit/support/modified_utf8.hpp>
#include <openjdk/boot.hpp>
#include <openjdk/compact_strings.hpp>
#include <openjdk/java_threads.hpp>
#include <openjdk/jni_host.hpp>
#include <openjdk/jvmti/jvmti.hpp>
#include <openjdk/library.hpp>
#include <openjdk/module_graph.hpp>
#include <openjdk/reflection/members.hpp>
#include <openjdk/thread_fields.hpp>

#include <cstdio>

namespace jvmkit::openjdk {
namespace {

const known_class native_libraries{"jdk/internal/loader/NativeLibraries"};
const known_method library_requester{"jdk/internal/loader/NativeLibraries", "getFromClass", "()Ljava/lang/Class;"};
const known_field<reference> system_loader{"java/lang/ClassLoader", "scl"};
const known_method direct_buffer_constructor{"java/nio/DirectByteBuffer", "<init>", "(JI)V"};
const known_class direct_buffer_interface{"sun/nio/ch/DirectBuffer"};
const known_field<void*> buffer_address{"java/nio/Buffer", "address"};
const known_field<std::int32_t> buffer_capacity{"java/nio/Buffer", "capacity"};
const known_method print_stack_trace{"java/lang/Throwable", "printStackTrace", "()V"};

class jdk_host final : public jni::host {
public:
    void* other_interface(jint version) override { return jvmti::new_environment(version); }

    class_loader& caller_loader(java_thread& thread) override {
        java_class* caller = nullptr;
        walk_stack(thread, [&](const stack_frame& frame) {
            caller = frame.running->holder;
            return false;
        });
        if (caller == nullptr)
            return loader_of(thread, system_loader.get_static(thread));
        // JNI_OnLoad acts for the class that asked for the library.
        if (caller->loader->is_boot() && caller->name == native_libraries.name()) {
            if (const auto requester = library_requester.call<reference>(thread))
                caller = &reflected_class(*thread.vm, requester);
        }
        return *caller->loader;
    }

    class_loader& loader_of(java_thread& thread, reference loader) override {
        return openjdk::loader_of(thread, loader);
    }

    reference module_of(java_thread&, java_class& type) override { return openjdk::module_of(type).object(); }

    method* reflected_method(java_thread& thread, reference executable) override {
        return &openjdk::reflected_method(thread, executable);
    }

    field* reflected_field(java_thread& thread, reference field_object) override {
        return &openjdk::reflected_field(thread, field_object);
    }

    reference reflect(java_thread& thread, method& target) override { return openjdk::reflect(thread, target); }
    reference reflect(java_thread& thread, field& target) override { return openjdk::reflect(thread, target); }

    jni::string_contents contents_of(java_thread& thread, reference string) override {
        return openjdk::contents_of(thread, string);
    }

    reference new_direct_buffer(java_thread& thread, jni::direct_buffer memory) override {
        return direct_buffer_constructor.construct(thread, memory.start, static_cast<std::int32_t>(memory.capacity));
    }

    std::optional<jni::direct_buffer> direct_buffer_of(java_thread& thread, reference object) override {
        if (!direct_buffer_interface.is_instance(thread, object))
            return std::nullopt;
        return jni::direct_buffer{buffer_address.get(thread, object), buffer_capacity.get(thread, object)};
    }

    void describe_exception(java_thread& thread, reference exception) override {
        const std::string name = modified_utf8::to_utf8(string_text(thread, thread_name.get(thread, thread.object)));
        std::fprintf(stderr, "Exception in thread \"%s\" ", name.c_str());
        print_stack_trace.call(thread, exception);
        take_exception(thread);
    }

    bool adopt_thread(java_thread& thread, const char* name, reference group, bool daemon) override {
        return openjdk::adopt_thread(thread, name != nullptr ? name : "", group, daemon);
    }

    void retire_thread(java_thread& thread) override { openjdk::retire_thread(thread); }
    void destroy_vm(java_thread& thread) override { shut_down(thread); }
};

} // namespace

jni::host& jni_host() {
    static jdk_host host;
    return host;
}

} // namespace jvmkit::openjdk
