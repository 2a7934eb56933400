#pragma once

#include <jvmkit/classfile/access_flags.hpp>
#include <jvmkit/classfile/bytecode.hpp>
#include <jvmkit/classfile/descriptor.hpp>
#include <jvmkit/classfile/pool_builder.hpp>

#include <list>
#include <optional>

// Writes small class files, for tests. It checks nothing, so it can write bad ones too.
//
//     class_builder math("Math");
//     auto& abs = math.static_method("abs", "(I)I");
//     const label done = abs.new_label();
//     abs.iload(0).op(opcode::dup).branch(opcode::ifge, done).op(opcode::ineg).bind(done).op(opcode::ireturn);
//     const std::vector<std::byte> bytes = math.build();

namespace jvmkit::classfile {

/// A place in one method's code. Building with one that was never bound throws `std::bad_optional_access`.
enum class label : std::uint32_t {};

/// Writes one method. It has a Code attribute if it has any instruction.
class method_builder {
    using text = std::string_view;

public:
    method_builder(pool_builder& pool, std::uint16_t flags, text name, text descriptor)
        : pool_(pool), max_locals_(!access_flags{flags}.is_static()) {
        header_.u2(flags).u2(pool.utf8(name)).u2(pool.utf8(descriptor));
        if (is_valid_method_descriptor(descriptor))
            max_locals_ += method_descriptor(descriptor).parameter_slots();
    }

    /// 16 unless set.
    method_builder& max_stack(unsigned slots) {
        max_stack_ = slots;
        return *this;
    }
    /// Grows by itself to cover the arguments and each variable given to `local`.
    method_builder& max_locals(unsigned slots) {
        max_locals_ = slots;
        return *this;
    }
    std::uint32_t bci() const { return static_cast<std::uint32_t>(code_.size()); }

    method_builder& op(std::same_as<opcode> auto... opcodes) { return (u1(unsigned(opcodes)), ...); }
    method_builder& u1(unsigned operand) {
        code_.u1(operand);
        return *this;
    }
    method_builder& u2(unsigned operand) {
        code_.u2(operand);
        return *this;
    }

    method_builder& push_int(std::int32_t value) {
        if (value >= -1 && value <= 5)
            return u1(int(opcode::iconst_0) + value);
        if (value == std::int8_t(value))
            return op(opcode::bipush).u1(value);
        return value == std::int16_t(value) ? op(opcode::sipush).u2(value) : ldc(pool_.integer(value));
    }
    method_builder& push_long(std::int64_t value) { return op(opcode::ldc2_w).u2(pool_.long_(value)); }
    method_builder& push_float(float value) { return ldc(pool_.float_(value)); }
    method_builder& push_double(double value) { return op(opcode::ldc2_w).u2(pool_.double_(value)); }
    method_builder& push_string(text value) { return ldc(pool_.string(value)); }
    method_builder& push_class(text name) { return ldc(pool_.class_(name)); }
    method_builder& ldc(std::uint16_t index) {
        return index <= 0xFF ? op(opcode::ldc).u1(index) : op(opcode::ldc_w).u2(index);
    }

    /// A load, a store or `ret`, made wide if need be.
    method_builder& local(opcode code, unsigned slot) {
        using enum opcode;
        const bool two_slots = code == lload || code == dload || code == lstore || code == dstore;
        max_locals_ = std::max(max_locals_, slot + 1 + two_slots);
        return slot <= 0xFF ? op(code).u1(slot) : op(wide, code).u2(slot);
    }
    method_builder& iload(unsigned slot) { return local(opcode::iload, slot); }
    method_builder& lload(unsigned slot) { return local(opcode::lload, slot); }
    method_builder& fload(unsigned slot) { return local(opcode::fload, slot); }
    method_builder& dload(unsigned slot) { return local(opcode::dload, slot); }
    method_builder& aload(unsigned slot) { return local(opcode::aload, slot); }
    method_builder& istore(unsigned slot) { return local(opcode::istore, slot); }
    method_builder& lstore(unsigned slot) { return local(opcode::lstore, slot); }
    method_builder& fstore(unsigned slot) { return local(opcode::fstore, slot); }
    method_builder& dstore(unsigned slot) { return local(opcode::dstore, slot); }
    method_builder& astore(unsigned slot) { return local(opcode::astore, slot); }
    method_builder& iinc(unsigned slot, int amount) {
        if (slot <= 0xFF && amount == std::int8_t(amount))
            return op(opcode::iinc).u1(slot).u1(amount);
        return op(opcode::wide, opcode::iinc).u2(slot).u2(amount);
    }

