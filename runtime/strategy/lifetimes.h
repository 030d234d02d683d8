#pragma once

#include <vector>

#include "runtime/ir/instruction.h"

namespace muster::strategy {

/// How long a function's values are needed, apart from its messages.
class Lifetimes {
 public:
  explicit Lifetimes(const ir::Function& function);

  /// The openers of the loops around an instruction, from the innermost.
  std::vector<int32_t> loops_around(int32_t at) const;
  /// The values and locals from before an instruction that are still needed after it.
  std::vector<int32_t> held_across(int32_t at) const;
  /// Whether a value can be had at an instruction from what is kept there anyway.
  bool is_at_hand(ir::Value value, int32_t at) const;

 private:
  const ir::Function* function_;
  /// For each instruction, the loop that it is in, or -1.
  std::vector<int32_t> loops_;
  /// Where each value starts to be worth knowing, and where it stops.
  std::vector<int32_t> starts_;
  std::vector<int32_t> ends_;
};

}  // namespace muster::strategy
