// Calls from Java into JNI functions.

#include <jni/function_table.hpp>

#include <jvmkit/classfile/descriptor.hpp>
#include <jvmkit/embed/closures.hpp>
#include <jvmkit/model/frame.hpp>

#include <ffi.h>

#include <algorithm>
#include <array>

namespace jvmkit::jni {

namespace {

/// A method's `native_data`. It lives in its loader's arena, and outlasts unbinding.
struct binding {
    std::atomic<void*> function = nullptr;
    std::atomic<void*> closure = nullptr;
    std::span<value_type> parameters;  ///< Without the receiver.
    ffi_cif* call_interface = nullptr; ///< Null if the call can be made directly.
};

binding& binding_of(const method& target) {
    return *static_cast<binding*>(target.native_data.load(std::memory_order_acquire));
}

/// The local references of one native call.
class native_frame {
public:
    explicit native_frame(java_thread& thread)
        : env_(environment::of(env_of(thread))),
          mark_(thread.context->locals.push_frame()),
          outer_frames_(std::exchange(env_.outer_frames, env_.pushed_frames.size())) {}

    ~native_frame() {
        while (env_.pop_local_frame()) {
        }
        env_.outer_frames = outer_frames_;
        env_.thread.context->locals.pop_frame(mark_);
    }

    native_frame(const native_frame&) = delete;
    native_frame& operator=(const native_frame&) = delete;

    word env() const { return reinterpret_cast<word>(static_cast<JNIEnv*>(&env_)); }

    word pass(value_type type, slot value) const {
        return type == value_type::reference ? reinterpret_cast<word>(local(env_.thread, value.as<reference>()))
                                             : value.bits;
    }

    /// The receiver, which is taken off `arguments`, or the class.
    word pass_self(const method& target, const slot*& arguments) const {
        return pass(value_type::reference, target.flags.is_static() ? slot::of(*target.holder->mirror) : *arguments++);
    }

