#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "runtime/batch/tally.h"
#include "runtime/game/fault.h"
#include "runtime/game/stream.h"
#include "runtime/interpreter/bytecode.h"
#include "runtime/jit/module.h"

namespace muster {

/// Plays games on one thread, in one engine.
class Player {
 public:
  virtual ~Player() = default;

  /// Plays `count` games from `first` on, and adds them to the tally of each measure. It stops at
  /// the lowest game that faults, which leaves the tallies incomplete.
  virtual std::optional<Fault> play(GameId first, uint64_t count, std::vector<Tally>& tallies) = 0;
};

std::unique_ptr<Player> make_interpreter_player(const Bytecode& bytecode);
std::unique_ptr<Player> make_lane_player(const ir::Program& program, const jit::MachineCode& code);

}  // namespace muster
