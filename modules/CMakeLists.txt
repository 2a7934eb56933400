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
jvmkit_add_module(jit USES jvmkit_core LIBRARIES jvmkit_xbyak)
jvmkit_add_module(jni USES jvmkit_core LIBRARIES jvmkit_jdk_headers ${JVMKIT_FFI_LIBRARY})
jvmkit_add_module(openjdk USES jvmkit_jni jvmkit_archive jvmkit_core LIBRARIES jvmkit_jdk_headers)
