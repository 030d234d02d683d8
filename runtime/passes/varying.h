#pragma once

#include <vector>

#include "runtime/ir/instruction.h"

namespace muster::ir {

/// For each value, whether it can differ between games that run side by side. The others, such as
/// the counter of a loop, are computed once for all lanes. For the `End` of a block, it is
/// whether lanes can differ on running the block.
std::vector<bool> find_varying(const Function& function);

}  // namespace muster::ir
