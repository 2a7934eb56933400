#pragma once

#include <jvmkit/runtime/calls.hpp>
#include <jvmkit/runtime/initialization.hpp>
#include <jvmkit/testing/test_library.hpp>

namespace jvmkit::testing {

/// What a `test_vm` is made by unless it is told. A program that relies on this defines it.
extern const vm_factory default_vm;

/// A VM on the `test_library`, to which the thread that makes it is attached.
///
///     test_vm vm(my_vm::create);
///     class_builder math("Math");
///     math.static_method("same", "(I)I").iload(0).op(opcode::ireturn);
///     CHECK(vm.call<int>(vm.define(math), "same", 3) == 3);
///     CHECK(vm.take_error() == "");
///
/// What gives a C++ reference throws `std::runtime_error` when it fails, which fails the test.
class test_vm {
public:
    explicit test_vm(vm_factory factory = default_vm, const vm_options& options = {},
                     std::unique_ptr<test_library> library = std::make_unique<test_library>());
    ~test_vm();

    runtime& vm() const { return *vm_; }
    java_thread& thread() const { return *thread_; }
    test_library& library() const { return *library_; }

    /// Defines a class in the boot loader, or in the given one.
    java_class& define(classfile::class_builder& source, class_loader* loader = nullptr);
    /// The same, but failure is null with an exception pending.
    java_class* try_define(classfile::class_builder& source, class_loader* loader = nullptr);
    /// A boot class or an array class.
    java_class& load(std::string_view name);
    /// A loader that does what `test_library::java_loader` says.
    class_loader& new_loader();

    /// A method that a class or a superclass declares, by its name or by name and descriptor: `abs` or `abs(I)I`.
    static method& method_of(java_class& type, std::string_view name);
    static field& field_of(java_class& type, std::string_view name);

    /// Initializes the class and calls exactly that method. An exception stays pending.
    template <class Result = void, class... Arguments>
    Result call(java_class& type, std::string_view name, Arguments... arguments) {
        method& target = method_of(type, name);
        const std::array<slot, sizeof...(Arguments)> slots{slot::of(arguments)...};
        [[maybe_unused]] const slot outcome = call_with(target, slots);
        if constexpr (!std::is_void_v<Result>)
            return outcome.as<Result>();
    }

    /// Initializes the class, and makes an instance without running a constructor.
    reference instantiate(java_class& type);
    void collect();

    /// Runs `body` on that many new Java threads at once, numbered from zero, and waits for them.
    void run_threads(int count, const std::function<void(java_thread&, int number)>& body);

    /// Of the pending exception: its class, as in `java.lang.Error`, and its message. Empty if there is none.
    std::string exception_class() const;
    std::string exception_message() const;
    /// Clears the pending exception, and describes it: `java.lang.Error: message <- java.lang.Cause`.
    std::string take_error();

private:
    slot call_with(method& target, std::span<const slot> arguments);
    /// Throws what is pending as a `std::runtime_error`.
    void require(bool succeeded);
    reference throwable_field(reference throwable, std::string_view name) const;

    std::unique_ptr<test_library> library_;
    std::unique_ptr<runtime> vm_;
    java_thread* thread_ = nullptr;
};

} // namespace jvmkit::testing
