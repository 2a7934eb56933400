#pragma once

#include <jit/ir/graph.hpp>

// Each pass has a file of its name, whose head says what it does.

namespace jvmkit {
class heap;
}

namespace jvmkit::jit {

void remove_redundant_phis(graph& ir);
void eliminate_dead_code(graph& ir);
void order_blocks(graph& ir);
void hoist_invariants(graph& ir);
void lower(graph& ir, heap& policies);
void fuse_loads(graph& ir);

} // namespace jvmkit::jit
