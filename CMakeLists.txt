cmake_minimum_required(VERSION 3.25)
project(jvmkit VERSION 0.1.0 DESCRIPTION "A framework for composing Java virtual machines" LANGUAGES CXX)

option(JVMKIT_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(JVMKIT_WERROR "Treat warnings as errors" OFF)
option(JVMKIT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

# As a subfolder, jvmkit builds only what the outer project links.
if(NOT PROJECT_IS_TOP_LEVEL)
    set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL TRUE)
endif()

include(GNUInstallDirs)
include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)
include(cmake/add_vm.cmake)

add_subdirectory(include)
add_subdirectory(modules)
add_subdirectory(reference-vm)
include(cmake/bundled_vms.cmake)

find_package(Catch2 2.13 QUIET)
if(Catch2_FOUND OR JVMKIT_BUILD_TESTS)
    include(cmake/testing.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL)
    include(cmake/install.cmake)
endif()

if(JVMKIT_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(bench)
endif()
