cmake_minimum_required(VERSION 3.25)
project(sticky_marks LANGUAGES CXX)
find_package(jvmkit REQUIRED)

jvmkit_add_vm(sticky_marks vm.cpp)

enable_testing()
add_executable(sticky_marks_test test.cpp)
target_link_libraries(sticky_marks_test PRIVATE jvmkit::testing)
add_test(NAME sticky_marks COMMAND sticky_marks_test)
