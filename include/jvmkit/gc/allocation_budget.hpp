#pragma once

#include <jvmkit/model/value.hpp>

#include <atomic>

namespace jvmkit {

/// How many more bytes threads may take before the next collection.
class allocation_budget {
public:
    /// Allows `customary` bytes. Since a collection cannot make a single request smaller, the first one may take up to
    /// `utmost` instead. Needs the world stopped.
    void reset(word customary, word utmost) {
        utmost_ = utmost;
        customary_ = customary < utmost ? customary : utmost;
        spent_ = 0;
    }

    bool try_spend(word bytes) {
        word spent = spent_.load(std::memory_order_relaxed);
        do {
            if (spent + bytes > (spent == 0 ? utmost_ : customary_))
                return false;
        } while (!spent_.compare_exchange_weak(spent, spent + bytes, std::memory_order_relaxed));
        return true;
    }

private:
    word customary_ = 0;
    word utmost_ = 0;
    std::atomic<word> spent_ = 0;
};

} // namespace jvmkit
