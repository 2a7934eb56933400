// Replaces a phi that can only ever be one value by that value.
//
//     v2 = phi v1, v2     =>     v1
//
// The parser makes a phi for every slot that a loop writes, even where that write is on a path that it prunes.

#include <jit/passes/passes.hpp>

namespace jvmkit::jit {
namespace {

node* sole_input(node& phi) {
    node* sole = nullptr;
    for (node* input : phi.inputs) {
        input = input->resolved();
        if (input != &phi && sole != nullptr && input != sole)
            return nullptr;
        sole = input != &phi ? input : sole;
    }
    return sole;
}

} // namespace

void remove_redundant_phis(graph& ir) {
    std::size_t total = 0;
    for (std::size_t removed = 1; removed != 0; total += removed) {
        removed = 0;
        for (block* joined : ir.blocks)
            removed += std::erase_if(joined->phis, [](node* phi) { return (phi->replacement = sole_input(*phi)); });
    }
    if (total != 0)
        ir.apply_replacements();
}

} // namespace jvmkit::jit
