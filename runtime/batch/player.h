#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "runtime/batch/machine_code.h"
#include "runtime/batch/tally.h"
#include "runtime/game/fault.h"
#include "runtime/game/stream.h"
#include "runtime/interpreter/bytecode.h"
#include "runtime/passes/standing.h"

namespace muster {

/// Each game's own results, for a run of games: a column for every slot of every measure, in order.
struct GameRows {
  uint64_t first_game = 0;
  size_t games = 0;
  /// The distance from one column to the next.
  size_t stride = 0;
  std::vector<int32_t> values;

  std::span<int32_t> from(size_t column, uint64_t game) {
    return std::span(values).subspan((column * stride) + (game - first_game));
  }
  std::span<const int32_t> column(size_t number) const {
    return std::span(values).subspan(number * stride, games);
  }
};

/// Plays games on one thread, in one engine.
class Player {
 public:
  virtual ~Player() = default;

  /// Plays `count` games from `first` on, and adds them to the tally of each measure, and to
  /// the rows if there are any. It stops at the lowest game that faults, which leaves both
  /// incomplete.
  virtual std::optional<Fault> play(GameId first, uint64_t count, std::vector<Tally>& tallies,
                                    GameRows* rows) = 0;
};

/// The games of an `ir::OpenProgram` need a start, which has to outlive the player.
std::unique_ptr<Player> make_interpreter_player(const Bytecode& bytecode, const ir::Start* start);
std::unique_ptr<Player> make_lane_player(const Bytecode& bytecode, const jit::MachineCode& code,
                                         const ir::Start* start);

}  // namespace muster
