// A `java.lang.String` is a byte array: of Latin-1 if every unit fits, else of UTF-16 in the machine's byte order.

#include <jni/environment.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/strings.hpp>
#include <openjdk/compact_strings.hpp>
#include <openjdk/library.hpp>
#include <openjdk/native_binding.hpp>

#include <algorithm>
#include <cstring>
#include <limits>

namespace jvmkit::openjdk {
namespace {

const known_class string_class{"java/lang/String"};
const known_field<reference> string_value{"java/lang/String", "value"};
/// Also the logarithm of a unit's size.
const known_field<std::uint8_t> string_coder{"java/lang/String", "coder"};

reference new_string_array(java_thread& thread, std::span<const std::string> texts,
                           function_ref<reference(const std::string&)> convert) {
    const rooted array{thread, string_class.new_array(thread, static_cast<std::int32_t>(texts.size()))};
    for (std::int32_t i = 0; !thread.failed() && i < std::ssize(texts); ++i) {
        const reference string = convert(texts[i]);
        write_element(thread, *array, i, string);
    }
    return thread.failed() ? reference{} : *array;
}

} // namespace

jni::string_contents contents_of(java_thread& thread, reference string) {
    const std::span bytes = elements<std::uint8_t>(thread, string_value.get(thread, string));
    const std::uint8_t coder = string_coder.get(thread, string);
    return {bytes.data(), static_cast<std::int32_t>(bytes.size() >> coder), coder == 0};
}

reference library::new_string(java_thread& thread, std::u16string_view text) {
    const std::uint8_t coder = std::ranges::any_of(text, [](char16_t unit) { return unit > 0xFF; });
    const std::size_t size = text.size() << coder;
    if (size > std::numeric_limits<std::int32_t>::max()) {
        throw_new(thread, "java/lang/OutOfMemoryError", "Requested string size exceeds VM limit");
        return {};
    }
    const rooted value{thread, new_array(thread, value_type::byte, static_cast<std::int32_t>(size))};
    const reference string = value ? new_instance(thread, *vm->core.string) : reference{};
    if (!string)
        return {};
    if (coder == 0)
        std::ranges::copy(text, elements<std::uint8_t>(thread, *value).data());
    else
        std::memcpy(elements<std::uint8_t>(thread, *value).data(), text.data(), size);
    string_value.set(thread, string, *value);
    string_coder.set(thread, string, coder);
    return string;
}

std::u16string library::string_text(java_thread& thread, reference string) {
    const auto [units, length, latin1] = contents_of(thread, string);
    if (!latin1)
        return {static_cast<const char16_t*>(units), static_cast<std::size_t>(length)};
    const auto* const bytes = static_cast<const std::uint8_t*>(units);
    return {bytes, bytes + length};
}

reference new_string_array(java_thread& thread, std::span<const std::string> texts) {
    return new_string_array(thread, texts, [&](const std::string& text) { return new_string(thread, text); });
}

reference new_platform_string_array(java_thread& thread, std::span<const std::string> texts) {
    const auto decode = reinterpret_cast<jstring (*)(JNIEnv*, const char*)>(find_in_libjava("JNU_NewStringPlatform"));
    return new_string_array(thread, texts, [&](const std::string& text) {
        return jni::resolve(decode(jni::env_of(thread), text.c_str()));
    });
}

} // namespace jvmkit::openjdk
