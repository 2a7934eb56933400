// Does not compile. Each policy lacks one thing, and must get one error, with the text of the comment above it.

#include <jvmkit/dispatch/switch_dispatch.hpp>
#include <jvmkit/gc/barrier_defaults.hpp>
#include <jvmkit/object/direct_pointers.hpp>
#include <jvmkit/vm.hpp>

using namespace jvmkit;

struct sound : barrier_defaults<sound> {
    struct mutator {};
    sound(auto&, address_space&, const heap_options&);
    static auto allocate(auto&, auto, auto&&, auto&& fail) { return fail(); }
    address allocate_slow(mutator&, word);
    void retire(mutator&);
    collection_effort collect(const collection&);
    word used() const;
    word committed() const;
    bool holds(address) const;
};

template <class Collector>
struct tag {
    template <class Model>
    using with = Collector;
};

template <class Model>
constexpr vm_factory with_model = basic_vm<Model, tag<sound>, switch_dispatch>::create;
template <class Collector>
constexpr vm_factory with_collector = basic_vm<direct_pointers, tag<Collector>, switch_dispatch>::create;

static_assert(collector<tag<sound>, direct_pointers>);

// error: an object model needs a constructor from `(address_space&, word heap_size)`
struct empty {};
vm_factory empty_model = with_model<empty>;

// error: an object model needs `Model::retarget(object, body)`, giving `reference`
struct no_retarget : direct_pointers {
    using direct_pointers::direct_pointers;
    static void retarget(reference, address);
};
vm_factory model_without_retarget = with_model<no_retarget>;

// error: an object model needs `Model::body(o, object)`, for any ops `o`, giving `address`
struct unemitted_body : direct_pointers {
    using direct_pointers::direct_pointers;
    static address body(executing_ops&, reference);
};
vm_factory model_for_interpreters = with_model<unemitted_body>;

// error: a collector is named by a tag, which needs `template <class Model> using with`
vm_factory untagged = basic_vm<direct_pointers, sound, switch_dispatch>::create;

// error: a collector needs a trivially copyable type `mutator`
vm_factory empty_collector = with_collector<empty>;

// error: a collector needs `collector.retire(mutator)`
struct no_retire : sound {
    using sound::sound;
    void retire();
};
vm_factory collector_without_retire = with_collector<no_retire>;

// error: a collector needs `collector.collect(request)`, giving `collection_effort`
struct silent_collect : sound {
    using sound::sound;
    void collect(const collection&);
};
vm_factory collector_without_effort = with_collector<silent_collect>;

// error: a collector needs `collector.after_store(o, holder, slot, value)`, for any ops `o`
struct unemitted_barrier : sound {
    using sound::sound;
    void after_store(executing_ops&, reference, address, reference);
};
vm_factory collector_for_interpreters = with_collector<unemitted_barrier>;

// error: a dispatcher needs a static `make_compiler(vm)`
struct no_compiler {
    static std::unique_ptr<engine> make_engine(runtime&, auto&);
};
vm_factory dispatcher_without_compiler = basic_vm<direct_pointers, tag<sound>, no_compiler>::create;