    slot result(const method& target, word bits) const {
        return env_.thread.failed() ? slot{} : normalized(target.type, bits);
    }

private:
    environment& env_;
    const local_roots::frame_mark mark_;
    const std::size_t outer_frames_;
};

// System V on x86-64 assigns integer and floating-point registers independently, and passes further integers on the
// stack, in order. A callee ignores what it does not declare, so one function type fits nearly all.
#if defined(__x86_64__)
constexpr bool has_direct_calls = true;
#else
constexpr bool has_direct_calls = false;
#endif
constexpr std::size_t direct_integers = 12;
constexpr std::size_t direct_floats = 8;
constexpr std::size_t implicit_arguments = 2;

/// Comes back in the first register of each kind.
struct direct_result {
    word integer;
    double floating;
};

using direct_function = direct_result (*)(word, word, word, word, word, word, word, word, word, word, word, word,
                                          double, double, double, double, double, double, double, double);

#if defined(__clang__)
[[clang::no_sanitize("function")]]
#endif
slot call_directly(java_thread& thread, method& target, const slot* arguments) {
    const binding& bound = binding_of(target);
    const native_frame frame(thread);
    std::array<word, direct_integers> i{frame.env(), frame.pass_self(target, arguments)};
    std::array<double, direct_floats> f{};
    word* next_integer = i.data() + implicit_arguments;
    double* next_float = f.data();
    for (const value_type type : bound.parameters) {
        if (is_floating(type))
            *next_float++ = arguments++->as<double>();
        else
            *next_integer++ = frame.pass(type, *arguments++);
    }

    const auto function = reinterpret_cast<direct_function>(bound.function.load(std::memory_order_acquire));
    leave_managed(thread);
    const direct_result returned = function(i[0], i[1], i[2], i[3], i[4], i[5], i[6], i[7], i[8], i[9], i[10], i[11],
                                            f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7]);
    enter_managed(thread);
    return frame.result(target, is_floating(target.type) ? std::bit_cast<word>(returned.floating) : returned.integer);
}

slot call_through_ffi(java_thread& thread, method& target, const slot* arguments) {
    const binding& bound = binding_of(target);
    const native_frame frame(thread);
    // libffi reads each value at its own width, which on a little-endian machine is the start of its word.
    std::array<word, java_thread::max_arguments + implicit_arguments> values;
    std::array<void*, values.size()> addresses;
    std::size_t count = 0;
    const auto add = [&](word value) {
        addresses[count] = &values[count];
        values[count++] = value;
    };
    add(frame.env());
    add(frame.pass_self(target, arguments));
    for (const value_type type : bound.parameters)
        add(frame.pass(type, *arguments++));

    word returned = 0;
    leave_managed(thread);
    ffi_call(bound.call_interface, FFI_FN(bound.function.load(std::memory_order_acquire)), &returned, addresses.data());
    enter_managed(thread);
    return frame.result(target, returned);
}

ffi_type* ffi_type_of(value_type type) {
    static const std::array<ffi_type*, value_type_count> types{
        &ffi_type_void,   &ffi_type_uint8,  &ffi_type_sint8, &ffi_type_uint16, &ffi_type_sint16,
        &ffi_type_sint32, &ffi_type_sint64, &ffi_type_float, &ffi_type_double, &ffi_type_pointer};
    return types[static_cast<std::size_t>(type)];
}

ffi_cif* make_call_interface(arena& memory, std::span<const value_type> parameters, value_type result) {
    const std::span types = memory.make_array<ffi_type*>(implicit_arguments + parameters.size());
    std::ranges::transform(parameters, std::fill_n(types.begin(), implicit_arguments, &ffi_type_pointer), ffi_type_of);
    auto* call_interface = memory.make<ffi_cif>();
    if (ffi_prep_cif(call_interface, FFI_DEFAULT_ABI, static_cast<unsigned>(types.size()), ffi_type_of(result),
                     types.data()) != FFI_OK)
        abort_vm("libffi cannot describe a native method");
    return call_interface;
}

binding* make_binding(arena& memory, const method& target) {
    const classfile::method_descriptor descriptor(target.descriptor());
    auto* bound = memory.make<binding>();
    bound->parameters = memory.make_array<value_type>(descriptor.parameter_count());
    std::ranges::transform(descriptor, bound->parameters.begin(), &classfile::described_type::type);

    const auto floats = static_cast<std::size_t>(std::ranges::count_if(bound->parameters, is_floating));
    const std::size_t integers = implicit_arguments + bound->parameters.size() - floats;
    if (!has_direct_calls || floats > direct_floats || integers > direct_integers)
        bound->call_interface = make_call_interface(memory, bound->parameters, target.type);
    return bound;
}

void bind_with_closure(method& target, void* jni_function, void* closure) {
    class_home& home = *target.holder->home;
    const std::lock_guard lock(home.mutex);
    if (target.native_data.load(std::memory_order_relaxed) == nullptr)
        target.native_data.store(make_binding(home.metadata, target), std::memory_order_release);
    binding& bound = binding_of(target);
    if (closure != nullptr)
        bound.closure.store(closure, std::memory_order_release);
    bound.function.store(jni_function, std::memory_order_release);
    target.native.store(bound.call_interface == nullptr ? call_directly : call_through_ffi, std::memory_order_release);
}

} // namespace

void bind(method& target, void* jni_function) {
    if (!is_builtin(target))
        bind_with_closure(target, jni_function, nullptr);
}

bool is_builtin(const method& target) {
    const native_function body = target.native.load(std::memory_order_acquire);
    return body != nullptr && body != call_directly && body != call_through_ffi;
}

void unbind(method& target) {
    if (!is_builtin(target))
        target.native.store(nullptr, std::memory_order_release);
}

} // namespace jvmkit::jni

using namespace jvmkit::jni;

bool jvmkit_register_closure(JNIEnv* env, jmethodID method, void* function, void* closure) {
    const managed_scope scope(env);
    jvmkit::method& target = method_from(method);
    if (!target.flags.is_native() || is_builtin(target))
        return false;
    bind_with_closure(target, function, closure);
    return true;
}

void* jvmkit_current_closure(JNIEnv* env) {
    const auto& running = *static_cast<jvmkit::method*>(environment::of(env).thread.newest->top);
    return binding_of(running).closure.load(std::memory_order_acquire);
}
