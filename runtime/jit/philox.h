#pragma once

#include <array>

#include "runtime/jit/lanes.h"

namespace muster::jit {

/// Philox4x32-10 for a vector of counters whose first halves count up from the 64-bit `first`.
/// Each word of the result is the low half of a 64-bit element, which is how vectors multiply.
std::array<llvm::Value*, 4> write_philox(llvm::IRBuilder<>& ir, int32_t counters, llvm::Value* seed,
                                         llvm::Value* first, llvm::Value* purpose,
                                         llvm::Value* use);

}  // namespace muster::jit
