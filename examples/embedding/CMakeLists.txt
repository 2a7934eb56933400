cmake_minimum_required(VERSION 3.25)
project(embedding LANGUAGES CXX)
find_package(jvmkit REQUIRED)

add_executable(embedding main.cpp)
target_link_libraries(embedding PRIVATE jvmkit::embed jvmkit::jvm)

add_custom_command(OUTPUT Greeter.class DEPENDS Greeter.java
    COMMAND ${JVMKIT_JDK}/bin/javac -d . ${CMAKE_CURRENT_SOURCE_DIR}/Greeter.java)
target_sources(embedding PRIVATE Greeter.class)

enable_testing()
add_test(NAME embedding COMMAND embedding)
set_tests_properties(embedding PROPERTIES
    PASS_REGULAR_EXPRESSION "^Hello, world!!!\njava.lang.NumberFormatException: For input string: \"ten\"\n$")
