# How jvmkit is compiled and linked.

include(CheckLinkerFlag)

set(CMAKE_CXX_EXTENSIONS OFF)

find_program(JVMKIT_CCACHE ccache)
if(JVMKIT_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # ccache accepts precompiled headers only with this sloppiness. Depend mode spares a miss the preprocessor run.
    set(CMAKE_CXX_COMPILER_LAUNCHER
        env CCACHE_DEPEND=1 CCACHE_SLOPPINESS=pch_defines,time_macros ${JVMKIT_CCACHE})
    add_compile_options("$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()

add_compile_options(-Wall -Wextra)
if(JVMKIT_WERROR)
    add_compile_options(-Werror)
endif()

# What all code that includes jvmkit's headers needs.
add_library(jvmkit_options INTERFACE)
target_compile_features(jvmkit_options INTERFACE cxx_std_20)
target_compile_options(jvmkit_options INTERFACE
    -fPIC -fvisibility=hidden -fvisibility-inlines-hidden -ftls-model=initial-exec
    -fno-strict-aliasing # The heap is read as whatever its layout says.
    -ffp-contract=off    # Java rounds after every operation.
    -mpopcnt             # Compaction counts bits.
    -Wno-invalid-offsetof
    "$<$<CONFIG:>:-O2;-DNDEBUG>") # A project that names no build type still gets a usable VM.
target_link_options(jvmkit_options INTERFACE LINKER:--as-needed)

foreach(linker mold lld)
    check_linker_flag(CXX -fuse-ld=${linker} JVMKIT_HAVE_${linker})
    if(JVMKIT_HAVE_${linker})
        target_link_options(jvmkit_options INTERFACE $<BUILD_INTERFACE:-fuse-ld=${linker}>)
        break()
    endif()
endforeach()

# For what runs at every start of Java: loading the shared C++ library alone takes about a millisecond.
add_library(jvmkit_quick_start INTERFACE)
add_library(jvmkit::quick_start ALIAS jvmkit_quick_start)

if(JVMKIT_SANITIZE)
    target_compile_options(jvmkit_options INTERFACE -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_link_options(jvmkit_options INTERFACE -fsanitize=address,undefined)
else()
    target_link_options(jvmkit_quick_start INTERFACE
        -static-libstdc++ -static-libgcc LINKER:--gc-sections LINKER:--no-undefined)
endif()
