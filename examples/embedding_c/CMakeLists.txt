cmake_minimum_required(VERSION 3.25)
project(embedding_c LANGUAGES C CXX) # The package needs CXX.
find_package(jvmkit REQUIRED)

add_executable(embedding_c main.c)
target_link_libraries(embedding_c PRIVATE jvmkit::jvm)

enable_testing()
add_test(NAME embedding_c_path COMMAND env -u JAVA_HOME PATH=${JVMKIT_JDK}/bin $<TARGET_FILE:embedding_c>)
add_test(NAME embedding_c_variable COMMAND env -i JAVA_HOME=${JVMKIT_JDK} $<TARGET_FILE:embedding_c>)
add_test(NAME embedding_c_option COMMAND env -i $<TARGET_FILE:embedding_c> -Djava.home=${JVMKIT_JDK})
set_tests_properties(embedding_c_path embedding_c_variable embedding_c_option PROPERTIES
    PASS_REGULAR_EXPRESSION "^Running on jvmkit[^\n]*\n$")
add_test(NAME embedding_c_no_jdk COMMAND env -i $<TARGET_FILE:embedding_c>)
set_tests_properties(embedding_c_no_jdk PROPERTIES PASS_REGULAR_EXPRESSION "no JDK found.*-Djava.home=DIR")
