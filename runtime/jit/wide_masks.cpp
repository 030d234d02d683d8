#include "runtime/jit/wide_masks.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <utility>
#include <vector>

#include "runtime/jit/fences.h"

namespace muster::jit {
namespace {

bool is_mask(const llvm::Value* value) {
  return value->getType()->isVectorTy() && value->getType()->isIntOrIntVectorTy(1);
}

class MaskWidener {
 public:
  MaskWidener(llvm::LLVMContext& context, const Target& target)
      : ir_(context), width_(target.width) {}

  /// What it leaves of the old masks is dead.
  void run(llvm::Function& function) {
    llvm::EliminateUnreachableBlocks(function);
    std::vector<llvm::Instruction*> instructions;
    for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&function)) {
      for (llvm::Instruction& instruction : *block) instructions.push_back(&instruction);
    }
    for (llvm::Instruction* instruction : instructions) rewrite(*instruction);
    for (llvm::Instruction* instruction : instructions) {
      const auto* phi = llvm::dyn_cast<llvm::PHINode>(instruction);
      if (phi == nullptr || !is_mask(phi)) continue;
      for (unsigned at = 0; at < phi->getNumIncomingValues(); ++at) {
        llvm::cast<llvm::PHINode>(wide_[phi])
            ->addIncoming(wide(phi->getIncomingValue(at)), phi->getIncomingBlock(at));
      }
    }
  }

 private:
  llvm::Type* wide_type(const llvm::Value* mask) const {
    const auto* type = llvm::cast<llvm::FixedVectorType>(mask->getType());
    return type->getWithNewBitWidth(std::cmp_equal(type->getNumElements(), width_) ? 32 : 8);
  }

  llvm::Value* wide(llvm::Value* mask) {
    return llvm::isa<llvm::Constant>(mask) ? ir_.CreateSExt(mask, wide_type(mask)) : wide_[mask];
  }

  void rewrite(llvm::Instruction& instruction) {
    ir_.SetInsertPoint(&instruction);
    if (llvm::Value* logic = is_mask(&instruction) ? as_wide_logic(instruction) : nullptr) {
      wide_[&instruction] = logic;
      return;
    }
    if (llvm::Value* number = as_arithmetic(instruction)) {
      instruction.replaceAllUsesWith(number);
      return;
    }
    for (llvm::Use& operand : instruction.operands()) {
      if (is_mask(operand)) operand = ir_.CreateIsNeg(wide(operand));
    }
    if (!is_mask(&instruction)) return;

    ir_.SetInsertPoint(instruction.getNextNode());
    wide_[&instruction] = ir_.CreateSExt(&instruction, wide_type(&instruction));
  }

  llvm::Value* as_wide_logic(llvm::Instruction& mask) {
    const auto operand = [&](unsigned at) { return wide(mask.getOperand(at)); };
    if (llvm::Value* whole = whole_lanes_of(&mask)) return whole;
    if (llvm::isa<llvm::PHINode>(mask))
      return ir_.CreatePHI(wide_type(&mask), mask.getNumOperands());
    if (mask.isBitwiseLogicOp()) {
      return ir_.CreateBinOp(llvm::cast<llvm::BinaryOperator>(mask).getOpcode(), operand(0),
                             operand(1));
    }
    if (!llvm::isa<llvm::SelectInst>(mask)) return nullptr;
    if (!is_mask(mask.getOperand(0)))
      return ir_.CreateSelect(mask.getOperand(0), operand(1), operand(2));
    if (llvm::PatternMatch::match(mask.getOperand(1), llvm::PatternMatch::m_AllOnes()))
      return ir_.CreateOr(operand(0), operand(2));
    return ir_.CreateOr(ir_.CreateAnd(operand(0), operand(1)),
                        ir_.CreateAnd(ir_.CreateNot(operand(0)), operand(2)));
  }

  /// For a use of a mask that needs no blend.
  llvm::Value* as_arithmetic(llvm::Instruction& use) {
    if (use.getNumOperands() == 0 || !is_mask(use.getOperand(0)) ||
        use.getType() != wide_type(use.getOperand(0)))
      return nullptr;
    llvm::Value* mask = wide(use.getOperand(0));
    if (llvm::isa<llvm::SExtInst>(use)) return mask;
    if (llvm::isa<llvm::ZExtInst>(use)) return ir_.CreateNeg(mask);
    if (!llvm::isa<llvm::SelectInst>(use)) return nullptr;
    const auto is_zero = [&](unsigned at) {
      return llvm::PatternMatch::match(use.getOperand(at), llvm::PatternMatch::m_Zero());
    };
    if (is_zero(2)) return ir_.CreateAnd(mask, use.getOperand(1));
    return is_zero(1) ? ir_.CreateAnd(ir_.CreateNot(mask), use.getOperand(2)) : nullptr;
  }

  llvm::IRBuilder<> ir_;
  int32_t width_;
  llvm::DenseMap<const llvm::Value*, llvm::Value*> wide_;
};

}  // namespace

void widen_masks(llvm::Function& function, const Target& target) {
  MaskWidener(function.getContext(), target).run(function);
}

}  // namespace muster::jit
