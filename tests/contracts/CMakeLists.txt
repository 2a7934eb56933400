# What the author of a policy is told when it is wrong, and what the tutorials show.

add_executable(faulty_policies faulty_policies.cpp)
target_link_libraries(faulty_policies PRIVATE jvmkit::testing)
add_dependencies(unit_tests faulty_policies)

# The output of all the suites on `policy` must match the pattern. The shell hides the abort on a corrupt heap.
function(jvmkit_expect_report policy)
    string(CONCAT pattern ${ARGN})
    add_test(NAME ${policy} COMMAND sh -c [[ulimit -c 0; "$0" "*$1*" 2>&1; true]] $<TARGET_FILE:faulty_policies> ${policy})
    set_tests_properties(${policy} PROPERTIES PASS_REGULAR_EXPRESSION "${pattern}" TIMEOUT 120)
endfunction()

jvmkit_expect_report(missing_barrier "a write barrier is missing.*FAILED.*array[ \n]+copy.*after_copy")
jvmkit_expect_report(missed_root "after a collection: a root at .*each root keeps its object.*a run of 100 roots")
jvmkit_expect_report(wrong_opcode "FAILED.*lshr of -1 and 1 gave 9223372036854775807, not -1.* shr_long_immediate")

foreach(compiler g++-12 clang++-19)
    find_program(JVMKIT_${compiler} ${compiler})
    if(JVMKIT_${compiler})
        add_test(NAME contract_errors_${compiler}
            COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_errors.py ${CMAKE_CURRENT_SOURCE_DIR}/incomplete_policies.cc
                ${JVMKIT_${compiler}} -std=c++20 -Wall -Wextra -Wno-invalid-offsetof -I${PROJECT_SOURCE_DIR}/include)
    endif()
endforeach()

add_test(NAME tutorial_listings COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_listings.py)
