#pragma once

// Runs Java inside a C++ program. Link jvmkit::embed and any one VM, such as jvmkit::jvm.

#include <jvmkit/embed/class_ref.hpp>
#include <jvmkit/embed/vm.hpp>
