// Strings. Native code always gets a copy, since most strings are not stored in the form that it asks for.

#include <jni/function_table.hpp>

#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/strings.hpp>
#include <jvmkit/support/modified_utf8.hpp>

#include <algorithm>
#include <cstdlib>

namespace jvmkit::jni {

namespace {

string_contents contents_of(java_thread& thread, jstring string) {
    return installed_host().contents_of(thread, resolve(string));
}

/// None, with an exception pending, if the range is not inside the string.
std::optional<string_contents> region_of(java_thread& thread, jstring string, jsize start, jsize length) {
    const string_contents whole = contents_of(thread, string);
    if (start < 0 || length < 0 || start > whole.length - length) {
        throw_new(thread, "java/lang/StringIndexOutOfBoundsException");
        return std::nullopt;
    }
    const std::size_t skipped = static_cast<std::size_t>(start) * (whole.latin1 ? 1 : sizeof(char16_t));
    return string_contents{static_cast<const std::byte*>(whole.units) + skipped, length, whole.latin1};
}

/// Gives `use` a span of the units, in whichever width they have.
auto with_units(const string_contents& text, auto&& use) {
    const auto length = static_cast<std::size_t>(text.length);
    return text.latin1 ? use(std::span(static_cast<const std::uint8_t*>(text.units), length))
                       : use(std::span(static_cast<const char16_t*>(text.units), length));
}

jchar* copy_utf16(const string_contents& text, jchar* out) {
    return with_units(text, [&](auto units) { return std::ranges::copy(units, out).out; });
}

std::size_t utf8_length(const string_contents& text) {
    return with_units(text, [](auto units) {
        std::size_t length = 0;
        for (const char16_t unit : units)
            length += modified_utf8::encoded_length(unit);
        return length;
    });
}

/// Writes a terminator too.
void copy_utf8(const string_contents& text, char* out) {
    with_units(text, [&](auto units) {
        for (const char16_t unit : units) {
            if (modified_utf8::encoded_length(unit) == 1)
                *out++ = static_cast<char>(unit);
            else
                out = modified_utf8::from_utf16({&unit, 1}, out);
        }
    });
    *out = '\0';
}

jstring new_from_utf16(JNIEnv* env, const jchar* units, jsize length) {
    const managed_scope scope(env);
    const std::u16string_view text(reinterpret_cast<const char16_t*>(units), static_cast<std::size_t>(length));
    return local<jstring>(scope, scope.thread.vm->library.new_string(scope, text));
}

jstring new_from_utf8(JNIEnv* env, const char* text) {
    const managed_scope scope(env);
    return text != nullptr ? local<jstring>(scope, new_string(scope, text)) : nullptr;
}

jsize get_length(JNIEnv* env, jstring string) {
    return contents_of(managed_scope(env), string).length;
}

jsize get_utf8_length(JNIEnv* env, jstring string) {
    const managed_scope scope(env);
    return static_cast<jsize>(std::min<std::size_t>(utf8_length(contents_of(scope, string)), INT32_MAX - 1));
}

const jchar* get_utf16(JNIEnv* env, jstring string, jboolean* is_copy) {
    const managed_scope scope(env);
    const string_contents text = contents_of(scope, string);
    auto* copy = static_cast<jchar*>(std::malloc((static_cast<std::size_t>(text.length) + 1) * sizeof(jchar)));
    if (copy != nullptr)
        *copy_utf16(text, copy) = 0;
    report_copy(is_copy, true);
    return copy;
}

const char* get_utf8(JNIEnv* env, jstring string, jboolean* is_copy) {
    if (string == nullptr)
        return nullptr;
    const managed_scope scope(env);
    const string_contents text = contents_of(scope, string);
    auto* copy = static_cast<char*>(std::malloc(utf8_length(text) + 1));
    if (copy != nullptr)
        copy_utf8(text, copy);
    report_copy(is_copy, true);
    return copy;
}

template <class Unit>
void release(JNIEnv*, jstring, const Unit* copy) {
    std::free(const_cast<Unit*>(copy));
}

void get_utf16_region(JNIEnv* env, jstring string, jsize start, jsize length, jchar* out) {
    const managed_scope scope(env);
    if (const auto region = region_of(scope, string, start, length))
        copy_utf16(*region, out);
}

void get_utf8_region(JNIEnv* env, jstring string, jsize start, jsize length, char* out) {
    const managed_scope scope(env);
    const auto region = region_of(scope, string, start, length);
    if (region && out != nullptr)
        copy_utf8(*region, out);
}

} // namespace

void add_string_functions(function_table& table) {
    table.NewString = new_from_utf16;
    table.NewStringUTF = new_from_utf8;
    table.GetStringLength = get_length;
    table.GetStringUTFLength = get_utf8_length;
    table.GetStringChars = table.GetStringCritical = get_utf16;
    table.ReleaseStringChars = table.ReleaseStringCritical = release<jchar>;
    table.GetStringUTFChars = get_utf8;
    table.ReleaseStringUTFChars = release<char>;
    table.GetStringRegion = get_utf16_region;
    table.GetStringUTFRegion = get_utf8_region;
}

} // namespace jvmkit::jni
