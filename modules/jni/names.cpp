#include <jni/environment.hpp>

#include <jvmkit/classfile/descriptor.hpp>
#include <jvmkit/support/modified_utf8.hpp>

#include <fmt/core.h>

namespace jvmkit::jni {

namespace {

bool is_alphanumeric(char16_t unit) {
    return (unit >= 'a' && unit <= 'z') || (unit >= 'A' && unit <= 'Z') || (unit >= '0' && unit <= '9');
}

std::string mangled(std::string_view text) {
    std::string symbol;
    while (!text.empty()) {
        const char16_t unit = modified_utf8::take_unit(text);
        switch (unit) {
        case '/': symbol += '_'; break;
        case '_': symbol += "_1"; break;
        case ';': symbol += "_2"; break;
        case '[': symbol += "_3"; break;
        default:
            if (is_alphanumeric(unit))
                symbol += static_cast<char>(unit);
            else
                symbol += fmt::format("_0{:04x}", unsigned{unit});
        }
    }
    return symbol;
}

} // namespace

std::string short_name(const method& target) {
    return "Java_" + mangled(target.holder->name) + '_' + mangled(target.name());
}

std::string long_name(const method& target) {
    std::string symbol = short_name(target) + "__";
    for (const classfile::described_type parameter : classfile::method_descriptor(target.descriptor()))
        symbol += mangled(parameter.descriptor);
    return symbol;
}

} // namespace jvmkit::jni
