# What jvmkit's own targets share: include paths, libraries and precompiled headers.

set(public_headers $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

# The class-file reader and builder need only the standard library.
add_library(jvmkit_classfile INTERFACE)
add_library(jvmkit::classfile ALIAS jvmkit_classfile)
target_include_directories(jvmkit_classfile INTERFACE ${public_headers})
target_compile_features(jvmkit_classfile INTERFACE cxx_std_20)

add_library(jvmkit_headers INTERFACE)
add_library(jvmkit::headers ALIAS jvmkit_headers)
target_include_directories(jvmkit_headers INTERFACE ${public_headers} $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/modules>)
target_link_libraries(jvmkit_headers INTERFACE
    jvmkit_options jvmkit_fmt Boost::headers Threads::Threads jvmkit::xxhash
    ${CMAKE_DL_LIBS})

# Makes a target that only precompiles the given headers, for others to reuse.
function(jvmkit_add_precompiled_header name)
    file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
    add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    target_link_libraries(${name} PRIVATE jvmkit_headers)
    target_precompile_headers(${name} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp ${ARGN})
endfunction()

jvmkit_add_precompiled_header(jvmkit_precompiled)

function(jvmkit_add_library name kind)
    add_library(jvmkit_${name} ${kind} ${ARGN})
    add_library(jvmkit::${name} ALIAS jvmkit_${name})
    target_link_libraries(jvmkit_${name} PUBLIC jvmkit_headers)
    target_precompile_headers(jvmkit_${name} REUSE_FROM jvmkit_precompiled)
endfunction()

# Sets `variable` to those of the named targets that exist. A folder without sources has no target.
function(jvmkit_existing_targets variable)
    set(existing)
    foreach(target IN LISTS ARGN)
        if(TARGET ${target})
            list(APPEND existing ${target})
        endif()
    endforeach()
    set(${variable} ${existing} PARENT_SCOPE)
endfunction()

# Sets `variable` to the names of the folders that directly under `root` hold a file matching `pattern`, at any depth.
function(jvmkit_folders_with variable root pattern)
    file(GLOB_RECURSE paths CONFIGURE_DEPENDS RELATIVE ${root} ${root}/${pattern})
    list(FILTER paths INCLUDE REGEX /)
    list(TRANSFORM paths REPLACE "/.*" "")
    list(REMOVE_DUPLICATES paths)
    set(${variable} ${paths} PARENT_SCOPE)
endfunction()
