// What the pure operations compute, on values and on ranges.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "runtime/ir/program.h"

namespace muster::ir {

/// The result of a two-operand operation, from `Add` to `Or`.
constexpr int32_t evaluate(Op op, int32_t a, int32_t b) {
  switch (op) {
    case Op::Add: return saturate(int64_t{a} + b);
    case Op::Subtract: return saturate(int64_t{a} - b);
    case Op::Multiply: return saturate(int64_t{a} * b);
    case Op::Divide: return (a / b) - (a % b < 0 ? 1 : 0);
    case Op::Minimum:
    case Op::And: return std::min(a, b);
    case Op::Maximum:
    case Op::Or: return std::max(a, b);
    case Op::Equal: return a == b ? 1 : 0;
    case Op::Less: return a < b ? 1 : 0;
    default: throw InternalError("not an operation on two numbers");
  }
}

/// The range of a pure instruction that has operands. It is a single value if all of theirs are.
Range range_of(const Program& program, const Instruction& instruction,
               std::span<const Range> operands);

/// The smallest range that holds all of the values, of which there is at least one.
Range range_of(std::span<const int32_t> values);

}  // namespace muster::ir
