# One Catch2 executable, X_tests, for each folder X that has *_test.cpp files. Its other .cpp files are compiled with
# it, and those of fixtures/ are shared. The target unit_tests builds them all.

# What a suite links, where that is less than everything.
set(support_needs jvmkit_support)
set(classfile_needs jvmkit_classfile jvmkit_support)
set(archive_needs jvmkit_archive)
set(launcher_needs jvmkit_headers)
set(embed_needs jvmkit_embed jvmkit::jvm)
set(openjdk_needs jvmkit_openjdk)
foreach(suite verify model code ops concepts runtime object gc)
    set(${suite}_needs test_fixtures jvmkit_archive jvmkit_core)
endforeach()
set(jit_needs test_fixtures jvmkit_jit jvmkit_archive jvmkit_core)
set(dispatch_needs ${jit_needs})
set(policies_needs test_fixtures jvmkit_testing)
set(everything test_fixtures jvmkit_openjdk jvmkit_jni ${jit_needs})

function(jvmkit_set_up_test_target target)
    jvmkit_existing_targets(libraries ${ARGN})
    target_link_libraries(${target} PRIVATE ${libraries} jvmkit_headers)
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_compile_definitions(${target} PRIVATE JVMKIT_TEST_JDK="${JVMKIT_JDK}")
    target_precompile_headers(${target} REUSE_FROM jvmkit_precompiled_for_tests)
endfunction()

file(GLOB_RECURSE fixture_sources CONFIGURE_DEPENDS fixtures/*.cpp)
if(fixture_sources)
    add_library(test_fixtures STATIC ${fixture_sources})
    jvmkit_set_up_test_target(test_fixtures)
    target_link_libraries(test_fixtures PUBLIC jvmkit_test_vm)
endif()

add_custom_target(unit_tests)
jvmkit_folders_with(suites ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
foreach(suite IN LISTS suites)
    if(NOT DEFINED ${suite}_needs)
        set(${suite}_needs ${everything})
    endif()
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${suite}/*.cpp)
    add_executable(${suite}_tests ${sources})
    jvmkit_set_up_test_target(${suite}_tests ${${suite}_needs} Catch2::Catch2WithMain)
    # The JDK's libraries name libjvm.so as a dependency. In a test, the executable answers to that name.
    if(NOT jvmkit::jvm IN_LIST ${suite}_needs)
        target_link_options(${suite}_tests PRIVATE LINKER:-soname,libjvm.so)
    # A shared template instantiation can bring in the unit of JNI_CreateJavaVM, for which a test has no VM.
    target_link_options(${suite}_tests PRIVATE LINKER:--gc-sections)
    endif()
    add_dependencies(unit_tests ${suite}_tests)
    add_test(NAME ${suite} COMMAND ${suite}_tests)
    set_tests_properties(${suite} PROPERTIES TIMEOUT 600)
endforeach()

set_property(TARGET policies_tests PROPERTY LINK_LIBRARY_OVERRIDE_test_fixtures WHOLE_ARCHIVE)

add_subdirectory(contracts)
add_subdirectory(threading)

# The launcher is tested on VMs that only report how they were started.
jvmkit_add_bare_libjvm(stand_in_first stand-in,first stand_in_vm/stand_in_vm.cpp)
jvmkit_add_bare_libjvm(stand_in_second stand-in,second stand_in_vm/stand_in_vm.cpp)
jvmkit_add_launcher(stand_in_launcher stand-in,first stand-in,second stand-in,unbuilt)
add_dependencies(launcher_tests stand_in_launcher stand_in_first stand_in_second)
target_compile_definitions(launcher_tests PRIVATE JVMKIT_TEST_LAUNCHER="$<TARGET_FILE:stand_in_launcher>")

# The embedding API is tested on the default VM, with a Java class of its own.
add_custom_command(OUTPUT embed_classes/Guest.class DEPENDS embed/Guest.java
    COMMAND ${JVMKIT_JDK}/bin/javac -encoding UTF-8 -d embed_classes ${CMAKE_CURRENT_SOURCE_DIR}/embed/Guest.java)
target_sources(embed_tests PRIVATE embed_classes/Guest.class)
target_compile_definitions(embed_tests PRIVATE JVMKIT_TEST_CLASSES="${CMAKE_CURRENT_BINARY_DIR}/embed_classes")
