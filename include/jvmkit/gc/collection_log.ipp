#include <jvmkit/gc/collection_log.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <limits>

namespace jvmkit {

void collection_log::begin(word used) {
    used_before_ = used;
    began_ = clock::now();
}

void collection_log::end(collection_effort made, std::string_view cause, word used, word committed) {
    const clock::time_point now = clock::now();
    const std::uint64_t number = count_++;
    paused_ = paused() + (now - began_);
    used_after_ = used;
    if (!verbose_)
        return;
    const std::string line =
        fmt::format("[{:.3f}s][info][gc] GC({}) Pause {} ({}) {}M->{}M({}M) {:.3f}ms\n",
                    std::chrono::duration<double>(now - created_).count(), number,
                    made == collection_effort::minor ? "Young" : "Full", cause, used_before_ >> 20, used >> 20,
                    committed >> 20, std::chrono::duration<double, std::milli>(now - began_).count());
    std::fputs(line.c_str(), stdout); // Unlike fmt::print, it does not throw if stdout is closed.
    std::fflush(stdout);
}

std::int64_t collection_log::soft_lifetime(collection_effort effort) const {
    if (effort == collection_effort::last_resort)
        return std::numeric_limits<std::int64_t>::min();
    return static_cast<std::int64_t>((maximum_ - std::min(used_after_, maximum_)) >> 20) * 1000;
}

} // namespace jvmkit
