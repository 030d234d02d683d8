#include "runtime/jit/avx2_masks.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>

namespace muster::jit {
namespace {

constexpr int kWords = 8;
constexpr int kBytes = 32;

llvm::Value* widened(llvm::IRBuilder<>& ir, llvm::Value* lanes, unsigned bits) {
  return ir.CreateSExt(lanes, lanes->getType()->getWithNewBitWidth(bits));
}

/// Costs no instruction, and keeps LLVM from working back to single bits.
llvm::Value* fenced(llvm::IRBuilder<>& ir, llvm::Value* vector) {
  llvm::Type* reals = llvm::FixedVectorType::get(ir.getFloatTy(), kWords);
  return ir.CreateBitCast(ir.CreateArithmeticFence(ir.CreateBitCast(vector, reals), reals),
                          vector->getType());
}

}  // namespace

Lanes split_avx2_mask(llvm::IRBuilder<>& ir, llvm::Value* mask) {
  llvm::Value* bytes = fenced(ir, widened(ir, mask, 8));
  Lanes parts;
  for (int first = 0; first < kBytes; first += kWords) {
    llvm::Value* part = ir.CreateShuffleVector(bytes, llvm::createSequentialMask(first, kWords, 0));
    parts.push_back(ir.CreateIsNeg(fenced(ir, widened(ir, part, 32))));
  }
  return parts;
}

llvm::Value* join_avx2_mask(llvm::IRBuilder<>& ir, const Lanes& parts) {
  const auto pair_from = [&](size_t first) {
    return ir.CreateIntrinsic(llvm::Intrinsic::x86_avx2_packssdw, {},
                              {widened(ir, parts[first], 32), widened(ir, parts[first + 1], 32)});
  };
  llvm::Value* bytes =
      ir.CreateIntrinsic(llvm::Intrinsic::x86_avx2_packsswb, {}, {pair_from(0), pair_from(2)});
  // Packing keeps to each half of a vector, which leaves the fours of bytes out of order.
  llvm::Value* fours = ir.CreateBitCast(bytes, llvm::FixedVectorType::get(ir.getInt32Ty(), kWords));
  fours = ir.CreateShuffleVector(fours, llvm::createInterleaveMask(kWords / 2, 2));
  return ir.CreateIsNeg(ir.CreateBitCast(fours, bytes->getType()));
}

}  // namespace muster::jit
