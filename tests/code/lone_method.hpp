#pragma once

#include <jvmkit/classfile/builder.hpp>
#include <jvmkit/code/translator.hpp>
#include <jvmkit/model/class_loader.hpp>
#include <jvmkit/model/java_class.hpp>

#include <catch2/catch.hpp>

namespace jvmkit::testing {

using bytecode = classfile::opcode;

/// One method, with just enough of a class around it to be translated.
class lone_method {
public:
    explicit lone_method(std::string_view descriptor, std::uint16_t flags = access_flags::static_)
        : body(file_.method("f", descriptor, flags)) {}

    /// Builds the class on the first call.
    result<register_code*> try_translate() {
        if (bytes_.empty())
            load();
        return translate(method_, 0);
    }
    register_code& code() {
        const auto made = try_translate();
        if (!made)
            FAIL(made.error().message);
        return **made;
    }
    /// Starts with a line break, as a raw string literal does.
    std::string listing() { return '\n' + to_string(code()); }
    std::string fault() {
        const auto made = try_translate();
        return made ? "none" : made.error().message;
    }
    std::size_t metadata_size() const { return loader_.metadata.footprint(); }
    void make_intrinsic(intrinsic id) { method_.intrinsic_id = id; }

private:
    void load() {
        bytes_ = file_.build();
        const auto parsed = classfile::parse(bytes_, loader_.metadata);
        if (!parsed)
            FAIL(parsed.error().message);
        class_.file = *parsed;
        class_.home = class_.loader = &loader_;
        const classfile::member only = *class_.file.methods.begin();
        method_.holder = &class_;
        method_.descriptor_text = only.descriptor.data();
        method_.descriptor_length = static_cast<std::uint16_t>(only.descriptor.size());
        method_.attributes = only.attributes;
        method_.flags = only.flags;
        method_.type = classfile::method_descriptor(only.descriptor).return_type().type;
    }

    classfile::class_builder file_{"Lone"};
    std::vector<std::byte> bytes_;
    class_loader loader_{*std::pmr::new_delete_resource()};
    java_class class_;
    method method_;

public:
    classfile::method_builder& body;
};

} // namespace jvmkit::testing
