#pragma once

#include <array>
#include <cstdint>

#include "runtime/ir/evaluate.h"

namespace muster::ir {

/// The value of a pure instruction that has operands, each of which is within its range.
inline int32_t compute(const Program& program, const Instruction& instruction,
                       std::array<int32_t, 3> operands) {
  const auto [a, b, c] = operands;
  switch (instruction.op) {
    case Op::Not: return 1 - a;
    case Op::Select: return a == 1 ? b : c;
    case Op::Lookup: return program.columns[instruction.subject].values[a];
    case Op::Band: return program.bands[instruction.subject].result(a, b);
    case Op::Total: return program.dice[instruction.subject].totals()[a];
    case Op::Face: return program.dice[instruction.subject].face(a, instruction.detail);
    default: return evaluate(instruction.op, a, b);
  }
}

}  // namespace muster::ir
