#pragma once

#include <vector>

#include "runtime/ir/instruction.h"

namespace muster::jit {

/// An index as the sum of what all lanes share and what is each lane's own. Either can be missing.
struct IndexParts {
  ir::Value shared;
  ir::Value own;
};
IndexParts split_index(const ir::Function& function, const std::vector<bool>& varying,
                       ir::Value index);

}  // namespace muster::jit
