#pragma once

#include <jvmkit/model/java_class.hpp>
#include <jvmkit/model/roots.hpp>

#include <span>
#include <string>
#include <string_view>

namespace jvmkit {

struct injected_field {
    std::string_view name;
    std::string_view descriptor;
};

/// How a dynamic or signature-polymorphic call is made: `invoker` gets the arguments, then the appendix if any.
struct linked_call {
    method* invoker = nullptr; ///< Null if linking threw.
    reference appendix;
};

/// What a thread is doing, for `Thread.getState`.
enum class thread_activity : std::uint8_t { running, blocked, waiting, waiting_timed, parked, parked_timed, sleeping };

/// The path from a method handle to the method that it runs, as field offsets.
struct method_handle_layout {
    std::uint32_t form = 0;   ///< In a method handle: its lambda form.
    std::uint32_t entry = 0;  ///< In a lambda form: a member name.
    std::uint32_t target = 0; ///< In a member name: a `method*`, which is zero until it is resolved.
};

/// What the runtime needs from a class library: its classes, and all knowledge of their private parts.
/// Whatever takes a thread may run Java code, and fails by leaving an exception pending.
class class_library {
public:
    virtual ~class_library() = default;

    // Loading.
    /// Finds a boot class and passes it to `define_class`. Null, with no exception, if there is none.
    virtual java_class* load_boot_class(java_thread& thread, std::string_view name) = 0;
    /// Asks a Java loader for a class.
    virtual java_class* load_class(java_thread& thread, class_loader& loader, std::string_view name) = 0;
    /// Instance fields to add to a boot class.
    virtual std::span<const injected_field> injected_fields(std::string_view class_name) = 0;
    /// Marks up a class whose members exist and whose fields have offsets, before anything else sees it: its module,
    /// reference strength, natives, intrinsics and annotations. Reaches no safepoint.
    virtual void prepare(java_class& type, bool trust_annotations) = 0;
    /// Fills in the fields of a new mirror, of any kind of class.
    virtual void initialize_mirror(java_thread& thread, java_class& type, const rooted& protection_domain) = 0;
    /// Why the modules forbid `from` to use the public class `to`; empty if they allow it.
    virtual std::string module_access_error(const java_class& from, const java_class& to) = 0;
    /// Where a class comes from, as a `ClassCastException` puts it: `module java.base of loader 'bootstrap'`. If this
    /// is empty, the message leaves it out. Reaches no safepoint.
    virtual std::string describe_origin(java_thread&, const java_class&) { return {}; }

    // Objects.
    virtual reference new_string(java_thread& thread, std::u16string_view text) = 0;
    virtual std::u16string string_text(java_thread& thread, reference string) = 0;
    virtual void register_finalizer(java_thread& thread, reference object) = 0;
    /// Runs with the world stopped, and may not allocate.
    virtual void collection_finished(java_thread& thread) = 0;
    /// Runs with the world stopped, just before the loaders that are not `reached` are destroyed.
    virtual void forget_unloading_loaders() {}
    /// An allocation has failed, and an `OutOfMemoryError` with this message comes next. Reaches no safepoint.
    virtual void allocation_failed(java_thread&, std::string_view /*message*/) {}

    // Threads; neither reaches a safepoint.
    virtual bool is_interrupted(java_thread& thread, bool clear) = 0;
    virtual void set_activity(java_thread& thread, thread_activity activity) = 0;

    // Natives.
    /// Sets `method::native`, or throws `UnsatisfiedLinkError`.
    virtual void bind_native(java_thread& thread, method& target) = 0;

    // java.lang.invoke; an index is into the pool of `caller`.
    virtual linked_call link_call_site(java_thread& thread, java_class& caller, std::uint16_t index) = 0;
    /// `generic` is the signature-polymorphic method that the method reference at `index` names.
    virtual linked_call link_polymorphic(java_thread& thread, java_class& caller, std::uint16_t index,
                                         method& generic) = 0;
    /// A method type, method handle or dynamic constant; a primitive comes boxed.
    virtual reference link_constant(java_thread& thread, java_class& caller, std::uint16_t index) = 0;
    virtual slot unbox(java_thread& thread, reference box, value_type type) = 0;

    method_handle_layout handle_layout;
};

} // namespace jvmkit
