#pragma once

// Everything needed to compose a VM from the bundled policies and export it.

#include <jvmkit/dispatch/jit_dispatch.hpp>
#include <jvmkit/dispatch/switch_dispatch.hpp>
#include <jvmkit/dispatch/threaded_dispatch.hpp>
#include <jvmkit/gc/generational.hpp>
#include <jvmkit/gc/mark_sweep.hpp>
#include <jvmkit/object/direct_pointers.hpp>
#include <jvmkit/object/handles.hpp>
#include <jvmkit/runtime/exported_vm.hpp>
#include <jvmkit/vm.hpp>
#include <jvmkit/widening_vm.hpp>
