#pragma once

#include <vector>

#include "runtime/ir/instruction.h"

namespace muster::jit {

/// For each value, whether it can differ between games that run side by side. The others, such as
/// the counter of a loop, are computed once for all lanes. For the `End` of a block, it is
/// whether lanes can differ on running the block.
std::vector<bool> find_varying(const ir::Function& function);

/// An index as the sum of what all lanes share and what is each lane's own. Either can be missing.
struct IndexParts {
  ir::Value shared;
  ir::Value own;
};
IndexParts split_index(const ir::Function& function, const std::vector<bool>& varying,
                       ir::Value index);

}  // namespace muster::jit
