// A fence costs no instruction, and keeps LLVM from seeing where a vector came from.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace muster::jit {

llvm::Value* fenced(llvm::IRBuilder<>& ir, llvm::Value* vector);

/// A mask from a vector whose lanes are each all ones or all zeros.
llvm::Value* fenced_mask(llvm::IRBuilder<>& ir, llvm::Value* whole_lanes);
/// The vector that such a mask was made from. It is null for any other.
llvm::Value* whole_lanes_of(llvm::Value* mask);

}  // namespace muster::jit
