// The code that starts a group of games and counts its results.
#pragma once

#include "runtime/jit/frame_layout.h"
#include "runtime/jit/lanes.h"

namespace muster::jit {

/// A `MachineCode::start`.
void write_starter(LaneBuilder& lanes, const std::string& name, const ir::Program& program,
                   const FrameLayout& layout);

/// A `MachineCode::ended`, given the place of `Program::over`.
void write_end_reader(LaneBuilder& lanes, const std::string& name, Place over);

/// A `Counter`, for rows of so many bits to a lane.
void write_counter(LaneBuilder& lanes, const std::string& name, unsigned bits);

}  // namespace muster::jit