    /// `getfield`, `putfield`, `getstatic` or `putstatic`.
    method_builder& field(opcode code, text owner, text name, text descriptor) {
        return op(code).u2(pool_.field_ref(owner, name, descriptor));
    }
    /// Any call but `invokedynamic`. `of_interface` is for a static or special call to an interface's method.
    method_builder& invoke(opcode code, text owner, text name, text descriptor, bool of_interface = false) {
        if (code != opcode::invokeinterface && !of_interface)
            return op(code).u2(pool_.method_ref(owner, name, descriptor));
        op(code).u2(pool_.interface_method_ref(owner, name, descriptor));
        return code == opcode::invokeinterface ? u1(method_descriptor(descriptor).parameter_slots() + 1).u1(0) : *this;
    }
    method_builder& invoke_dynamic(std::uint16_t bootstrap, text name, text descriptor) {
        return op(opcode::invokedynamic).u2(pool_.dynamic(bootstrap, name, descriptor)).u2(0);
    }

    /// `new`, `anewarray`, `checkcast` or `instanceof`.
    method_builder& type(opcode code, text class_name) { return op(code).u2(pool_.class_(class_name)); }
    /// Pushes a new object, made by the constructor that takes nothing.
    method_builder& construct(text class_name) {
        return type(opcode::new_, class_name)
            .op(opcode::dup)
            .invoke(opcode::invokespecial, class_name, "<init>", "()V");
    }
    method_builder& new_array(value_type element) {
        unsigned operand = 0;
        while (operand < 0xFF && newarray_type(operand) != element)
            ++operand;
        return op(opcode::newarray).u1(operand);
    }
    method_builder& multi_new_array(text array_class, unsigned dimensions) {
        return type(opcode::multianewarray, array_class).u1(dimensions);
    }

    label new_label() {
        places_.emplace_back();
        return label(places_.size() - 1);
    }
    method_builder& bind(label place) {
        places_[std::size_t(place)] = bci();
        return *this;
    }
    /// A new label, bound to the next instruction.
    label here() {
        const label place = new_label();
        bind(place);
        return place;
    }
    method_builder& branch(opcode code, label target) {
        const std::uint32_t from = bci();
        return op(code).offset(from, target, code >= opcode::goto_w);
    }
    method_builder& table_switch(std::int32_t low, const std::vector<label>& targets, label otherwise) {
        const std::uint32_t from = begin_switch(opcode::tableswitch, otherwise);
        code_.u4(low).u4(low + targets.size() - 1);
        for (const label target : targets)
            offset(from, target, true);
        return *this;
    }
    method_builder& lookup_switch(const std::map<std::int32_t, label>& cases, label otherwise) {
        const std::uint32_t from = begin_switch(opcode::lookupswitch, otherwise);
        code_.u4(cases.size());
        for (const auto& [key, target] : cases) {
            code_.u4(key);
            offset(from, target, true);
        }
        return *this;
    }
    /// With no `class_name`, it catches everything.
    method_builder& handler(label start, label end, label target, text class_name = {}) {
        handlers_.push_back({start, end, target, class_name.empty() ? std::uint16_t{0} : pool_.class_(class_name)});
        return *this;
    }

    /// Sets the source line of the instructions that follow.
    method_builder& line(unsigned number) {
        lines_.add().u2(bci()).u2(number);
        return *this;
    }
    method_builder& attribute(text name, const byte_writer& contents) {
        pool_.add_attribute(attributes_, name, contents);
        return *this;
    }
    method_builder& code_attribute(text name, const byte_writer& contents) {
        pool_.add_attribute(code_attributes_, name, contents);
        return *this;
    }

    /// The instructions alone, with their branches resolved.
    byte_writer bytecode() const {
        byte_writer code = code_;
        for (const jump& pending : jumps_) {
            const std::uint32_t distance = place_of(pending.target) - pending.from;
            code.overwrite(pending.at, pending.wide ? byte_writer().u4(distance) : byte_writer().u2(distance));
        }
        return code;
    }
    byte_writer encoded() const {
        table_writer attributes = attributes_;
        if (code_.size() != 0)
            pool_.add_attribute(attributes, "Code", encoded_code());
        return byte_writer(header_).append(attributes.encoded());
    }

private:
    struct jump {
        std::uint32_t from, at;
        label target;
        bool wide;
    };
    struct guarded_range {
        label start, end, target;
        std::uint16_t catch_type;
    };

    std::uint32_t place_of(label place) const { return places_[std::size_t(place)].value(); }
    method_builder& offset(std::uint32_t from, label target, bool wide) {
        jumps_.push_back({from, bci(), target, wide});
        return wide ? u2(0).u2(0) : u2(0);
    }
    std::uint32_t begin_switch(opcode code, label otherwise) {
        const std::uint32_t from = bci();
        for (op(code); bci() % 4 != 0;)
            u1(0);
        offset(from, otherwise, true);
        return from;
    }
    byte_writer encoded_code() const {
        table_writer handlers, attributes = code_attributes_;
        for (const auto& [start, end, target, catch_type] : handlers_)
            handlers.add().u2(place_of(start)).u2(place_of(end)).u2(place_of(target)).u2(catch_type);
        if (lines_.size() != 0)
            pool_.add_attribute(attributes, "LineNumberTable", lines_.encoded());
        byte_writer out;
        out.u2(max_stack_).u2(max_locals_).u4(code_.size()).append(bytecode());
        return out.append(handlers.encoded()).append(attributes.encoded());
    }

