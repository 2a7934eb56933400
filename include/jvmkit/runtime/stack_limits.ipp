#include <jvmkit/runtime/stack_limits.hpp>

#include <jvmkit/runtime/runtime.hpp>
#include <jvmkit/runtime/thread_context.hpp>

#include <pthread.h>
#include <sys/mman.h>

#include <algorithm>

namespace jvmkit {

namespace {

constexpr std::size_t kilobyte = 1024;
constexpr std::size_t megabyte = kilobyte * kilobyte;

/// For what runs unchecked below the limit: native libraries, some with 64 KB frames, class loading and collection.
constexpr std::size_t native_headroom = 256 * kilobyte;
/// More than the largest frame, which has 65535 slots.
constexpr std::size_t frames_slack = megabyte;

/// How much of each stack Java code may use. Frames here can be larger than HotSpot's, and programs choose their stack
/// size by how deep that lets them recurse there.
std::size_t usable_size(std::size_t stack_size) {
    const std::size_t size = std::clamp(stack_size, 64 * kilobyte, megabyte * megabyte);
    return align_up(size + std::min(size, 256 * megabyte), page_size);
}

/// A pending poll request stays; the limit then reaches the guard when the world restarts.
void set_native_limit(java_thread& thread, word limit) {
    word unpolled = std::exchange(thread.native_stack_limit, limit);
    thread.stack_guard.compare_exchange_strong(unpolled, limit);
}

word native_stack_end() {
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0)
        abort_vm("cannot find the bounds of a thread's stack");
    void* lowest = nullptr;
    std::size_t size = 0;
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    return reinterpret_cast<word>(lowest);
}

} // namespace

std::size_t native_stack_size(std::size_t stack_size) {
    return usable_size(stack_size) + native_headroom;
}

bool reserve_interpreter_stack(java_thread& thread, std::size_t stack_size) {
    // One slack may be borrowed; the other lies beyond even that.
    auto stack = reservation::anywhere(usable_size(stack_size) + 2 * frames_slack);
    if (!stack)
        return false;
    // A huge page would make every thread cost two megabytes.
    madvise(stack->begin(), stack->size(), MADV_NOHUGEPAGE);
    thread.frames_top = stack->begin();
    thread.frames_limit = stack->begin() + usable_size(stack_size);
    thread.context->interpreter_stack = std::move(*stack);
    return true;
}

void limit_native_stack(java_thread& thread, std::size_t stack_size) {
    const auto here = reinterpret_cast<word>(__builtin_frame_address(0));
    const std::size_t available = here - native_stack_end();
    // Whoever made the thread may have left no room for the whole headroom.
    const std::size_t headroom = std::min(native_headroom, available / 2);
    thread.context->native_reserve = headroom / 4;
    set_native_limit(thread, here - std::min(available - headroom, usable_size(stack_size)));
}

borrowed_stack_reserve::borrowed_stack_reserve(java_thread& thread) : thread_(thread) {
    thread.frames_limit += frames_slack;
    set_native_limit(thread, thread.native_stack_limit - thread.context->native_reserve);
}

borrowed_stack_reserve::~borrowed_stack_reserve() {
    thread_.frames_limit -= frames_slack;
    set_native_limit(thread_, thread_.native_stack_limit + thread_.context->native_reserve);
}

} // namespace jvmkit
