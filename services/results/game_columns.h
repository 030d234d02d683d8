#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/batch/player.h"

namespace muster {

/// One of the values that a game leaves in its measures.
struct GameColumn {
  int32_t measure = 0;
  /// Its place in the measure's variable.
  int32_t slot = 0;
  std::optional<std::string> subject;
  /// Only for a measure that is taken each turn.
  int32_t turn = 0;
  /// Such as "arrival of Guards". No two columns have the same.
  std::string title;
};

/// In the order of `GameRows`, without the program's `given`.
std::vector<GameColumn> game_columns(const ir::Program& program);

/// The places of the games that meet the program's `given`.
std::vector<size_t> games_that_count(const ir::Program& program, const GameRows& rows);

}  // namespace muster
