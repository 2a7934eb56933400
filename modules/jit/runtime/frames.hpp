#pragma once

#include <jit/runtime/code_cache.hpp>
#include <jvmkit/concepts/engine.hpp>

namespace jvmkit::jit {

/// A compiled method's frame, at a call that it has made. Its stack slots lie just above that call's return address.
class compiled_frame {
public:
    compiled_frame(const code_cache& cache, void* return_slot)
        : cache_(&cache),
          return_slot_(static_cast<std::byte**>(return_slot)),
          code_(return_slot != nullptr ? cache.find(*return_slot_) : nullptr) {}

    /// False for what lies beyond the oldest frame of an activation.
    explicit operator bool() const { return code_ != nullptr; }

    compiled_method& code() const { return *code_; }
    std::byte** return_slot() const { return return_slot_; }
    word* slots() const { return reinterpret_cast<word*>(return_slot_ + 1); }
    /// False only where a crash has interrupted the code.
    bool is_at_site() const {
        return std::ranges::binary_search(code_->sites, *return_slot_ - code_->begin, {}, &return_site::offset);
    }
    const return_site& site() const { return code_->site_at(*return_slot_); }
    safepoint_reader record() const { return code_->read(site()); }
    compiled_frame caller() const { return {*cache_, slots() + code_->frame_size / sizeof(word)}; }

private:
    const code_cache* cache_;
    std::byte** return_slot_;
    compiled_method* code_;
};

void visit_frame_roots(compiled_frame newest, root_visitor visit);
bool walk_frames(compiled_frame newest, frame_visitor visit);

/// Pushes the interpreter frames that a compiled frame stands for, and gives the newest. `registers` holds the low
/// word of each register, by number.
frame& rebuild_frames(java_thread& thread, const compiled_frame& source, const word* registers);

} // namespace jvmkit::jit
