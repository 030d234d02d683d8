// Which values a group has to work out, and how long it has to keep them.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "runtime/ir/program.h"

namespace muster::lockstep {

/// What an `If` can test for itself, without the instructions that lead to its condition.
struct Test {
  Test(const ir::Function& function, ir::Value condition);

  bool is_less = false;
  bool is_negated = false;
  ir::Value a;
  /// With none, it is 0.
  ir::Value b;
};

/// The dice's `Total` that a `Band` reads, if it does. Its table can then go by the throw.
const ir::Instruction* total_under(const ir::Program& program, const ir::Function& function,
                                   const ir::Instruction& band);

class Liveness {
 public:
  Liveness(const ir::Program& program, const ir::Function& function,
           const std::vector<bool>& varying);

  bool is_needed(int32_t at) const { return last_read_[at] >= at; }
  /// After this instruction, the value's row can be used again.
  int32_t last_read(int32_t at) const { return last_read_[at]; }
  /// Whether a `Load` or a `Get` has to be copied, since what it read can change while it is
  /// needed.
  bool outlives_its_source(int32_t at) const;

 private:
  void note_read(ir::Value value, int32_t at);

  const ir::Function* function_;
  /// For each instruction, the innermost loop around it, or -1.
  std::vector<int32_t> loop_around_;
  std::vector<int32_t> last_read_;
  /// The places of the writes to each variable, and to each local.
  std::map<int32_t, std::vector<int32_t>> stores_;
  std::map<int32_t, std::vector<int32_t>> sets_;
};

}  // namespace muster::lockstep
