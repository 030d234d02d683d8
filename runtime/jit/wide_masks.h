#pragma once

#include <llvm/IR/Function.h>

#include "runtime/jit/lanes.h"

namespace muster::jit {

/// For a processor with no mask registers, makes each lane of a mask a whole byte or word of ones.
/// Left to itself, LLVM packs a mask that outlives its block, and unpacks it for each use.
void widen_masks(llvm::Function& function, const Target& target);

}  // namespace muster::jit
