#include "runtime/passes/dead_code.h"

#include <utility>
#include <vector>

namespace muster::ir {
namespace {

std::vector<bool> find_live(const Function& function) {
  const std::vector<std::vector<int32_t>> needs = hidden_needs(function);
  std::vector<int32_t> pending;
  for (int32_t at = 0; at < function.size(); ++at) {
    const Op op = function.code[at].op;
    if (has_effect(op) && !sets_local(op)) pending.push_back(at);
  }

  std::vector<bool> live(function.code.size());
  while (!pending.empty()) {
    const int32_t at = pending.back();
    pending.pop_back();
    if (live[at]) continue;
    live[at] = true;
    pending.insert(pending.end(), needs[at].begin(), needs[at].end());
    for (const Value operand : function.code[at].operands) pending.push_back(operand.index);
  }
  return live;
}

}  // namespace

std::vector<std::vector<int32_t>> hidden_needs(const Function& function) {
  std::vector<std::vector<int32_t>> needs(function.code.size());
  std::vector<int32_t> open;
  for (int32_t at = 0; at < function.size(); ++at) {
    const Instruction& instruction = function.code[at];
    if (instruction.op == Op::End) open.pop_back();
    if (!open.empty()) needs[at].push_back(open.back());
    if (opens_block(instruction.op)) {
      needs[at].push_back(instruction.end);
      open.push_back(at);
    }
    if (sets_local(instruction.op)) {
      needs[instruction.operands[0].index].push_back(at);
    }
  }
  return needs;
}

void remove_dead_code(Function& function) {
  const std::vector<bool> live = find_live(function);
  std::vector<int32_t> new_index(live.size());
  std::vector<Instruction> kept;
  for (size_t at = 0; at < live.size(); ++at) {
    new_index[at] = static_cast<int32_t>(kept.size());
    if (live[at]) kept.push_back(std::move(function.code[at]));
  }
  for (Instruction& instruction : kept) {
    for (Value& operand : instruction.operands) operand.index = new_index[operand.index];
    if (opens_block(instruction.op)) instruction.end = new_index[instruction.end];
  }
  function.code = std::move(kept);
}

}  // namespace muster::ir
