// A game's position, as data that other games can go on from.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/ir/program.h"

namespace muster::ir {

/// What one `Roll`, `Draw` or `Choose` has given. It is known by where it stands and not by its
/// order, so that leaving out one side's secret answers does not shift the rest.
struct Answer {
  int32_t instruction = 0;
  /// Of the loops around it, from the outermost.
  std::vector<int32_t> counters;
  int32_t value = 0;
};

/// A function that has begun and not ended. It is played again from its start, with these answers.
struct Unfinished {
  /// With none it is the function at the standing's place. An entry comes just before that.
  int32_t entry = kNoId;
  std::vector<int32_t> arguments;
  std::vector<Answer> answers;
};

/// Where a game stands, in the terms of the program as it was compiled.
struct Standing {
  int32_t turn = 0;
  /// The place in `Program::sequence` of what comes next, which is past its end if the game is
  /// over.
  int32_t place = 0;
  /// For each variable, its slots. They are from before whatever is unfinished.
  std::vector<std::vector<int32_t>> slots;
  /// For each measure, what it has recorded so far, slot by slot. It can be empty.
  std::vector<std::vector<int32_t>> measured;
  /// For each measure and subject, 1 if it is to be left as none.
  std::vector<std::vector<int32_t>> withheld;
  std::optional<Unfinished> unfinished;
};

/// A standing in the terms of an `OpenProgram`. Functions are places among its `batch_functions`.
struct Start {
  int32_t turn = 0;
  /// As in `SlotLayout`.
  std::vector<int32_t> slots;
  /// The functions to run first, even if one of them ends the game.
  std::vector<int32_t> opening;
  bool has_finished = false;
  /// Otherwise play goes on from this step, of that turn or of turn 1. It can be past the last.
  int32_t next_place = 1;
  /// A batch tests a `first turn when` only where it can have become true, and a position can have
  /// it true already. So the judge, if there is one, follows the first run of this place.
  int32_t judged_place = kNoId;
  int32_t judge = kNoId;
};

}  // namespace muster::ir
