cmake_minimum_required(VERSION 3.25)
project(class_lister LANGUAGES CXX)
find_package(jvmkit REQUIRED)

add_executable(class_lister main.cpp)
target_link_libraries(class_lister PRIVATE jvmkit::classfile) # Headers alone: nothing is linked.

add_custom_command(OUTPUT Hello.class DEPENDS ../hello/Hello.java
    COMMAND ${JVMKIT_JDK}/bin/javac -d . ${CMAKE_CURRENT_SOURCE_DIR}/../hello/Hello.java)
target_sources(class_lister PRIVATE Hello.class)

enable_testing()
add_test(NAME class_lister COMMAND class_lister Hello.class)
set_tests_properties(class_lister PROPERTIES PASS_REGULAR_EXPRESSION "^Hello\n.*  main\\(.Ljava/lang/String.\\)V\n")
