// When it pays to test whether any lane wants a block, and not just to run it under its mask.
#pragma once

#include <vector>

#include "runtime/ir/instruction.h"

namespace muster::jit {

bool is_worth_skipping(const ir::Function& function, const std::vector<bool>& varying,
                       int32_t opener, size_t frame_bytes);

}  // namespace muster::jit
