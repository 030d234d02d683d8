// Going between words and bytes with AVX2 or AVX-512, which LLVM's portable IR does a long way
// round.
#pragma once

#include "runtime/jit/lanes.h"

namespace muster::jit {

/// Takes two or four vectors. A word that does not fit a signed byte gives the nearest that does.
llvm::Value* pack_into_bytes(llvm::IRBuilder<>& ir, const Lanes& words);

/// These two are for AVX2.
Lanes split_mask(llvm::IRBuilder<>& ir, llvm::Value* mask, size_t vectors);
llvm::Value* join_mask(llvm::IRBuilder<>& ir, const Lanes& parts);

/// For 16, 32 or 64 bytes, each of which is under 8.
llvm::Value* byte_powers_of_two(llvm::IRBuilder<>& ir, llvm::Value* exponents);

}  // namespace muster::jit
