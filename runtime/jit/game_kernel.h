#pragma once

#include "runtime/jit/frame_layout.h"
#include "runtime/jit/lanes.h"

namespace muster::jit {

/// What a kernel does with a random word that a roll or a draw has to turn down. Setting the game
/// aside needs no branch, and is the quicker where that is rare enough.
enum class Rejections : uint8_t { SetAside, DrawAgain };
Rejections choose_rejections(const ir::Program& program);

/// A `Kernel`, for one function of the sequence of play.
void write_game_kernel(LaneBuilder& lanes, const std::string& name, const ir::Program& program,
                       const FrameLayout& layout, const ir::Function& function,
                       Rejections rejections);

}  // namespace muster::jit
