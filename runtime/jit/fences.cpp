#include "runtime/jit/fences.h"

#include <llvm/IR/PatternMatch.h>

namespace muster::jit {
namespace {

/// Only reals can be fenced. Masks are the ones that go as doubles.
llvm::Value* fenced_as(llvm::IRBuilder<>& ir, llvm::Value* vector, llvm::Type* real) {
  llvm::Type* type = vector->getType();
  llvm::Type* reals = llvm::FixedVectorType::get(
      real, type->getPrimitiveSizeInBits() / real->getScalarSizeInBits());
  return ir.CreateBitCast(ir.CreateArithmeticFence(ir.CreateBitCast(vector, reals), reals), type);
}

}  // namespace

llvm::Value* fenced(llvm::IRBuilder<>& ir, llvm::Value* vector) {
  return fenced_as(ir, vector, ir.getFloatTy());
}

llvm::Value* fenced_mask(llvm::IRBuilder<>& ir, llvm::Value* whole_lanes) {
  return ir.CreateIsNeg(fenced_as(ir, whole_lanes, ir.getDoubleTy()));
}

llvm::Value* whole_lanes_of(llvm::Value* mask) {
  namespace pattern = llvm::PatternMatch;
  const auto* test = llvm::dyn_cast<llvm::ICmpInst>(mask);
  const bool is_fenced =
      test != nullptr && test->getPredicate() == llvm::CmpInst::ICMP_SLT &&
      pattern::match(test->getOperand(1), pattern::m_Zero()) &&
      pattern::match(
          test->getOperand(0),
          pattern::m_BitCast(pattern::m_Intrinsic<llvm::Intrinsic::arithmetic_fence>())) &&
      llvm::cast<llvm::CastInst>(test->getOperand(0))->getSrcTy()->getScalarType()->isDoubleTy();
  return is_fenced ? test->getOperand(0) : nullptr;
}

}  // namespace muster::jit
