#include "runtime/jit/numbers.h"

#include "runtime/batch/frame.h"

namespace muster::jit {

using ir::Op;
using llvm::CmpInst;
using llvm::Instruction;

Lanes Numbers::words(const Number& number) {
  Lanes widened = l_.as_number(number.lanes);
  if (bits_in(number.lanes) != 8) return widened;
  Lanes values = l_.binary(Instruction::Add, widened, l_.constant(number.bias));
  if (!number.range.may_be_none()) return values;
  return l_.select(l_.compare(CmpInst::ICMP_EQ, widened, l_.constant(kNoneByte)),
                   l_.constant(ir::kNone), values);
}

Lanes Numbers::in_form(const Number& number, Form form) {
  if (!form) return words(number);
  Lanes parts = number.lanes;
  if (bits_in(parts) == 32 || number.bias != *form) {
    parts = words(number);
    if (number.range.may_be_none()) parts = l_.maximum(parts, l_.constant(*form + kNoneByte));
    parts = l_.binary(Instruction::Sub, parts, l_.constant(*form));
  }
  return l_.as_bytes(parts);
}

Form Numbers::common_form(const Number& a, const Number& b) const {
  if (!l_.target().uses_bytes) return std::nullopt;
  const ir::Range both = a.range.joined(b.range);
  for (const Number* each : {&a, &b}) {
    if (!is_uniform(each->lanes) && bits_in(each->lanes) < 32 && fits_bytes(both, each->bias))
      return each->bias;
  }
  return std::nullopt;
}

Number Numbers::combine(Op op, const Number& a, const Number& b, ir::Range range) {
  if (op == Op::Divide) return {quotient(a, b), range};
  Form form = common_form(a, b);
  const bool chooses = op == Op::Minimum || op == Op::Maximum;
  if (!chooses && (form != 0 || !fits_bytes(range, 0))) form.reset();
  const Lanes x = in_form(a, form);
  const Lanes y = in_form(b, form);
  const int32_t most = ir::saturate(INT64_MAX);
  Lanes result;
  if (chooses) {
    result = op == Op::Minimum ? l_.minimum(x, y) : l_.maximum(x, y);
  } else if (op != Op::Multiply) {
    result = l_.binary(op == Op::Add ? Instruction::Add : Instruction::Sub, x,
                       is_uniform(x) ? y : l_.hide_one(y));
  } else if (range.low > -most && range.high < most) {
    result = l_.binary(Instruction::Mul, x, y);
  } else {
    result = saturating_product(x, y);
  }
  return {result, range, form.value_or(0)};
}

Lanes Numbers::saturating_product(const Lanes& a, const Lanes& b) {
  auto& ir = l_.ir();
  const int32_t most = ir::saturate(INT64_MAX);
  return l_.zip(a, b, [&](llvm::Value* x, llvm::Value* y) {
    llvm::Type* wide = x->getType()->getWithNewBitWidth(64);
    llvm::Value* product = ir.CreateMul(ir.CreateSExt(x, wide), ir.CreateSExt(y, wide));
    product = ir.CreateBinaryIntrinsic(llvm::Intrinsic::smin, product,
                                       llvm::ConstantInt::getSigned(wide, most));
    product = ir.CreateBinaryIntrinsic(llvm::Intrinsic::smax, product,
                                       llvm::ConstantInt::getSigned(wide, -most));
    return ir.CreateTrunc(product, x->getType());
  });
}

Lanes Numbers::quotient(const Number& dividend, const Number& divisor) {
  // A lane that is switched off can hold anything, and must not divide by zero.
  const Lanes below = l_.maximum(words(divisor), l_.constant(1));
  const Lanes above = words(dividend);
  auto& ir = l_.ir();
  Lanes truncated = l_.zip(above, below, [&](llvm::Value* a, llvm::Value* b) {
    if (divisor.range.is_single() || !a->getType()->isVectorTy()) return ir.CreateSDiv(a, b);
    // Doubles divide 32-bit numbers exactly, and unlike integers they do it in vectors.
    llvm::Type* real = a->getType()->getWithNewType(ir.getDoubleTy());
    return ir.CreateFPToSI(ir.CreateFDiv(ir.CreateSIToFP(a, real), ir.CreateSIToFP(b, real)),
                           a->getType());
  });
  if (dividend.range.low >= 0) return truncated;
  const Lanes too_high =
      l_.compare(CmpInst::ICMP_SGT, l_.binary(Instruction::Mul, truncated, below), above);
  return l_.binary(Instruction::Sub, truncated, l_.as_number(too_high));
}

Lanes Numbers::compare(CmpInst::Predicate predicate, const Number& a, const Number& b) {
  const Form form = common_form(a, b);
  return l_.compare(predicate, in_form(a, form), in_form(b, form));
}

Number Numbers::select(const Lanes& mask, const Number& a, const Number& b) {
  const ir::Range range = a.range.joined(b.range);
  Form form = common_form(a, b);
  if (l_.target().uses_bytes && !is_uniform(mask) && is_uniform(a.lanes) && is_uniform(b.lanes))
    form = bias_for(range);
  return {l_.select(mask, in_form(a, form), in_form(b, form)), range, form.value_or(0)};
}

Number Numbers::cell(int32_t initial, ir::Range range, bool varies) {
  const Form form = varies && l_.target().uses_bytes ? bias_for(range) : std::nullopt;
  const Lanes first = in_form(constant(initial), form);
  return {l_.cell(varies ? l_.spread(first) : first), range, form.value_or(0)};
}

void Numbers::write(const Number& cell, const Number& value) {
  const bool has_bytes =
      llvm::cast<llvm::AllocaInst>(cell.lanes.front())->getAllocatedType()->isIntOrIntVectorTy(8);
  l_.write(cell.lanes, in_form(value, has_bytes ? Form(cell.bias) : std::nullopt));
}

}  // namespace muster::jit
