#include <jvmkit/classfile/builder.hpp>
#include <jvmkit/classfile/class_file.hpp>

#include <catch2/catch.hpp>

#include <random>

using namespace jvmkit;
using namespace jvmkit::classfile;
using Catch::StartsWith;

static_assert(std::is_trivially_copyable_v<class_file>);
static_assert(sizeof(attribute_list) == sizeof(void*));
static_assert(std::ranges::forward_range<member_list>);

namespace {

std::vector<std::byte> sample_class() {
    class_builder sample("p/Sample");
    pool_builder& pool = sample.pool();
    sample.version(61).implements("p/Face").source_file("Sample.java").static_field("big", "J", pool.long_(-5));
    const auto handle = pool.method_handle(reference_kind::invoke_static, pool.method_ref("p/B", "link", "()V"));
    const auto bootstrap = sample.bootstrap_method(handle, {pool.double_(0.5), pool.method_type("()I")});

    auto& run = sample.method("run", "(D)V");
    const label start = run.here();
    const label end = run.line(10).invoke_dynamic(bootstrap, "site", "()V").here();
    run.line(12).op(opcode::nop, opcode::return_).handler(start, end, end, "p/Oops");
    run.code_attribute("LineNumberTable", byte_writer().u2(1).u2(6).u2(20));
    run.code_attribute("LocalVariableTable",
                       byte_writer().u2(1).u2(0).u2(5).u2(pool.utf8("x")).u2(pool.utf8("D")).u2(1));
    run.attribute("Exceptions", byte_writer().u2(1).u2(pool.class_("p/Oops")));

    byte_writer annotations;
    annotations.u2(2).u2(pool.utf8("LA;")).u2(1).u2(pool.utf8("value")).u1('[').u2(1);
    annotations.u1('@').u2(pool.utf8("LNested;")).u2(0).u2(pool.utf8("LB;")).u2(0);
    sample.attribute("RuntimeVisibleAnnotations", annotations);
    sample.attribute("NestHost", byte_writer().u2(pool.class_("p/Host")));
    sample.attribute("InnerClasses", byte_writer().u2(1).u2(pool.class_("p/Sample")).u2(pool.class_("p/Host")).u4(0));
    sample.attribute("Record", byte_writer().u2(1).u2(pool.utf8("x")).u2(pool.utf8("D")).u2(0));
    return sample.build();
}

/// Follows the indexes that the parser vouches for, and lists the text that they lead to.
std::vector<std::string_view> reachable_text(const class_file& file) {
    const constant_pool& pool = file.pool;
    std::vector<std::string_view> text{file.name, file.super_name, source_file(pool, file.attributes).value_or("")};
    for (const std::uint16_t index : file.interfaces)
        text.push_back(pool.class_name(index));
    for (const member field : file.fields)
        text.push_back(field.name);
    for (const member method : file.methods) {
        text.push_back(method.name);
        for (const std::uint16_t index : declared_exceptions(pool, method.attributes))
            text.push_back(pool.class_name(index));
        if (const code_attribute code = find_code(pool, method.attributes))
            text.push_back(local_variable_name(pool, code, 1, 0).value_or(""));
    }
    for (const bootstrap_method& method : file.bootstrap_methods)
        text.push_back(pool.member_ref(pool.method_handle(method.method_handle_index).member_index).name);
    if (const std::uint16_t host = nest_host_index(pool, file.attributes))
        text.push_back(pool.class_name(host));
    for (const inner_class entry : inner_classes(pool, file.attributes))
        text.push_back(pool.class_name(entry.inner_class_index));
    if (const auto components = record_components(pool, file.attributes))
        for (const record_component component : *components)
            text.push_back(pool.utf8(component.descriptor_index));
    for_each_annotation_type(pool, file.attributes, [&](std::string_view type) { text.push_back(type); });
    return text;
}

std::string verdict(std::span<const std::byte> bytes, parse_options options = {.name = "A"}) {
    arena memory;
    const auto file = parse(bytes, memory, options);
    return file ? "accepted" : file.error().message;
}

} // namespace

TEST_CASE("a class reads back as it was built", "[class_file]") {
    const std::vector<std::byte> bytes = sample_class();
    arena memory;
    const auto file = parse(bytes, memory, {.trusted = GENERATE(false, true)});
    REQUIRE(file);
    CHECK(reachable_text(*file) == std::vector<std::string_view>{"p/Sample", "java/lang/Object", "Sample.java",
                                                                 "p/Face", "big", "run", "p/Oops", "x", "link",
                                                                 "p/Host", "p/Sample", "D", "LA;", "LB;"});

    const constant_pool& pool = file->pool;
    CHECK(pool.long_(constant_value_index(pool, *file->fields.begin())) == -5);
    CHECK(pool.double_(file->bootstrap_methods[0].arguments[0]) == 0.5);
    CHECK(pool.tag(pool.size()) == constant_tag::none);

    const code_attribute code = find_code(pool, (*file->methods.begin()).attributes);
    CHECK(code.max_locals() == 3);
    CHECK(pool.dynamic(decode(code.bytecode(), 0)->pool_index()).name == "site");
    CHECK(pool.class_name(code.handlers()[0].catch_type) == "p/Oops");
    CHECK(line_number(pool, code, 4) == 10);
    CHECK(line_number(pool, code, 5) == 12);
    CHECK(line_number(pool, code, 6) == 20);
}

