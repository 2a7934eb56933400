# The system's libraries that a VM is linked with, found both by this build and by find_package(jvmkit).
# scripts/packages/ names their Debian packages.

find_package(Boost 1.81 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

# Archives are preferred, because each shared library adds to the time that a VM takes to start.
find_library(JVMKIT_FFI_LIBRARY NAMES ffi_pic ffi REQUIRED)
find_library(JVMKIT_XXHASH_LIBRARY NAMES libxxhash.a xxhash REQUIRED)

find_path(JVMKIT_JDK include/jni.h
    HINTS /usr/lib/jvm/java-17-openjdk-amd64 ENV JAVA_HOME
    NO_DEFAULT_PATH REQUIRED
    DOC "The JDK 17 whose headers are compiled against, and on which the tests run")

if(NOT TARGET jvmkit::jdk_headers)
    add_library(jvmkit::jdk_headers INTERFACE IMPORTED)
    target_include_directories(jvmkit::jdk_headers INTERFACE ${JVMKIT_JDK}/include ${JVMKIT_JDK}/include/linux)
    add_library(jvmkit::ffi INTERFACE IMPORTED)
    target_link_libraries(jvmkit::ffi INTERFACE ${JVMKIT_FFI_LIBRARY})
    add_library(jvmkit::xxhash INTERFACE IMPORTED)
    target_link_libraries(jvmkit::xxhash INTERFACE ${JVMKIT_XXHASH_LIBRARY})
endif()
