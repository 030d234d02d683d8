#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/batch/machine_code.h"

namespace muster {

/// Gives every lane of a frame the same slots, and gives them again for each group of games.
class StartingRows {
 public:
  StartingRows() = default;
  /// Fills the frame. The slots are as in `ir::SlotLayout`.
  StartingRows(const ir::Program& program, const jit::MachineCode& code,
               std::span<const int32_t> slots, jit::Frame& frame);

  /// Puts back only the rows that a game can change.
  void restore(jit::Frame& frame) const;

 private:
  struct Run {
    size_t offset;
    std::vector<int8_t> bytes;
  };

  std::vector<Run> runs_;
};

}  // namespace muster
