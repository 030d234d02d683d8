#pragma once

#include <map>
#include <vector>

#include "runtime/ir/program.h"

namespace muster::solver {

/// The values that an index can have, which are often far fewer than its range allows.
class IndexValues {
 public:
  IndexValues(const ir::Program& program, const ir::Function& function)
      : program_(&program), function_(&function) {}

  /// In ascending order. Throws `TooManyStates`.
  const std::vector<int32_t>& of(ir::Value value);

 private:
  /// The work on one value, which waits while those that it depends on are worked out. A chain of
  /// those can be too long to recurse along.
  struct Search {
    ir::Value value;
    /// Nothing, where the range is all that is known.
    std::vector<int32_t> found;
    /// For a local or a pick, the next instruction that might write to it.
    int32_t next_writer = 0;
  };

  Search start(ir::Value value);
  void finish(Search& search);
  /// Each gives a value that it needs first, or no value once it has ended.
  ir::Value go_on(Search& search) const;
  ir::Value combine_operands(Search& search) const;
  bool is_never_none_at(ir::Value operand, ir::Value use) const;

  const ir::Program* program_;
  const ir::Function* function_;
  std::map<ir::Value, std::vector<int32_t>> known_;
  size_t values_held_ = 0;
};

}  // namespace muster::solver
