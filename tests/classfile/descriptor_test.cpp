#include <jvmkit/classfile/descriptor.hpp>

#include <catch2/catch.hpp>

using namespace jvmkit;
using namespace jvmkit::classfile;

TEST_CASE("malformed descriptors are invalid", "[descriptor]") {
    for (const char* text : {"", "V", "[", "[V", "II", "L;", "La", "La.b;", "La//b;", "L/a;", "La/;", "L[I;", "()V"})
        CHECK_FALSE(is_valid_field_descriptor(text));
    for (const char* text : {"", "(", "()", "(V)V", "()VV", "(La)V", "()[V", "I"})
        CHECK_FALSE(is_valid_method_descriptor(text));
    CHECK(is_valid_field_descriptor(std::string(255, '[') + 'I'));
    CHECK_FALSE(is_valid_field_descriptor(std::string(256, '[') + 'I'));
}

TEST_CASE("a method descriptor is measured even when a class name holds a parenthesis", "[descriptor]") {
    const method_descriptor method("(JLa)b;[D)Lc)I;");
    CHECK(method.parameter_count() == 3);
    CHECK(method.parameter_slots() == 4);
    CHECK((*method.begin()).type == value_type::long_);
    CHECK(method.return_type().descriptor == "Lc)I;");
}

TEST_CASE("names are spelled as in Java source", "[descriptor]") {
    CHECK(java_method_name("p/A", "f", "(I[[Lp/B;)V") == "void p.A.f(int, p.B[][])");
    CHECK(internal_name("a.b.C$D") == "a/b/C$D");
    CHECK(package_of("[[La/b/C;") == "a/b");
    CHECK(package_of("C").empty());
    CHECK(package_of("[I").empty());
}
