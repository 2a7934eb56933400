# crossings and crossings_on_hotspot, which are built only on request.

add_custom_command(OUTPUT Callee.class DEPENDS Callee.java
    COMMAND ${JVMKIT_JDK}/bin/javac -d . ${CMAKE_CURRENT_SOURCE_DIR}/Callee.java)
add_custom_target(crossings_classes DEPENDS Callee.class)

function(jvmkit_add_crossings target libjvm)
    add_executable(${target} crossings.cpp)
    add_dependencies(${target} crossings_classes)
    target_link_libraries(${target} PRIVATE jvmkit::embed ${libjvm} benchmark::benchmark)
    target_compile_definitions(${target} PRIVATE
        JVMKIT_TEST_JDK="${JVMKIT_JDK}" JVMKIT_TEST_CLASSES="${CMAKE_CURRENT_BINARY_DIR}" ${ARGN})
endfunction()

jvmkit_add_crossings(crossings jvmkit::jvm)
jvmkit_add_crossings(crossings_on_hotspot ${JVMKIT_JDK}/lib/server/libjvm.so JVMKIT_BENCH_HOTSPOT)
