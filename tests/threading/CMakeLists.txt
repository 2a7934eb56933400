# The threaded interpreter is written differently for GCC and for Clang, and is fast only if they keep its jumps.

if(NOT CMAKE_BUILD_TYPE STREQUAL Release OR JVMKIT_SANITIZE)
    return()
endif()

set(check_jumps ${CMAKE_CURRENT_SOURCE_DIR}/check_jumps.py)
add_test(NAME threaded_jumps
    COMMAND ${check_jumps} $<TARGET_FILE:vm_direct_generational_threaded> $<TARGET_FILE:vm_direct_generational_jit>)
add_dependencies(unit_tests vm_direct_generational_threaded vm_direct_generational_jit)

# A build by GCC also runs the suites on one VM that Clang compiled.
find_program(JVMKIT_clang++-19 clang++-19)
if(JVMKIT_clang++-19 AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    add_custom_command(OUTPUT threaded_vm.o DEPENDS threaded_vm.cpp DEPFILE threaded_vm.d
        COMMAND ${JVMKIT_clang++-19} -std=c++20 -O2 -DNDEBUG -Wall -Wextra -I${PROJECT_SOURCE_DIR}/include
            "$<TARGET_PROPERTY:jvmkit_options,INTERFACE_COMPILE_OPTIONS>"
            -MD -MF threaded_vm.d -c ${CMAKE_CURRENT_SOURCE_DIR}/threaded_vm.cpp -o threaded_vm.o
        COMMAND_EXPAND_LISTS)
    add_executable(clang_threaded_tests threaded_vm.o)
    set_target_properties(clang_threaded_tests PROPERTIES LINKER_LANGUAGE CXX)
    target_link_libraries(clang_threaded_tests PRIVATE jvmkit::testing)
    add_dependencies(unit_tests clang_threaded_tests)
    add_test(NAME clang_threaded COMMAND clang_threaded_tests)
    add_test(NAME clang_threaded_jumps COMMAND ${check_jumps} $<TARGET_FILE:clang_threaded_tests>)
endif()
