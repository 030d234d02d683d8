// Regrouping a mask on AVX2, between one vector of bytes and four of words. With no mask registers
// to do it in, LLVM's own way takes about three times as many instructions.
#pragma once

#include "runtime/jit/lanes.h"

namespace muster::jit {

Lanes split_avx2_mask(llvm::IRBuilder<>& ir, llvm::Value* mask);
llvm::Value* join_avx2_mask(llvm::IRBuilder<>& ir, const Lanes& parts);

}  // namespace muster::jit
