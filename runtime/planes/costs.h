// Estimates of the instructions that a group of games takes, which is one vector of bytes or four
// of words. They were fitted to the times of random rosters and of the benchmark's workloads.
#pragma once

#include <optional>
#include <span>

#include "runtime/planes/packing.h"
#include "runtime/planes/sliced_loop.h"

namespace muster::planes {

double cost_of_sliced(const ir::Program& program, const SlicedLoop& loop, const Words& words);

/// Apart from the block that it opens. There is a packing, or none, for each variable.
double cost_of_instruction(const ir::Function& function, int32_t at,
                           std::span<const std::optional<Packing>> packings);

/// Of giving each slot a row again, to be counted.
double cost_of_unpacking(const Packing& packing);

}  // namespace muster::planes
