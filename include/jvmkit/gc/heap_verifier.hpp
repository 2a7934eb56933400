#pragma once

#include <jvmkit/gc/mark_bitmap.hpp>
#include <jvmkit/gc/object_access.hpp>

#include <optional>
#include <string>
#include <vector>

namespace jvmkit {

/// Prints what a `heap_verifier` found `when` ("before" or "after") a collection, and ends the process.
[[noreturn]] void abort_for_corruption(std::string_view when, std::string_view corruption);

namespace detail {

/// Tells classes from other bits, without crashing on those.
class class_recognizer {
public:
    bool is_class(const java_class* candidate) {
        const java_class*& known = known_[id_of(candidate) / alignof(java_class) % known_.size()];
        if (candidate != known && !looks_like_class(candidate))
            return false;
        known = candidate;
        return candidate != nullptr;
    }

private:
    static bool looks_like_class(const java_class* candidate);

    std::vector<const java_class*> known_ = std::vector<const java_class*>(65521);
};

std::string describe_root(std::string_view kind, const reference& root, const char* cause);
std::string describe_field(const java_class& holder, address body, word offset, reference target, const char* cause);

} // namespace detail

/// Checks that each root, and each reference that the roots reach, is null or leads to an object, and that the
/// collector's barriers have seen it. It shares no tracing code with the collectors that it judges.
template <object_model Model, class Collector>
class heap_verifier {
public:
    heap_verifier(Model& model, Collector& collector, heap_host& host)
        : model_(model), collector_(collector), host_(host) {}

    /// Describes the first violation, if there is one.
    std::optional<std::string> run() {
        if (memory_.error())
            return "no memory to verify it with: " + memory_.error()->message;
        host_.visit_roots([&](std::span<reference> roots) { check_roots("a root", roots); });
        host_.visit_weak_roots([&](std::span<reference> roots) { check_roots("a weak root", roots); });
        while (!violation_ && !unchecked_.empty()) {
            const reference holder = unchecked_.back();
            unchecked_.pop_back();
            check_fields(Model::type_of(holder), Model::resolve(holder));
        }
        return violation_;
    }

private:
    void check_roots(std::string_view kind, std::span<reference> roots) {
        for (const reference& root : roots)
            if (const char* cause = root && !violation_ ? admit(root) : nullptr)
                violation_ = detail::describe_root(kind, root, cause);
    }

    void check_fields(const java_class& type, address body) {
        for_each_slot<typename Model::stored_reference>(type, body, host_.weak_layout, [&](auto* slot) {
            const auto at = reinterpret_cast<address>(slot);
            const reference target = widen(*slot);
            if (!target || violation_)
                return;
            const char* cause = admit(target);
            if (!cause)
                cause = collector_.check_slot(at, Model::resolve(target));
            if (cause)
                violation_ = detail::describe_field(type, body, at - body, target, cause);
        });
    }

    /// Queues an object when it is first seen, or says what is wrong with it.
    const char* admit(reference object) {
        if (object.bits % layout::alignment != 0 || object.bits >= Model::reach)
            return "it is no reference";
        if (!seen_.try_mark(executing_ops::to_address(object)))
            return nullptr;
        const char* const cause = find_fault(object);
        if (!cause)
            unchecked_.push_back(object);
        return cause;
    }

    const char* find_fault(reference object) {
        if (!model_.may_resolve(object))
            return "the object model does not know it";
        const address body = Model::resolve(object);
        if (!collector_.holds(body))
            return "it points outside the allocated heap";
        if (identity_of(body) == poison_word)
            return "its object was freed";
        if (forwardee_of(body))
            return "its object has moved";
        if (Model::reference_to(body) != object)
            return "its body belongs to another object";
        if (!classes_.is_class(&Model::type_of(object)))
            return "its object has no valid class";
        return nullptr;
    }

    Model& model_;
    Collector& collector_;
    heap_host& host_;
    address_space memory_;
    mark_bitmap seen_{memory_, {nullptr, reinterpret_cast<address>(Model::reach)}};
    detail::class_recognizer classes_;
    std::vector<reference> unchecked_;
    std::optional<std::string> violation_;
};

} // namespace jvmkit
