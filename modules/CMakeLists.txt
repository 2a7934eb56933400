# One static library for each module, made of every .cpp file in its folder.

function(jvmkit_add_module name)
    cmake_parse_arguments(PARSE_ARGV 1 module "" "" "USES;LIBRARIES")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
    if(sources)
        jvmkit_add_library(${name} STATIC ${sources})
        jvmkit_existing_targets(used ${module_USES})
        target_link_libraries(jvmkit_${name} PUBLIC ${used} ${module_LIBRARIES})
    endif()
endfunction()

add_library(jvmkit_xbyak INTERFACE)
target_include_directories(jvmkit_xbyak SYSTEM INTERFACE ${JVMKIT_XBYAK_INCLUDE})

jvmkit_add_module(archive LIBRARIES ZLIB::ZLIB)
jvmkit_add_module(jit USES jvmkit_core LIBRARIES $<BUILD_INTERFACE:jvmkit_xbyak>)
jvmkit_add_module(jni USES jvmkit_core LIBRARIES jvmkit::jdk_headers jvmkit::ffi)
jvmkit_add_module(openjdk USES jvmkit_jni jvmkit_archive jvmkit_core LIBRARIES jvmkit::jdk_headers)

# A program that embeds a VM is no part of it, and so gets none of its compiler options.
add_library(jvmkit_embed STATIC embed/closures.cpp embed/objects.cpp embed/vm.cpp)
add_library(jvmkit::embed ALIAS jvmkit_embed)
target_include_directories(jvmkit_embed PUBLIC ${public_headers})
target_compile_features(jvmkit_embed PUBLIC cxx_std_20)
target_link_libraries(jvmkit_embed PUBLIC jvmkit::jdk_headers PRIVATE jvmkit_core)
target_precompile_headers(jvmkit_embed REUSE_FROM jvmkit_precompiled)
