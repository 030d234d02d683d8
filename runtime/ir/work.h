// How long a function can take, which its structure bounds.
#pragma once

#include <vector>

#include "runtime/ir/program.h"

namespace muster::ir {

/// The most times that the block is run, each time that it is reached.
int64_t most_turns(const Program& program, const Function& function, const Instruction& opener);

/// For each instruction, the most times that one call can run it.
std::vector<double> most_runs(const Program& program, const Function& function);

/// The steps of work in one run of an instruction.
double steps_in(const Program& program, const Instruction& instruction);

}  // namespace muster::ir
