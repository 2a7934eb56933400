#pragma once

#include <jvmkit/concepts/ops.hpp>
#include <jvmkit/model/java_class.hpp>
#include <jvmkit/support/address_space.hpp>

namespace jvmkit {

/// What a collection found out about an object.
enum class fate : std::uint8_t {
    dead,
    young, ///< Alive, and the next minor collection will ask again.
    old,   ///< Alive until a full collection says otherwise.
};

/// A policy's state in each thread.
template <class Policy>
concept has_mutator = std::is_trivially_copyable_v<typename Policy::mutator>;

/// How the heap may store a reference: in 32 bits, or whole.
template <class Stored>
concept reference_format = std::same_as<Stored, narrow_reference> || std::same_as<Stored, reference>;

/// An object model's fast paths, in one of their two forms. No reference is null.
///
/// - `class_of(o, object)` gives the class's `metadata_id`.
/// - `body(o, object)` gives an address that expires at the next safepoint.
/// - `adopt(o, local, body, type)` makes zeroed memory an object: it writes the header, and gives the new reference.
///   `local` is the address of this thread's `Model::mutator`. It neither fails nor reaches a safepoint.
template <class Model, class Ops>
concept object_fast_paths = requires(Model& model, Ops& o, operand<Ops, reference> object, operand<Ops, address> at,
                                     operand<Ops, metadata_id> type) {
    { Model::class_of(o, object) } -> std::same_as<operand<Ops, metadata_id>>;
    { Model::body(o, object) } -> std::same_as<operand<Ops, address>>;
    { model.adopt(o, at, at, type) } -> std::same_as<operand<Ops, reference>>;
};

/// Decides how a Java reference leads to its object's class and body. It owns the identity word of each body, which is
/// never zero. Its references and bodies are 8-byte-aligned addresses below `reach`.
///
/// - `Model(memory, heap_size)` prepares for a heap of at most that many bytes.
/// - `mutator` is its state in each thread. It is reset to `{}` at the start of each pause.
/// - `stored_reference` is what a slot in the heap holds. `narrow_reference` limits `reach` to `narrow_reach`.
/// - `stable_references` promises that a move never changes a reference's bits, so that a collector need not look for
///   the references to what it moves.
///
/// The rest serves collectors, while the world is stopped:
///
/// - `resolve(object)` and `reference_to(body)` are inverses; `type_of(object)` gives the class.
/// - `retarget(object, to)` records that the body is now at `to`, and gives the reference to use from now on. It may be
///   repeated.
/// - `sweep(fate_of)` frees what the model keeps for dead objects. Each collection calls it once, after weak references
///   are processed, with a function from a body to its `fate`. `sweep_young` may skip objects once found `old`.
/// - `may_resolve(object)` tells the heap verifier whether `resolve` is safe on these bits.
///
/// Models: `direct_pointers`, `wide_direct_pointers`, `handles`. Reference: docs/contracts/object-model.md.
template <class Model>
concept object_model = std::constructible_from<Model, address_space&, word> && has_mutator<Model> &&
                       reference_format<typename Model::stored_reference> && object_fast_paths<Model, executing_ops> &&
                       object_fast_paths<Model, emitting_ops> &&
                       requires(Model& model, reference object, address body, fate (&fate_of)(address)) {
                           typename std::integral_constant<word, Model::reach>;
                           typename std::bool_constant<Model::stable_references>;
                           { Model::resolve(object) } -> std::same_as<address>;
                           { Model::reference_to(body) } -> std::same_as<reference>;
                           { Model::type_of(object) } -> std::same_as<java_class&>;
                           { Model::retarget(object, body) } -> std::same_as<reference>;
                           model.sweep(fate_of);
                           model.sweep_young(fate_of);
                           { model.may_resolve(object) } -> std::same_as<bool>;
                       };

} // namespace jvmkit