    pool_builder& pool_;
    unsigned max_locals_;
    unsigned max_stack_ = 16;
    byte_writer header_, code_;
    table_writer lines_, attributes_, code_attributes_;
    std::vector<std::optional<std::uint32_t>> places_;
    std::vector<jump> jumps_;
    std::vector<guarded_range> handlers_;
};

/// Writes one class. Its version is 49 unless set: the last that needs no stack maps.
class class_builder {
    using text = std::string_view;

public:
    /// An empty `super_name` is for `java/lang/Object` itself.
    explicit class_builder(text name, text super_name = "java/lang/Object")
        : super_name_(super_name),
          this_index_(pool_.class_(name)),
          super_index_(super_name.empty() ? 0 : pool_.class_(super_name)) {}
    class_builder(const class_builder&) = delete;

    pool_builder& pool() { return pool_; }

    class_builder& version(unsigned major, unsigned minor = 0) {
        major_ = major;
        minor_ = minor;
        return *this;
    }
    class_builder& flags(std::uint16_t bits) {
        flags_ = bits;
        return *this;
    }
    class_builder& as_interface() {
        return flags(access_flags::public_ | access_flags::interface | access_flags::abstract);
    }
    class_builder& implements(text name) {
        interfaces_.add().u2(pool_.class_(name));
        return *this;
    }
    class_builder& attribute(text name, const byte_writer& contents) {
        pool_.add_attribute(attributes_, name, contents);
        return *this;
    }
    class_builder& source_file(text name) { return attribute("SourceFile", byte_writer().u2(pool_.utf8(name))); }

    /// `constant` is the pool index of a static field's initial value.
    class_builder& field(text name, text descriptor, std::uint16_t flags = access_flags::public_,
                         std::uint16_t constant = 0) {
        table_writer attributes;
        if (constant != 0)
            pool_.add_attribute(attributes, "ConstantValue", byte_writer().u2(constant));
        fields_.add().u2(flags).u2(pool_.utf8(name)).u2(pool_.utf8(descriptor)).append(attributes.encoded());
        return *this;
    }
    class_builder& static_field(text name, text descriptor, std::uint16_t constant = 0) {
        return field(name, descriptor, access_flags::public_ | access_flags::static_, constant);
    }

    /// The result lives as long as this builder.
    method_builder& method(text name, text descriptor, std::uint16_t flags = access_flags::public_) {
        return methods_.emplace_back(pool_, flags, name, descriptor);
    }
    method_builder& static_method(text name, text descriptor) {
        return method(name, descriptor, access_flags::public_ | access_flags::static_);
    }
    class_builder& default_constructor() {
        method_builder& constructor = method("<init>", "()V");
        if (!super_name_.empty())
            constructor.aload(0).invoke(opcode::invokespecial, super_name_, "<init>", "()V");
        constructor.op(opcode::return_);
        return *this;
    }

    /// Returns the index by which dynamic constants and call sites name it.
    std::uint16_t bootstrap_method(std::uint16_t method_handle, const std::vector<std::uint16_t>& arguments = {}) {
        byte_writer& entry = bootstrap_methods_.add().u2(method_handle).u2(arguments.size());
        for (const std::uint16_t argument : arguments)
            entry.u2(argument);
        return bootstrap_methods_.size() - 1;
    }

    std::vector<std::byte> build() {
        table_writer methods, attributes = attributes_;
        for (const method_builder& method : methods_)
            methods.add().append(method.encoded());
        if (bootstrap_methods_.size() != 0)
            pool_.add_attribute(attributes, "BootstrapMethods", bootstrap_methods_.encoded());
        byte_writer out;
        out.u4(0xCAFEBABE).u2(minor_).u2(major_).append(pool_.encoded());
        out.u2(flags_).u2(this_index_).u2(super_index_).append(interfaces_.encoded());
        return out.append(fields_.encoded()).append(methods.encoded()).append(attributes.encoded()).bytes();
    }

private:
    pool_builder pool_;
    std::string super_name_;
    std::uint16_t this_index_, super_index_;
    std::uint16_t flags_ = access_flags::public_ | access_flags::super;
    unsigned major_ = 49, minor_ = 0;
    table_writer interfaces_, fields_, attributes_, bootstrap_methods_;
    std::list<method_builder> methods_;
};

} // namespace jvmkit::classfile
