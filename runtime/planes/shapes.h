// Rules are often alike but for their tables and who they are for. Such loops can share their code.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/planes/packing.h"
#include "runtime/planes/sliced_loop.h"

namespace muster::planes {

/// Equal for loops that differ only in their `figures_of`. There is none for a loop that uses
/// anything but its entities' fields and its dice.
std::optional<std::vector<int32_t>> shape_of(const ir::Function& function, const SlicedLoop& loop,
                                             const Words& words);

/// A gate's figure for each word of entities. A group's is its set, and a test of a throw has
/// the first random word that passes it.
std::vector<int32_t> figures_of(const ir::Program& program, const ir::Function& function,
                                const SlicedLoop& loop, const Words& words, Gate::Id gate);

}  // namespace muster::planes
