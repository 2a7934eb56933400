#include <jvmkit/classfile/attributes.hpp>
#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/stack_walk.hpp>
#include <jvmkit/runtime/strings.hpp>
#include <jvmkit/support/modified_utf8.hpp>
#include <openjdk/backtrace.hpp>
#include <openjdk/library.hpp>
#include <openjdk/mirrors.hpp>
#include <openjdk/module_graph.hpp>

#include <fmt/core.h>

namespace jvmkit::openjdk {
namespace {

constexpr std::string_view element_name = "java/lang/StackTraceElement";
const known_class element_class{element_name};
const known_field<reference> element_mirror{element_name, "declaringClassObject"};
const known_field<reference> element_loader_name{element_name, "classLoaderName"};
const known_field<reference> element_module_name{element_name, "moduleName"};
const known_field<reference> element_module_version{element_name, "moduleVersion"};
const known_field<reference> element_class_name{element_name, "declaringClass"};
const known_field<reference> element_method_name{element_name, "methodName"};
const known_field<reference> element_file_name{element_name, "fileName"};
const known_field<std::int32_t> element_line{element_name, "lineNumber"};
const known_field<reference> loader_name{"java/lang/ClassLoader", "name"};

std::string_view file_name_of(const java_class& type) {
    return classfile::source_file(type.file.pool, type.file.attributes).value_or("");
}

} // namespace

bool fill_stack_trace_element(java_thread& thread, reference element, const stack_frame& frame) {
    const rooted target{thread, element};
    const java_class& holder = *frame.running->holder;
    element_mirror.set(thread, element, *holder.mirror);
    element_line.set(thread, element, line_number(frame));
    if (const reference loader = loader_object(holder))
        element_loader_name.set(thread, element, loader_name.get(thread, loader));

    const reference class_name = name_of(thread, holder);
    element_class_name.set(thread, *target, class_name);
    const auto set_text = [&](const known_field<reference>& field, std::string_view text) {
        const reference string = text.empty() || thread.failed() ? reference{} : intern(thread, text);
        field.set(thread, *target, string);
    };
    set_text(element_method_name, frame.running->name());
    set_text(element_file_name, file_name_of(holder));
    set_text(element_module_name, module_of(holder).name);
    set_text(element_module_version, module_of(holder).version);
    return !thread.failed();
}

reference new_stack_trace(java_thread& thread, std::span<const stack_frame> frames) {
    const rooted trace{thread, element_class.new_array(thread, static_cast<std::int32_t>(frames.size()))};
    for (std::int32_t i = 0; !thread.failed() && i < std::ssize(frames); ++i) {
        if (const reference element = element_class.allocate(thread)) {
            write_element(thread, *trace, i, element);
            fill_stack_trace_element(thread, element, frames[i]);
        }
    }
    return thread.failed() ? reference{} : *trace;
}

void print_frame(std::FILE* stream, const stack_frame& frame) {
    const java_class& holder = *frame.running->holder;
    const std::int32_t line = line_number(frame);
    const std::string place = frame.running->flags.is_native() ? "Native Method"
                              : line < 0                       ? "Unknown Source"
                                                               : fmt::format("{}:{}", file_name_of(holder), line);
    const std::string text = fmt::format("\tat {}.{}({})\n", external_name(holder), frame.running->name(), place);
    std::fputs(modified_utf8::to_utf8(text).c_str(), stream);
}

void print_stack(std::FILE* stream, java_thread& thread) {
    constexpr std::size_t most_frames = 1024;
    std::size_t printed = 0;
    walk_stack(thread, [&](const stack_frame& frame) {
        print_frame(stream, frame);
        return ++printed < most_frames;
    });
}

} // namespace jvmkit::openjdk
