// When it pays to test whether any lane wants a block, and not just to run it under its mask.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "runtime/ir/instruction.h"

namespace muster::jit {

/// The last has the instructions that each sliced block takes, by its opener.
bool is_worth_skipping(const ir::Function& function, const std::vector<bool>& varying,
                       int32_t opener, size_t frame_bytes,
                       const std::map<int32_t, int64_t>& sliced_costs);

/// The `If` on a local that is the whole body of a `Repeat`. A lane that fails it once fails it for
/// good, so the loop can end when all have.
std::optional<int32_t> guard_of_loop(const ir::Function& function, int32_t repeat);

}  // namespace muster::jit
