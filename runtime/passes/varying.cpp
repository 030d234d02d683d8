#include "runtime/passes/varying.h"

#include <algorithm>

namespace muster::ir {

std::vector<bool> find_varying(const Function& function, const std::set<int32_t>& at_once) {
  std::vector<bool> varying(function.code.size());
  const auto operands_vary = [&](const Instruction& instruction) {
    return std::ranges::any_of(instruction.operands,
                               [&](Value operand) { return varying[operand.index]; });
  };
  // A local can be read before the write that makes it vary, so go round until nothing changes.
  for (bool changed = true; changed;) {
    changed = false;
    // For each open block, the innermost one around it on which lanes differ.
    std::vector<int32_t> divergence{-1};
    for (int32_t at = 0; at < function.size(); ++at) {
      const Instruction& instruction = function.code[at];
      const Op op = instruction.op;
      if (opens_block(op)) {
        varying[instruction.end] = operands_vary(instruction) || at_once.contains(at);
        divergence.push_back(varying[instruction.end] ? at : divergence.back());
      } else if (op == Op::End) {
        divergence.pop_back();
      } else if (op == Op::Set || op == Op::Fold) {
        const int32_t local = instruction.operands[0].index;
        if (!varying[local] && (operands_vary(instruction) || divergence.back() > local)) {
          varying[local] = changed = true;
        }
      } else if (op != Op::Local) {
        varying[at] =
            op == Op::Load || op == Op::Parameter || is_chance(op) || operands_vary(instruction);
      }
    }
  }
  return varying;
}

}  // namespace muster::ir
