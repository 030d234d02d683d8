#pragma once

#include "runtime/ir/instruction.h"

namespace muster::ir {

/// Removes the instructions and blocks on which no store, draw, check, message or result depends.
void remove_dead_code(Function& function);

}  // namespace muster::ir
