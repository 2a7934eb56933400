# Every example, built against an installed jvmkit. Each VM among them has to run a Java program.

cmake_minimum_required(VERSION 3.25)
project(installed_examples LANGUAGES C CXX)
enable_testing()
add_compile_options(-Wall -Wextra -Werror)

file(GLOB lists examples/*/CMakeLists.txt)
foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    add_subdirectory(${folder})
    if(TARGET ${name}_libjvm)
        add_test(NAME ${name}_runs_java COMMAND ${name} ${CMAKE_CURRENT_SOURCE_DIR}/examples/hello/Hello.java)
    endif()
endforeach()
