cmake_minimum_required(VERSION 3.25)
project(pair_counter LANGUAGES CXX)
find_package(jvmkit REQUIRED)

jvmkit_add_vm(pair_counter vm.cpp)

enable_testing()
add_executable(pair_counter_test test.cpp)
target_link_libraries(pair_counter_test PRIVATE jvmkit::testing)
add_test(NAME pair_counter COMMAND pair_counter_test)
