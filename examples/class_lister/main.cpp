// Lists the methods of a class file.

#include <jvmkit/classfile/class_file.hpp>

#include <fstream>
#include <iostream>
#include <sstream>

int main(int argc, char** argv) {
    std::ostringstream contents;
    if (argc != 2 || !(contents << std::ifstream(argv[1], std::ios::binary).rdbuf())) {
        std::cerr << "usage: class_lister FILE, where FILE is a readable class file\n";
        return 1;
    }
    jvmkit::arena memory;
    const auto file = jvmkit::classfile::parse(std::as_bytes(std::span(contents.view())), memory);
    if (!file) {
        std::cerr << file.error().message << '\n';
        return 1;
    }
    std::cout << file->name << '\n';
    for (const jvmkit::classfile::member method : file->methods)
        std::cout << "  " << method.name << method.descriptor << '\n';
}
