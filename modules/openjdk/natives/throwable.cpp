// An exception's backtrace is one `long[]`. Stack trace elements are made from it only if someone asks.

#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/stack_walk.hpp>
#include <jvmkit/runtime/strings.hpp>
#include <jvmkit/runtime/subtyping.hpp>
#include <jvmkit/support/modified_utf8.hpp>
#include <openjdk/backtrace.hpp>
#include <openjdk/launch_options.hpp>
#include <openjdk/natives/entry.hpp>
#include <openjdk/null_pointer/message.hpp>

#include <boost/container/small_vector.hpp>

#include <algorithm>

namespace jvmkit::openjdk {
namespace {

const known_field<reference> throwable_backtrace{"java/lang/Throwable", "backtrace"};
const known_field<std::int32_t> throwable_depth{"java/lang/Throwable", "depth"};
const known_field<reference> throwable_message{"java/lang/Throwable", "detailMessage"};
const known_field<reference> throwable_cause{"java/lang/Throwable", "cause"};

struct backtrace_entry {
    metadata_id running;
    std::int32_t bytecode_index : 31;
    bool called_hidden : 1; ///< The trace leaves out the frame above this one.

    stack_frame frame() const { return {from_id<method>(running), bytecode_index}; }
};
static_assert(sizeof(backtrace_entry) == sizeof(std::int64_t));

std::span<const backtrace_entry> backtrace_of(java_thread& thread, reference throwable) {
    reference array = throwable_backtrace.get(thread, throwable);
    if (array && class_of(thread, array).kind == object_kind::reference_array)
        array = read_element(thread, array, 0);
    return array ? elements<backtrace_entry>(thread, array) : std::span<backtrace_entry>{};
}

/// An array of the entries. If some of their classes could be unloaded: an array of that one and of their mirrors.
reference new_backtrace(java_thread& thread, std::span<const backtrace_entry> entries) {
    const rooted packed{thread, new_array(thread, value_type::long_, static_cast<std::int32_t>(entries.size()))};
    if (!packed)
        return {};
    std::ranges::copy(entries, elements<backtrace_entry>(thread, *packed).begin());

    boost::container::small_vector<const java_class*, 16> mortal;
    for (const backtrace_entry entry : entries)
        if (const java_class* holder = entry.frame().running->holder;
            !holder->home->permanent && (mortal.empty() || mortal.back()->home != holder->home))
            mortal.push_back(holder);
    if (mortal.empty())
        return *packed;
    const reference both =
        new_array(thread, *thread.vm->core.object_array, static_cast<std::int32_t>(mortal.size() + 1));
    if (!both)
        return {};
    write_element(thread, both, 0, *packed);
    for (std::int32_t next = 1; const java_class* holder : mortal)
        write_element(thread, both, next++, *holder->mirror);
    return both;
}

/// A trace starts where the exception was made, so it leaves out the making.
bool is_making(const method& running, const java_class& type) {
    return (running.name() == "<init>" || running.name() == "fillInStackTrace") &&
           is_subtype(type, declared_class(*running.holder));
}

reference fill_in_stack_trace(java_thread& thread, reference throwable) {
    if (!jdk().options.record_traces)
        return throwable;
    const java_class& type = class_of(thread, throwable);
    const std::size_t limit = jdk().options.max_trace_depth;
    boost::container::small_vector<backtrace_entry, 128> entries;
    bool after_hidden = false;
    walk_stack(thread, [&](const stack_frame& frame) {
        if (entries.empty() && is_making(*frame.running, type))
            return true;
        const bool called_hidden = std::exchange(after_hidden, bool{frame.running->hidden});
        if (frame.running->hidden)
            return true;
        entries.push_back({id_of(frame.running), frame.bytecode_index, called_hidden});
        return entries.size() != limit;
    });

    const rooted target{thread, throwable};
    const reference array = new_backtrace(thread, {entries.data(), entries.size()});
    if (!array)
        take_exception(thread); // An exception without a trace says more than an OutOfMemoryError in its place.
    throwable_backtrace.set(thread, *target, array);
    throwable_depth.set(thread, *target, array ? static_cast<std::int32_t>(entries.size()) : 0);
    return *target;
}

constexpr builtin builtins[] = {
    {"java/lang/Throwable", "fillInStackTrace", "", native<fill_in_stack_trace>},
};

} // namespace

std::span<const builtin> throwable_builtins() {
    return builtins;
}

void print_exception(std::FILE* stream, java_thread& thread, reference exception) {
    constexpr int most_causes = 8; // A chain of causes may be a cycle.
    for (int depth = 0; exception && depth < most_causes; ++depth) {
        std::string heading = (depth == 0 ? "" : "Caused by: ") + external_name(class_of(thread, exception));
        if (const reference message = throwable_message.get(thread, exception))
            heading += ": " + string_text(thread, message);
        std::fprintf(stream, "%s\n", modified_utf8::to_utf8(heading).c_str());
        for (const backtrace_entry entry : backtrace_of(thread, exception))
            print_frame(stream, entry.frame());
        const reference cause = throwable_cause.get(thread, exception);
        exception = cause != exception ? cause : reference{};
    }
}

JVMKIT_ENTRY void JVM_FillInStackTrace(JNIEnv* env, jobject throwable) {
    const jni::managed_scope scope{env};
    fill_in_stack_trace(scope, jni::resolve(throwable));
}

JVMKIT_ENTRY void JVM_InitStackTraceElementArray(JNIEnv* env, jobjectArray trace, jobject throwable) {
    const jni::managed_scope scope{env};
    const std::span backtrace = backtrace_of(scope, jni::resolve(throwable));
    const std::vector<backtrace_entry> entries{backtrace.begin(), backtrace.end()};
    if (array_length(scope, jni::resolve(trace)) != std::ssize(entries))
        return throw_new(scope, "java/lang/IndexOutOfBoundsException");
    for (std::int32_t i = 0; !scope.thread.failed() && i < std::ssize(entries); ++i)
        fill_stack_trace_element(scope, read_element(scope, jni::resolve(trace), i), entries[i].frame());
}

/// Null stands for no message.
JVMKIT_ENTRY jstring JVM_GetExtendedNPEMessage(JNIEnv* env, jthrowable throwable) {
    const jni::managed_scope scope{env};
    const std::span backtrace = backtrace_of(scope, jni::resolve(throwable));
    if (!jdk().options.explain_null_pointers || backtrace.empty() || backtrace.front().called_hidden)
        return nullptr;
    const std::string message = null_pointer_message(backtrace.front().frame());
    return message.empty() ? nullptr : jni::local<jstring>(scope, new_string(scope, message));
}

} // namespace jvmkit::openjdk
