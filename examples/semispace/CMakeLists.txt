cmake_minimum_required(VERSION 3.25)
project(semispace LANGUAGES CXX)
find_package(jvmkit REQUIRED)

jvmkit_add_vm(semispace vm.cpp)

enable_testing()
add_executable(semispace_test test.cpp)
target_link_libraries(semispace_test PRIVATE jvmkit::testing)
add_test(NAME semispace COMMAND semispace_test)
