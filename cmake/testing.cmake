# jvmkit::testing: the suites that JVMKIT_TEST_POLICIES runs, with Catch2's main.
# jvmkit::test_vm: only the VM that needs no JDK, and no Catch2.

find_package(Catch2 2.13 REQUIRED)

set(folder ${PROJECT_SOURCE_DIR}/include/jvmkit/testing)
file(GLOB vm_units CONFIGURE_DEPENDS ${folder}/*.ipp)
file(GLOB suite_units CONFIGURE_DEPENDS ${folder}/suites/*.ipp)
set_source_files_properties(${vm_units} ${suite_units} PROPERTIES LANGUAGE CXX)

jvmkit_add_library(test_vm STATIC ${vm_units})
target_link_libraries(jvmkit_test_vm PUBLIC jvmkit_core)

jvmkit_add_precompiled_header(jvmkit_precompiled_for_tests <catch2/catch.hpp>)
add_library(jvmkit_suites STATIC ${suite_units})
add_library(jvmkit::suites ALIAS jvmkit_suites)
target_link_libraries(jvmkit_suites PUBLIC jvmkit_test_vm jvmkit_headers Catch2::Catch2)
target_precompile_headers(jvmkit_suites REUSE_FROM jvmkit_precompiled_for_tests)

# Nothing refers to a test, so the linker has to be told to keep them.
add_library(jvmkit_testing INTERFACE)
add_library(jvmkit::testing ALIAS jvmkit_testing)
target_link_libraries(jvmkit_testing INTERFACE
    $<LINK_LIBRARY:WHOLE_ARCHIVE,jvmkit::suites> jvmkit_jit Catch2::Catch2WithMain)
