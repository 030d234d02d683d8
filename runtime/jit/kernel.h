#pragma once

#include "runtime/ir/layout.h"
#include "runtime/jit/lanes.h"

namespace muster::jit {

/// Fills an LLVM function of the type `Kernel` with the code of an IR function. Each game runs in
/// one lane, and a mask switches off the lanes that a block does not apply to.
void write_kernel(LaneBuilder& lanes, llvm::Function* kernel, const ir::Program& program,
                  const ir::SlotLayout& layout, const ir::Function& function);

}  // namespace muster::jit
