#include "runtime/jit/uniformity.h"

#include <algorithm>

namespace muster::jit {

using ir::Op;

std::vector<bool> find_varying(const ir::Function& function) {
  std::vector<bool> varying(function.code.size());
  const auto operands_vary = [&](const ir::Instruction& instruction) {
    return std::ranges::any_of(instruction.operands,
                               [&](ir::Value operand) { return varying[operand.index]; });
  };
  // A local can be read before the write that makes it vary, so go round until nothing changes.
  for (bool changed = true; changed;) {
    changed = false;
    // For each open block, the innermost one around it on which lanes differ.
    std::vector<int32_t> divergence{-1};
    for (int32_t at = 0; at < function.size(); ++at) {
      const ir::Instruction& instruction = function.code[at];
      const Op op = instruction.op;
      if (ir::opens_block(op)) {
        varying[instruction.end] = operands_vary(instruction);
        divergence.push_back(varying[instruction.end] ? at : divergence.back());
      } else if (op == Op::End) {
        divergence.pop_back();
      } else if (op == Op::Set || op == Op::Fold) {
        const int32_t local = instruction.operands[0].index;
        if (!varying[local] && (operands_vary(instruction) || divergence.back() > local)) {
          varying[local] = changed = true;
        }
      } else if (op != Op::Local) {
        varying[at] = op == Op::Load || op == Op::Parameter || ir::is_chance(op) ||
                      operands_vary(instruction);
      }
    }
  }
  return varying;
}

IndexParts split_index(const ir::Function& function, const std::vector<bool>& varying,
                       ir::Value index) {
  if (!varying[index.index]) return {.shared = index};
  const std::vector<ir::Value>& terms = function[index].operands;
  if (function[index].op == Op::Add && !varying[terms[0].index]) return {terms[0], terms[1]};
  if (function[index].op == Op::Add && !varying[terms[1].index]) return {terms[1], terms[0]};
  return {.own = index};
}

}  // namespace muster::jit
