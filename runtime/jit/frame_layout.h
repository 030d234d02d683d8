#pragma once

#include <vector>

#include "runtime/batch/frame.h"
#include "runtime/ir/program.h"
#include "runtime/planes/plan.h"

namespace muster::jit {

/// Gives each variable its rows. Bytes take a quarter of the room and of the instructions, but
/// cannot be gathered or scattered.  Planes need bytes too.
struct FrameLayout {
  FrameLayout(const ir::Program& program, bool uses_bytes, planes::Use use = planes::Use::Never);

  int32_t first_byte_row() const {
    return 4 * (row::kSlots + static_cast<int32_t>(initial_words.size()));
  }
  size_t bytes_for_each_lane() const { return first_byte_row() + initial_bytes.size(); }

  planes::Plan plan;
  std::vector<Place> places;
  /// As in `MachineCode`.
  std::vector<Place> results;
  /// What each row starts as, from `row::kSlots` and from `first_byte_row` on.
  std::vector<int32_t> initial_words;
  std::vector<int32_t> initial_bytes;
};

}  // namespace muster::jit
