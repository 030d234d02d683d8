#pragma once

#include "runtime/solver/effort.h"
#include "runtime/solver/machine.h"

namespace muster::solver {

/// Makes one type of the cards that a question cannot tell apart, and then unrolls its loops
/// through the types. Its program has been through `take_by_counts`. Throws `TooManyStates`.
void merge_cards(const ir::Program& program, Question& question, Effort& effort);

}  // namespace muster::solver
