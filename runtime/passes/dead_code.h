#pragma once

#include "runtime/ir/instruction.h"

namespace muster::ir {

/// For each instruction, what it needs besides its operands: its block, its `End`, a local's
/// writes.
std::vector<std::vector<int32_t>> hidden_needs(const Function& function);

/// Removes the instructions and blocks on which no store, draw, check, message or result depends.
void remove_dead_code(Function& function);

}  // namespace muster::ir
