#include <jvmkit/dispatch/instructions/objects.hpp>
#include <jvmkit/runtime/resolution.hpp>

#include <boost/container/small_vector.hpp>

namespace jvmkit::interpreter {

reference allocate_dimensions(java_thread& thread) {
    frame& top = *top_frame(thread);
    java_class* type = resolve_class(thread, *top.code->owner->holder, top.pc->c);
    if (type == nullptr)
        return {};
    boost::container::small_vector<std::int32_t, 4> lengths;
    for (const slot_index length : top.pc->site->arguments())
        lengths.push_back(top.slots()[length].as<std::int32_t>());
    return new_multi_array(thread, *type, {lengths.data(), lengths.size()});
}

} // namespace jvmkit::interpreter
