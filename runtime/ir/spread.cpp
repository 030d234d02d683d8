#include "runtime/ir/spread.h"

#include "runtime/ir/evaluate.h"

namespace muster::ir {

std::optional<Spread> combined(const Spread& a, Op op, const Spread& b) {
  constexpr uint64_t kMostPairs = 100'000;
  if (uint64_t{a.size()} * b.size() > kMostPairs) return std::nullopt;
  Spread both;
  for (const auto& [x, chance_of_x] : a) {
    for (const auto& [y, chance_of_y] : b) both[evaluate(op, x, y)] += chance_of_x * chance_of_y;
  }
  return both;
}

std::optional<Spread> spread_of(const Program& program, const Function& function, Value value) {
  const Instruction& instruction = function[value];
  if (instruction.op == Op::Constant) return Spread{{instruction.subject, 1}};
  if (instruction.op == Op::Total) {
    const Dice& dice = program.dice[instruction.subject];
    Spread totals;
    for (const int32_t total : dice.totals()) totals[total] += 1.0 / dice.throws();
    return totals;
  }
  if ((instruction.op != Op::Add && instruction.op != Op::Subtract) ||
      instruction.operands[0] == instruction.operands[1]) {
    return std::nullopt;
  }
  const auto a = spread_of(program, function, instruction.operands[0]);
  const auto b = a ? spread_of(program, function, instruction.operands[1]) : std::nullopt;
  return a && b ? combined(*a, instruction.op, *b) : std::nullopt;
}

}  // namespace muster::ir
