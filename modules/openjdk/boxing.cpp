#include <openjdk/library.hpp>

#include <array>

namespace jvmkit::openjdk {
namespace {

/// In the order of `value_type`, from `boolean`.
const std::array<known_class, 8> box_classes{
    known_class{"java/lang/Boolean"}, known_class{"java/lang/Byte"},    known_class{"java/lang/Character"},
    known_class{"java/lang/Short"},   known_class{"java/lang/Integer"}, known_class{"java/lang/Long"},
    known_class{"java/lang/Float"},   known_class{"java/lang/Double"},
};

std::size_t index_of(value_type type) {
    return static_cast<std::size_t>(type) - static_cast<std::size_t>(value_type::boolean);
}

const field& value_field(value_type type) {
    static std::array<std::atomic<const field*>, box_classes.size()> fields{};
    std::atomic<const field*>& found = fields[index_of(type)];
    if (found == nullptr)
        found = &require_field(box_classes[index_of(type)].name(), "value");
    return *found;
}

} // namespace

reference box(java_thread& thread, slot value, value_type type) {
    if (!is_primitive(type))
        return type == value_type::reference ? value.as<reference>() : reference{};
    const reference object = box_classes[index_of(type)].allocate(thread);
    if (object)
        write_field(thread, object, value_field(type), value);
    return object;
}

value_type boxed_type(const java_class& type) {
    if (type.loader->is_boot()) {
        for (std::size_t i = 0; i < box_classes.size(); ++i) {
            if (type.name == box_classes[i].name())
                return static_cast<value_type>(i + static_cast<std::size_t>(value_type::boolean));
        }
    }
    return value_type::reference;
}

slot unbox(java_thread& thread, reference box, value_type type) {
    return read_field(thread, box, value_field(type));
}

} // namespace jvmkit::openjdk
