#pragma once

#include <vector>

#include "runtime/ir/program.h"

namespace muster::ir {

/// All that a batch can run: `Program::sequence`, and then the entries that an `OpenProgram` has.
inline std::vector<const Function*> batch_functions(const Program& program) {
  std::vector<const Function*> functions = program.sequence();
  for (const Entry& entry : program.entries) functions.push_back(&entry.function);
  return functions;
}

}  // namespace muster::ir
