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
  std::vector<int32_t> find(ir::Value value);
  std::vector<int32_t> combinations(ir::Value value);
  bool is_never_none_at(ir::Value operand, ir::Value use) const;

  const ir::Program* program_;
  const ir::Function* function_;
  std::map<ir::Value, std::vector<int32_t>> known_;
  size_t values_held_ = 0;
};

}  // namespace muster::solver
