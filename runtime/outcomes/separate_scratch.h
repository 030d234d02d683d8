#pragma once

#include "runtime/ir/program.h"

namespace muster::outcomes {

/// One rule runs for each side with the same scratch, which would seem to tie the sides together.
/// This gives each function scratch of its own, and likewise each turn of a short loop that picks
/// among what its entity owns. It takes a program with no audience, and the odds are as they were.
void separate_scratch(ir::Program& program);

}  // namespace muster::outcomes
