// Arithmetic that takes bytes where the ranges allow, and words where they do not.
#pragma once

#include <optional>

#include "runtime/ir/instruction.h"
#include "runtime/jit/lanes.h"

namespace muster::jit {

/// A value in the form that it was made in: a mask, words, or bytes with a bias. One that all lanes
/// share is never a byte. The range holds only in the lanes that are switched on.
struct Number {
  Lanes lanes;
  ir::Range range;
  int32_t bias = 0;
};

/// Bytes with this bias, or else words.
using Form = std::optional<int32_t>;

class Numbers {
 public:
  explicit Numbers(LaneBuilder& lanes) : l_(lanes) {}

  Number constant(int32_t value) { return {l_.constant(value), ir::Range::exactly(value)}; }
  Lanes words(const Number& number);
  Lanes in_form(const Number& number, Form form);
  Lanes truth(const Number& number) { return l_.as_mask(number.lanes); }

  /// An operation from `Add` to `Maximum`, with the range of its result.
  Number combine(ir::Op op, const Number& a, const Number& b, ir::Range range);
  Lanes compare(llvm::CmpInst::Predicate predicate, const Number& a, const Number& b);
  Lanes equals(const Number& a, const Number& b) { return compare(llvm::CmpInst::ICMP_EQ, a, b); }
  Number select(const Lanes& mask, const Number& a, const Number& b);

  /// A variable for any value of the range, which is read and written with the next two.
  Number cell(int32_t initial, ir::Range range, bool varies);
  Number read(const Number& cell) { return {l_.read(cell.lanes), cell.range, cell.bias}; }
  void write(const Number& cell, const Number& value);

 private:
  /// The form in which both can be compared with the least converting.
  Form common_form(const Number& a, const Number& b) const;
  Lanes saturating_product(const Lanes& a, const Lanes& b);
  Lanes quotient(const Number& dividend, const Number& divisor);

  LaneBuilder& l_;
};

}  // namespace muster::jit
