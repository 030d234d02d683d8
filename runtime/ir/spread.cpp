#include "runtime/ir/spread.h"

#include <utility>
#include <vector>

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
  // Definitions can make a sum too long to recurse into, so its parts are listed first.
  std::vector<int32_t> uses_left(value.index + 1);
  uses_left.back() = 1;
  for (int32_t at = value.index; at >= 0; --at) {
    const Instruction& part = function.code[at];
    if (uses_left[at] == 0 || part.op == Op::Constant || part.op == Op::Total) continue;
    if ((part.op != Op::Add && part.op != Op::Subtract) || part.operands[0] == part.operands[1])
      return std::nullopt;
    for (const Value operand : part.operands) ++uses_left[operand.index];
  }

  std::vector<Spread> spreads(uses_left.size());
  for (int32_t at = 0; at <= value.index; ++at) {
    if (uses_left[at] == 0) continue;
    const Instruction& part = function.code[at];
    if (part.op == Op::Constant) {
      spreads[at][part.subject] = 1;
    } else if (part.op == Op::Total) {
      const Dice& dice = program.dice[part.subject];
      for (const int32_t total : dice.totals()) spreads[at][total] += 1.0 / dice.throws();
    } else {
      auto both =
          combined(spreads[part.operands[0].index], part.op, spreads[part.operands[1].index]);
      if (!both) return std::nullopt;
      spreads[at] = std::move(*both);
      for (const Value operand : part.operands) {
        if (--uses_left[operand.index] == 0) spreads[operand.index].clear();
      }
    }
  }
  return std::move(spreads.back());
}

}  // namespace muster::ir
