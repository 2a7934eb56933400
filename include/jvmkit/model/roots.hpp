#pragma once

#include <jvmkit/model/java_thread.hpp>
#include <jvmkit/support/function_ref.hpp>

#include <memory_resource>
#include <mutex>
#include <span>
#include <vector>

namespace jvmkit {

/// Receives runs of root slots, any of which may be null, and updates them. No slot comes twice in one pass.
using root_visitor = function_ref<void(std::span<reference>)>;

inline bool holds_slot(std::span<const reference> run, const reference* root) {
    return reinterpret_cast<word>(root) - reinterpret_cast<word>(run.data()) < run.size_bytes();
}

/// Keeps a reference valid across safepoints for a C++ scope.
class rooted {
public:
// GCC 12 does not see that the destructor takes the address out of the thread again.
#if !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdangling-pointer"
#endif
    explicit rooted(java_thread& thread, reference value = {})
        : thread_(thread), previous_(thread.newest_rooted), value_(value) {
        thread.newest_rooted = this;
    }
#if !defined(__clang__)
#pragma GCC diagnostic pop
#endif
    ~rooted() { thread_.newest_rooted = previous_; }
    rooted(const rooted&) = delete;
    rooted& operator=(const rooted&) = delete;

    /// Beware of `f(*a, allocate())`: C++ may read `a` first.
    reference operator*() const { return value_; }
    explicit operator bool() const { return static_cast<bool>(value_); }
    void set(reference value) { value_ = value; }

    static void visit_all(java_thread& thread, root_visitor visit) {
        for (rooted* root = thread.newest_rooted; root != nullptr; root = root->previous_)
            visit({&root->value_, 1});
    }

private:
    java_thread& thread_;
    rooted* previous_;
    reference value_;
};

/// Root slots with stable addresses, packed so that a collection scans them quickly. Thread-safe, for managed threads.
class root_table {
public:
    explicit root_table(std::pmr::memory_resource& memory) : memory_(memory) {}
    ~root_table();
    root_table(const root_table&) = delete;
    root_table& operator=(const root_table&) = delete;

    reference* acquire(reference value);
    void release(reference* root);
    bool contains(const reference* root) const;

    /// Needs the world stopped.
    void visit(root_visitor visit);

private:
    std::pmr::memory_resource& memory_;
    mutable std::mutex mutex_;
    std::vector<std::span<reference>> chunks_;
    std::size_t used_in_last_ = 0;
    std::vector<reference*> released_;
};

} // namespace jvmkit
