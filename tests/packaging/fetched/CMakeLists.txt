# A VM in a project that fetches jvmkit from the Git repository JVMKIT_URL.

cmake_minimum_required(VERSION 3.25)
project(fetched LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(jvmkit GIT_REPOSITORY ${JVMKIT_URL} GIT_TAG ${JVMKIT_COMMIT})
FetchContent_MakeAvailable(jvmkit)

jvmkit_add_vm(stock_vm ${jvmkit_SOURCE_DIR}/examples/stock_vm/vm.cpp)
