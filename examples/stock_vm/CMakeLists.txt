cmake_minimum_required(VERSION 3.25)
project(stock_vm LANGUAGES CXX)
find_package(jvmkit REQUIRED)
jvmkit_add_vm(stock_vm vm.cpp)
