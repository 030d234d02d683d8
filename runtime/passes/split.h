#pragma once

#include <vector>

#include "runtime/ir/instruction.h"

namespace muster::ir {

/// Cuts a step into functions that do the same when they are run in order. Each but the last has at
/// least `length` instructions, and goes on until no block is open and no value has to be passed
/// on.
std::vector<Function> split_step(const Function& step, int32_t length);

}  // namespace muster::ir
