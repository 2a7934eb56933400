#pragma once

#include <jvmkit/model/class_loader.hpp>
#include <jvmkit/model/java_class.hpp>

#include <boost/container/small_vector.hpp>

namespace jvmkit {

/// What a new class's methods override (JVMS 5.4.5). It comes before the class, whose size depends on its vtable.
class vtable_plan {
public:
    struct overriding {
        method* overrider;
        method* inherited;
    };

    /// Gives `methods`, which have no holder yet, their `vtable_index`.
    vtable_plan(const class_loader& loader, std::string_view class_name, access_flags flags, const java_class* super,
                std::span<method> methods);

    std::uint32_t length() const { return length_; }
    std::span<const overriding> overridings() const { return {overridings_.data(), overridings_.size()}; }

    /// Fills the vtable of the class that has adopted the methods.
    void apply(java_class& type) const;

private:
    /// Records what `declared` overrides, and gives a slot that it can share or `no_vtable_index`.
    std::uint32_t override_inherited(method& declared);
    bool in_same_package(const java_class& other) const;

    const class_loader& loader_;
    std::string_view package_;
    const java_class* super_;
    std::uint32_t length_ = 0;
    boost::container::small_vector<overriding, 16> overridings_;
};

} // namespace jvmkit
