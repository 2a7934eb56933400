#pragma once

// Errors, of which only a full buffer can happen, are read afterwards; and `and_`, `or_` are spelt so.
#define XBYAK_NO_EXCEPTION
#define XBYAK_NO_OP_NAMES
#include <xbyak/xbyak.h>
