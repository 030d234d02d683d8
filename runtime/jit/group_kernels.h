// The code that starts a group of games and counts its results.
#pragma once

#include "runtime/ir/layout.h"
#include "runtime/jit/lanes.h"

namespace muster::jit {

/// A `MachineCode::start`.
void write_starter(LaneBuilder& lanes, const std::string& name, const ir::Program& program,
                   const ir::SlotLayout& layout);

/// A `MachineCode::above_zero`.
void write_sign_reader(LaneBuilder& lanes, const std::string& name);

/// A `MachineCode::count`.
void write_counter(LaneBuilder& lanes, const std::string& name);

}  // namespace muster::jit
