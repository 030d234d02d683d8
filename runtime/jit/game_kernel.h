#pragma once

#include "runtime/ir/layout.h"
#include "runtime/jit/lanes.h"

namespace muster::jit {

/// Adds a function of the type `Kernel`, which runs an IR function with one game in each lane.
void write_game_kernel(LaneBuilder& lanes, const std::string& name, const ir::Program& program,
                       const ir::SlotLayout& layout, const ir::Function& function);

}  // namespace muster::jit
