# micro_benchmarks: every *_bench.cpp file in one Google Benchmark executable.

find_package(benchmark REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_bench.cpp)
if(sources)
    add_executable(micro_benchmarks ${sources})
    jvmkit_existing_targets(libraries test_fixtures jvmkit_jit jvmkit_archive jvmkit_core)
    target_link_libraries(micro_benchmarks PRIVATE ${libraries} jvmkit_headers benchmark::benchmark_main)
    target_include_directories(micro_benchmarks PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_compile_definitions(micro_benchmarks PRIVATE JVMKIT_TEST_JDK="${JVMKIT_JDK}")
    target_precompile_headers(micro_benchmarks REUSE_FROM jvmkit_precompiled)
endif()

add_subdirectory(embedding EXCLUDE_FROM_ALL)
