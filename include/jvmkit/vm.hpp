#pragma once

#include <jvmkit/concepts/diagnosis.hpp>
#include <jvmkit/gc/managed_heap.hpp>
#include <jvmkit/runtime/runtime.hpp>

#include <memory>

namespace jvmkit {

/// What `basic_vm` is when a policy breaks its contract. Naming `create` gives an error that says how.
template <class Model, class Collector, class Dispatch>
class basic_vm {
public:
    static result<std::unique_ptr<runtime>> create(const vm_options&, class_library&) {
        if constexpr (!collector<Collector, Model>)
            diagnosis::of_heap<Model, Collector>();
        else
            std::ignore = &diagnosis::of_dispatch<Dispatch>;
        return failure{};
    }
};

/// A Java VM composed of three policies: how a reference leads to its object, how garbage is collected, and how code
/// is run.
template <class Model, collector<Model> Collector, dispatch_policy Dispatch>
class basic_vm<Model, Collector, Dispatch> final : public runtime {
public:
    using heap_type = managed_heap<Model, Collector>;

    /// A `vm_factory`. The new VM has no threads and no classes.
    static result<std::unique_ptr<runtime>> create(const vm_options& options, class_library& library) {
        std::unique_ptr<basic_vm> vm(new basic_vm(options, library));
        auto made = heap_type::create(vm->options.heap, *vm);
        if (!made)
            return made.error();
        vm->assemble(std::move(*made));
        return std::unique_ptr<runtime>(std::move(vm));
    }

    ~basic_vm() override {
        if (compiler_)
            compiler_->shut_down();
    }

private:
    basic_vm(const vm_options& chosen, class_library& classes_from) : runtime(chosen, classes_from) {}

    void assemble(std::unique_ptr<heap_type> made) {
        heap_ = std::move(made);
        heap = heap_.get();
        engine_ = Dispatch::make_engine(*this, *heap_);
        engine = engine_.get();
        compiler_ = Dispatch::make_compiler(*this);
        compiler = compiler_.get();
    }

    std::unique_ptr<heap_type> heap_;
    std::unique_ptr<jvmkit::engine> engine_;
    std::unique_ptr<jvmkit::compiler> compiler_;
};

} // namespace jvmkit
