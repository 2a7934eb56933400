#pragma once

#include <jvmkit/concepts/object_model.hpp>

#include <mutex>
#include <span>
#include <vector>

namespace jvmkit {

/// A reference is the address of a table entry that holds the class and the body, and the body's identity word leads
/// back to the entry. Each access pays one more load; a move rewrites the entry and no reference.
///
/// A thread takes the free entries of a whole page of the table at once. The page then joins the young log, which is
/// all that a minor collection sweeps, and leaves it when it names no young object.
class handles {
public:
    using stored_reference = narrow_reference;
    static constexpr word reach = narrow_reach;
    static constexpr bool stable_references = true;
    struct mutator {
        word next_free = 0; ///< The address of an entry, or zero.
    };

    handles(address_space& memory, word heap_size);

    JVMKIT_INLINE static auto body(auto& o, auto object) { return o.to_address(target_of(o, o.to_address(object))); }
    JVMKIT_INLINE static auto class_of(auto& o, auto object) {
        return o.template load_constant<metadata_id>(o.to_address(object));
    }
    JVMKIT_INLINE auto adopt(auto& o, auto local, auto body, auto type) {
        const auto next_free = o.template load<word>(local);
        const auto taken = o.if_unlikely(
            next_free == word{0}, [&]() JVMKIT_INLINE_LAMBDA { return o.call_leaf(&take_page, o.vm_address(this)); },
            [&]() JVMKIT_INLINE_LAMBDA { return next_free; });
        const auto handle = o.to_address(taken);
        o.template store<word>(local, target_of(o, handle));
        o.template store<word>(handle, o.to_word(body) << (32 - narrow_shift) | o.to_word(type));
        o.template store<word>(body, taken >> narrow_shift);
        return o.to_reference(handle);
    }

    static address resolve(reference object) { return entry_of(object).body(); }
    static reference reference_to(address body) {
        return executing_ops::to_reference(*reinterpret_cast<const narrow_reference*>(body));
    }
    static java_class& type_of(reference object) { return *from_id<java_class>(entry_of(object).type); }
    static reference retarget(reference object, address to) {
        entry_of(object).target = compress(to);
        return object;
    }

    void sweep(auto&& fate_of) {
        log_every_page();
        sweep_young(fate_of);
    }
    void sweep_young(auto&& fate_of) {
        for (const page_number number : std::exchange(young_log_, {}))
            sweep_page(number, fate_of);
    }
    bool may_resolve(reference object) const;

private:
    /// A free entry has no type, and its target is the page's next free entry.
    struct entry {
        metadata_id type;
        std::uint32_t target;

        address body() const { return executing_ops::to_address(word{target} << narrow_shift); }
    };

    struct page {
        entry* first_free = nullptr;
        bool logged = false;
        bool available = false;
    };

    using page_number = std::uint32_t;
    static constexpr word entries_per_page = page_size / sizeof(entry);
    /// A page with fewer free entries is not worth sweeping again for their sake.
    static constexpr word worthwhile_entries = entries_per_page / 8;

    static entry& entry_of(reference object) { return *reinterpret_cast<entry*>(object.bits); }
    static std::uint32_t compress(const void* at) { return reinterpret_cast<word>(at) >> narrow_shift; }
    JVMKIT_INLINE static auto target_of(auto& o, auto handle) {
        return o.to_word(o.template load<std::uint32_t>(handle + offsetof(entry, target))) << narrow_shift;
    }
    std::span<entry> entries_of(page_number number) const {
        return {reinterpret_cast<entry*>(table_.begin) + number * entries_per_page, entries_per_page};
    }

    void sweep_page(page_number number, auto&& fate_of) {
        entry* first_free = nullptr;
        word free_count = 0;
        bool names_young = false;
        const std::span<entry> entries = entries_of(number);
        for (auto each = entries.rbegin(); each != entries.rend(); ++each) {
            const fate found = each->type == 0 ? fate::dead : fate_of(each->body());
            names_young |= found == fate::young;
            if (found == fate::dead) {
                *each = {0, compress(first_free)};
                first_free = &*each;
                ++free_count;
            }
        }
        file_page(number, first_free, free_count, names_young);
    }

    /// Gives the head of a list of free entries.
    static word take_page(java_thread&, address table);
    void add_page();
    void file_page(page_number number, entry* first_free, word free_count, bool names_young);
    void log_every_page();

    region table_;
    std::mutex mutex_;
    std::vector<page> pages_;
    std::vector<page_number> available_;
    std::vector<page_number> young_log_;
};

} // namespace jvmkit