TEST_CASE("a file that is cut short, padded or not a class says so", "[class_file]") {
    std::vector<std::byte> bytes = sample_class();
    for (std::size_t size = 0; size < bytes.size(); ++size)
        REQUIRE(verdict(std::vector(bytes.begin(), bytes.begin() + size)) == "Truncated class file");
    bytes.emplace_back();
    CHECK(verdict(bytes) == "Extra bytes at the end of class file p/Sample");
    bytes[0] = {};
    CHECK(verdict(bytes) == "Incompatible magic value 16693950 in class file A");
}

TEST_CASE("the options decide which versions are supported", "[class_file]") {
    const auto of_version = [](unsigned major, unsigned minor) {
        return class_builder("A").version(major, minor).build();
    };
    CHECK(verdict(of_version(45, 3)) == "accepted");
    CHECK(verdict(of_version(62, 0)) ==
          "A has been compiled by a more recent version of the Java Runtime (class file version 62.0), this version of "
          "the Java Runtime only recognizes class file versions up to 61.0");
    CHECK(verdict(of_version(62, 0), {.max_major_version = 65}) == "accepted");
    CHECK_THAT(verdict(of_version(61, 0xFFFF)), StartsWith("Preview features are not enabled for A"));
    CHECK(verdict(of_version(61, 0xFFFF), {.enable_preview = true}) == "accepted");
    arena memory;
    CHECK(parse(of_version(44, 0), memory).error().kind == format_error_kind::unsupported_version);
}

TEST_CASE("each format rule rejects a class that breaks it", "[class_file]") {
    const auto rejects = [](const char* message, void (*spoil)(class_builder&)) {
        class_builder a("A");
        spoil(a.version(61));
        CHECK_THAT(verdict(a.build()), StartsWith(message));
    };
    rejects("Illegal UTF8", [](auto& a) { a.pool().utf8("\xFF"); });
    rejects("Illegal class name", [](auto& a) { a.pool().class_("a.b"); });
    rejects("Illegal class modifiers", [](auto& a) { a.flags(access_flags::interface); });
    rejects("A is not a class", [](auto& a) { a.flags(access_flags::module); });
    rejects("Illegal field signature", [](auto& a) { a.field("f", "V"); });
    rejects("Illegal field modifiers", [](auto& a) { a.as_interface().field("f", "I"); });
    rejects("Duplicate field", [](auto& a) { a.field("f", "I").field("g", "I").field("f", "I"); });
    rejects("Duplicate interface", [](auto& a) { a.implements("I").implements("I"); });
    rejects("Inconsistent constant value", [](auto& a) { a.static_field("f", "J", a.pool().integer(1)); });
    rejects("Illegal method name", [](auto& a) { a.method("<f>", "()V"); });
    rejects("Method \"<init>\" has illegal signature", [](auto& a) { a.method("<init>", "()I"); });
    rejects("Method <clinit> is not static", [](auto& a) { a.method("<clinit>", "()V"); });
    rejects("Absent Code", [](auto& a) { a.method("f", "()V"); });
    rejects("Code attribute in native", [](auto& a) { a.method("f", "()V", access_flags::native).op(opcode::nop); });
    rejects("Arguments can't fit", [](auto& a) { a.method("f", "(J)V").op(opcode::return_).max_locals(2); });
    rejects("Too many arguments", [](auto& a) { a.method("f", '(' + std::string(255, 'I') + ")V"); });
    rejects("Multiple 'SourceFile'", [](auto& a) { a.source_file("A").source_file("B"); });
    rejects("Wrong NestMembers attribute length", [](auto& a) { a.attribute("NestMembers", byte_writer().u2(1)); });
    rejects("Missing bootstrap method", [](auto& a) { a.pool().dynamic(0, "d", "I"); });
    rejects("Bad method handle", [](auto& a) { a.pool().method_handle(reference_kind::get_field, 1); });
    rejects("Illegal exception table range", [](auto& a) {
        method_builder& method = a.method("f", "()V");
        const label start = method.here();
        method.op(opcode::return_).handler(start, start, start);
    });
}

TEST_CASE("an attribute newer than its class file is neither checked nor found", "[class_file]") {
    const auto bytes = class_builder("A").version(54).attribute("NestHost", byte_writer().u2(999)).build();
    arena memory;
    const auto file = parse(bytes, memory);
    REQUIRE(file);
    CHECK(nest_host_index(file->pool, file->attributes) == 0);
}

TEST_CASE("a mutated class is rejected with a reason, or leads only to its own bytes", "[class_file]") {
    const std::vector<std::byte> original = sample_class();
    std::mt19937 random(1);
    int accepted = 0;
    for (int round = 0; round < 20'000; ++round) {
        std::vector<std::byte> bytes = original;
        for (int changes = 1 + round % 3; changes != 0; --changes) {
            const auto value = static_cast<std::byte>(random() % (round % 5 == 0 ? 256 : 48));
            bytes[random() % bytes.size()] = value;
        }
        arena memory;
        const auto file = parse(bytes, memory, {.trusted = round % 2 == 0});
        if (!file) {
            REQUIRE_FALSE(file.error().message.empty());
            continue;
        }
        ++accepted;
        const auto* first = reinterpret_cast<const char*>(bytes.data());
        REQUIRE(std::ranges::all_of(reachable_text(*file), [&](std::string_view text) {
            return text.empty() || (text.data() >= first && text.data() + text.size() <= first + bytes.size());
        }));
    }
    CHECK(accepted > 1000);
}
