# The launcher, and a libjvm.so for each line of configurations.txt. The first line is the default.

file(GLOB launcher_sources CONFIGURE_DEPENDS launcher/*.cpp)
jvmkit_add_library(launcher STATIC ${launcher_sources})
target_include_directories(jvmkit_launcher PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/jvmkit>)
target_link_libraries(jvmkit_launcher PRIVATE jvmkit_archive)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS configurations.txt)
file(STRINGS configurations.txt configurations)
jvmkit_add_launcher(jvmkit ${configurations})

foreach(configuration IN LISTS configurations)
    string(REPLACE "-" "_" policies ${configuration})
    string(REPLACE "," ";" policies ${policies})
    list(POP_FRONT policies object_model collector dispatch)
    if(object_model STREQUAL direct)
        set(exported "widening_vm<vm_with<direct_pointers>, vm_with<wide_direct_pointers>>")
    else()
        set(exported "vm_with<${object_model}>")
    endif()

    string(MAKE_C_IDENTIFIER vm_${configuration} target)
    configure_file(configuration.cpp.in ${target}.cpp @ONLY)
    set(kind)
    if(NOT dispatch STREQUAL jit)
        set(kind INTERPRETED)
    endif()
    jvmkit_add_libjvm(${target} ${configuration} ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp ${kind})
    target_precompile_headers(${target} REUSE_FROM jvmkit_precompiled)
endforeach()
