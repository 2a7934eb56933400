# The system's libraries. scripts/packages/ names their Debian packages.

find_package(Boost 1.81 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(range-v3 REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

find_path(JVMKIT_XBYAK_INCLUDE xbyak/xbyak.h REQUIRED)

# Archives are preferred, because each shared library adds to the time that a VM takes to start.
find_library(JVMKIT_FFI_LIBRARY NAMES ffi_pic ffi REQUIRED)
find_library(JVMKIT_XXHASH_LIBRARY NAMES libxxhash.a xxhash REQUIRED)

find_path(JVMKIT_JDK include/jni.h
    HINTS /usr/lib/jvm/java-17-openjdk-amd64 ENV JAVA_HOME
    NO_DEFAULT_PATH REQUIRED
    DOC "The JDK 17 whose headers are compiled against, and on which the tests run")
add_library(jvmkit_jdk_headers INTERFACE)
target_include_directories(jvmkit_jdk_headers SYSTEM INTERFACE ${JVMKIT_JDK}/include ${JVMKIT_JDK}/include/linux)

if(fmt_VERSION VERSION_LESS 10)
    add_library(jvmkit_fmt STATIC ${CMAKE_CURRENT_LIST_DIR}/static_fmt.cpp)
    target_link_libraries(jvmkit_fmt PRIVATE jvmkit_options)
    target_include_directories(jvmkit_fmt SYSTEM PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
    target_compile_options(jvmkit_fmt PRIVATE -ffunction-sections)
else()
    add_library(jvmkit_fmt INTERFACE)
    target_link_libraries(jvmkit_fmt INTERFACE fmt::fmt)
endif()
