#include <jit/compilation_log.hpp>
#include <jvmkit/runtime/lookup.hpp>

#include <fmt/core.h>
#include <unistd.h>

namespace jvmkit::jit {

compilation_log::compilation_log(const compiler_options& options) : prints_(options.print_compilation) {
    // The name is the one that perf looks for.
    if (options.perf_map)
        perf_map_.reset(std::fopen(fmt::format("/tmp/perf-{}.map", getpid()).c_str(), "wxe"));
}

void compilation_log::print(const register_code& code, std::optional<std::uint32_t> loop_entry,
                            std::string_view event) const {
    const std::string loop = loop_entry ? fmt::format(" @ {}", code.bytecode_indexes[*loop_entry]) : "";
    fmt::print("{:7} {}{}: {}\n", (clock::now() - start_) / std::chrono::milliseconds(1), external_name(*code.owner),
               loop, event);
    static_cast<void>(std::fflush(stdout));
}

void compilation_log::compiled(const compiled_method& code, std::uint32_t node_count, clock::duration took) const {
    if (prints_)
        print(*code.source, code.loop_entry,
              fmt::format("compiled, {} nodes, {} bytes, {} us", node_count, code.size,
                          took / std::chrono::microseconds(1)));
    if (perf_map_) {
        fmt::print(perf_map_.get(), "{:x} {:x} {}\n", reinterpret_cast<word>(code.begin), code.size,
                   external_name(*code.source->owner));
        static_cast<void>(std::fflush(perf_map_.get()));
    }
}

void compilation_log::refused(const request& asked, std::string_view reason) const {
    if (prints_)
        print(*asked.code, asked.loop_entry, fmt::format("not compiled, since {}", reason));
}

void compilation_log::deoptimized(const compiled_method& code, safepoint_reader::position at,
                                  std::string_view reason) const {
    if (prints_)
        print(*code.source, code.loop_entry,
              fmt::format("deoptimized for {} in {} @ {}", reason, external_name(*at.code->owner),
                          at.code->bytecode_indexes[at.index]));
}

} // namespace jvmkit::jit
