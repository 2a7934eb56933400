#include <openjdk/intrinsics.hpp>

namespace jvmkit::openjdk {

void mark_intrinsics(java_class& type) {
    if (type.name != "java/lang/Object" && type.name != "java/lang/invoke/MethodHandle")
        return;
    for (method& each : type.methods) {
        if (type.super == nullptr && each.name() == "<init>")
            each.intrinsic_id = intrinsic::object_constructor;
        else if (each.name() == "invokeBasic")
            each.intrinsic_id = intrinsic::invoke_basic;
        else if (each.name() == "linkToStatic" || each.name() == "linkToSpecial")
            each.intrinsic_id = intrinsic::link_to_direct;
        else if (each.name() == "linkToVirtual" || each.name() == "linkToInterface")
            each.intrinsic_id = intrinsic::link_to_virtual;
    }
}

} // namespace jvmkit::openjdk
