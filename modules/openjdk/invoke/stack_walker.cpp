// java.lang.StackWalker, which takes frames in batches, and describes each by a member name.

#include <jni/environment.hpp>
#include <jvmkit/runtime/exceptions.hpp>
#include <jvmkit/runtime/lookup.hpp>
#include <jvmkit/runtime/stack_walk.hpp>
#include <openjdk/backtrace.hpp>
#include <openjdk/invoke/member_name.hpp>
#include <openjdk/library.hpp>

#include <fmt/core.h>

#include <utility>
#include <vector>

namespace jvmkit::openjdk {
namespace {

constexpr std::string_view walker_class_name = "java/lang/StackStreamFactory$AbstractStackWalker";
const known_class abstract_walker{walker_class_name};
const known_class public_walker{"java/lang/StackWalker"};
const known_method consume_frames{walker_class_name, "doStackWalk", "(JIIII)Ljava/lang/Object;"};
const known_field<reference> frame_member_name{"java/lang/StackFrameInfo", "memberName"};
const known_field<std::int32_t> frame_bytecode_index{"java/lang/StackFrameInfo", "bci"};

namespace walk_mode {
constexpr jlong classes_only = 0x2;
constexpr jlong finding_caller = 0x4;
constexpr jlong show_hidden = 0x20;
constexpr jlong live_frames = 0x100;
} // namespace walk_mode

/// The frames below the point where a walk began. It looks twice as deep each time that it runs out, so a walk costs
/// in proportion to the frames that it asks for.
class frame_stream {
public:
    frame_stream(java_thread& thread, jlong mode) : thread_(thread), origin_(thread.newest), mode_(mode) {}

    void skip(std::size_t count) { position_ += count; }

    /// Fills `count` places of a `Class[]` or a `StackFrameInfo[]`, as far as there are frames; gives the end index.
    jint fill(reference buffer, jint start, jint count) {
        reach(position_ + count);
        jint index = start;
        for (; index < start + count && position_ < frames_.size(); ++index) {
            const stack_frame& frame = frames_[position_++];
            if ((mode_ & walk_mode::finding_caller) != 0 && position_ == 1 && frame.running->caller_sensitive) {
                throw_new(thread_, "java/lang/UnsupportedOperationException",
                          fmt::format("StackWalker::getCallerClass called from @CallerSensitive '{}' method",
                                      external_name(*frame.running)));
                break;
            }
            describe(frame, buffer, index);
        }
        return index;
    }

private:
    void describe(const stack_frame& frame, reference buffer, jint index) {
        java_class& holder = *frame.running->holder;
        if ((mode_ & walk_mode::classes_only) != 0)
            return write_element(thread_, buffer, index, *holder.mirror);
        const reference info = read_element(thread_, buffer, index);
        bind_member_name(thread_, frame_member_name.get(thread_, info), *frame.running, holder);
        frame_bytecode_index.set(thread_, info, frame.bytecode_index);
    }

    bool is_shown(const method& running) const {
        const java_class& holder = declared_class(*running.holder);
        if (frames_.empty() && (abstract_walker.is_super_of(holder) || public_walker.is_super_of(holder)))
            return false;
        return !running.hidden || (mode_ & walk_mode::show_hidden) != 0;
    }

    void reach(std::size_t depth) {
        if (complete_ || depth <= frames_.size())
            return;
        const std::size_t limit = std::max(depth, 2 * frames_.size());
        frames_.clear();
        // Nothing here reaches a safepoint, so no one sees the newer activations go missing.
        activation* const newest = std::exchange(thread_.newest, origin_);
        walk_stack(thread_, [&](const stack_frame& frame) {
            if (is_shown(*frame.running))
                frames_.push_back(frame);
            return frames_.size() < limit;
        });
        thread_.newest = newest;
        complete_ = frames_.size() < limit;
    }

    java_thread& thread_;
    activation* origin_;
    jlong mode_;
    std::vector<stack_frame> frames_;
    std::size_t position_ = 0;
    bool complete_ = false;
};

} // namespace

JVMKIT_ENTRY jobject JVM_CallStackWalk(JNIEnv* env, jobject walker, jlong mode, jint skipped, jint count, jint start,
                                       jobjectArray buffer) {
    const jni::managed_scope scope{env};
    if ((mode & walk_mode::live_frames) != 0) {
        throw_new(scope, "java/lang/UnsupportedOperationException", "LiveStackFrame");
        return nullptr;
    }
    frame_stream frames{scope, mode};
    frames.skip(skipped);
    const jint end = frames.fill(jni::resolve(buffer), start, count);
    return jni::local(scope,
                      consume_frames.call<reference>(scope, jni::resolve(walker), &frames, skipped, count, start, end));
}

/// The JDK lets only the walking thread use its anchor, and only until `JVM_CallStackWalk` returns.
JVMKIT_ENTRY jint JVM_MoreStackWalk(JNIEnv* env, jobject, jlong, jlong anchor, jint count, jint start,
                                    jobjectArray buffer) {
    const jni::managed_scope scope{env};
    return reinterpret_cast<frame_stream*>(anchor)->fill(jni::resolve(buffer), start, count);
}

JVMKIT_ENTRY void JVM_InitStackTraceElement(JNIEnv* env, jobject element, jobject frame_info) {
    const jni::managed_scope scope{env};
    const reference info = jni::resolve(frame_info);
    method& running = named_method(scope, frame_member_name.get(scope, info));
    fill_stack_trace_element(scope, jni::resolve(element), {&running, frame_bytecode_index.get(scope, info)});
}

} // namespace jvmkit::openjdk
