# What building jvmkit itself takes from the system.

include(${CMAKE_CURRENT_LIST_DIR}/system_libraries.cmake)
# A project that has jvmkit as a subfolder makes its VMs outside that folder.
set_target_properties(jvmkit::jdk_headers PROPERTIES IMPORTED_GLOBAL TRUE)

find_path(JVMKIT_XBYAK_INCLUDE xbyak/xbyak.h REQUIRED)

if(fmt_VERSION VERSION_LESS 10)
    add_library(jvmkit_fmt STATIC ${CMAKE_CURRENT_LIST_DIR}/static_fmt.cpp)
    target_link_libraries(jvmkit_fmt PRIVATE jvmkit_options)
    get_target_property(fmt_headers fmt::fmt INTERFACE_INCLUDE_DIRECTORIES)
    target_include_directories(jvmkit_fmt SYSTEM PUBLIC ${fmt_headers})
    target_compile_options(jvmkit_fmt PRIVATE -ffunction-sections)
else()
    add_library(jvmkit_fmt INTERFACE)
    target_link_libraries(jvmkit_fmt INTERFACE fmt::fmt)
endif()
