#pragma once

#include <set>
#include <vector>

#include "runtime/ir/instruction.h"

namespace muster::ir {

/// For each value, whether it can differ between games that run side by side. The others, such as
/// the counter of a loop, are computed once for all lanes. For the `End` of a block, it is
/// whether lanes can differ on running the block, as they are taken to on the loops in `at_once`.
std::vector<bool> find_varying(const Function& function, const std::set<int32_t>& at_once = {});

}  // namespace muster::ir
