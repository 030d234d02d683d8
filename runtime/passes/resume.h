#pragma once

#include <cstdint>
#include <vector>

#include "runtime/ir/program.h"

namespace muster::ir {

/// Where a game stands, between steps.
struct Standing {
  int32_t turn = 0;
  /// The place in `Program::sequence` of what comes next, which is past its end if the game is
  /// over.
  int32_t place = 0;
  /// For each variable, its slots.
  std::vector<std::vector<int32_t>> slots;
  /// For each measure, what it has recorded so far, slot by slot. It can be empty.
  std::vector<std::vector<int32_t>> measured;
};

/// A program whose games all go on from there. Their earlier turns pass with nothing in them, so
/// that every engine can run it as it is.
Program resumed(Program program, const Standing& standing);

/// Makes a measure none for each subject that is marked with 1.
void blank_out(Program& program, Measure& measure, const std::vector<int32_t>& subjects);

}  // namespace muster::ir
