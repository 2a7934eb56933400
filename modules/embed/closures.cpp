// The one part that needs more than JNI. A program that defines no native method does not link it.

#include <jvmkit/embed/class_ref.hpp>

namespace jvmkit::embed {

outcome<> class_ref::register_closure(std::string_view name, const std::string& descriptor, bool is_static,
                                      void* function, void* closure) const {
    const outcome<jmethodID> id = find_id(name, descriptor, is_static);
    if (!id)
        return id.error();
    if (!jvmkit_register_closure(&jni(), *id, function, closure))
        return java_exception("java.lang.NoSuchMethodError",
                              std::string(name) + descriptor + " is not a native method that can be defined");
    return {};
}

} // namespace jvmkit::embed
