#pragma once

#include <jit/tiering.hpp>
#include <jvmkit/model/options.hpp>

#include <chrono>
#include <cstdio>
#include <memory>

namespace jvmkit::jit {

/// `-XX:+PrintCompilation` and `-XX:+PerfMap`.
class compilation_log {
public:
    using clock = std::chrono::steady_clock;

    explicit compilation_log(const compiler_options& options);

    void compiled(const compiled_method& code, std::uint32_t node_count, clock::duration took) const;
    void refused(const request& asked, std::string_view reason) const;
    void deoptimized(const compiled_method& code, safepoint_reader::position at, std::string_view reason) const;

private:
    void print(const register_code& code, std::optional<std::uint32_t> loop_entry, std::string_view event) const;

    bool prints_;
    clock::time_point start_ = clock::now();
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> perf_map_{nullptr, std::fclose};
};

} // namespace jvmkit::jit
