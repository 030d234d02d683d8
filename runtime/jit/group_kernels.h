// The code that starts a group of games and counts its results.
#pragma once

#include "runtime/jit/frame_layout.h"
#include "runtime/jit/lanes.h"

namespace muster::jit {

/// Seeds one stream in a frame, for the games from `first` on.
using Seeder = void (*)(int32_t* frame, uint64_t seed, uint64_t first, int32_t stream);
void write_seeder(LaneBuilder& lanes, const std::string& name);

/// A `MachineCode::start`, or with no layout a `MachineCode::seed`.
void write_starter(LaneBuilder& lanes, const std::string& name, const ir::Program& program,
                   const FrameLayout* layout, Seeder seeder);

/// A `MachineCode::ended`, given the place of `Program::over`.
void write_end_reader(LaneBuilder& lanes, const std::string& name, const Place& over);

/// A `MachineCode::unpack`.
void write_unpacker(LaneBuilder& lanes, const std::string& name, const ir::Program& program,
                    const FrameLayout& layout);

/// A `Counter`, for rows of so many bits to a lane.
void write_counter(LaneBuilder& lanes, const std::string& name, unsigned bits);

}  // namespace muster::jit
