#pragma once

#include <cstddef>
#include <cstdint>

namespace jvmkit {

struct heap_options {
    std::size_t initial_size = 0;                     ///< `-Xms`; zero leaves it to the collector.
    std::size_t maximum_size = std::size_t{64} << 20; ///< `-Xmx`.
    std::size_t nursery_size = 0;                     ///< `-Xmn`; zero leaves it to the collector.
    std::uint64_t stress_interval = 0;                ///< Collect at every Nth allocation, and poison what was freed.
    bool verify = false;                              ///< Check the heap around each collection.
    bool verbose = false;                             ///< Print a line for each collection.
};

enum class execution_mode : std::uint8_t {
    mixed,
    interpreted, ///< `-Xint`.
    compiled,    ///< `-Xcomp`.
};

struct compiler_options {
    execution_mode mode = execution_mode::mixed;
    bool blocking = false; ///< `-Xbatch`: a method that asks to be compiled waits for its code.
    bool print_compilation = false;
    bool verify_ir = false;
    bool perf_map = false;
    const char* print_ir = nullptr; ///< Print the IR of methods whose qualified name contains this.
    const char* only = nullptr;     ///< Compile only methods whose qualified name contains this.
};

/// Which classes have their bytecode verified.
enum class verification_scope : std::uint8_t {
    none,   ///< `-Xverify:none`.
    remote, ///< All but boot classes and those of the JDK's image.
    all,    ///< `-Xverify:all`.
};

struct vm_options {
    heap_options heap;
    compiler_options compiler;
    std::size_t stack_size = std::size_t{1} << 20; ///< `-Xss`.
    verification_scope verification = verification_scope::remote;
    bool verbose_class = false;
    bool enable_preview = false;
};

} // namespace jvmkit
