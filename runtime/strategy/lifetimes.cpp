#include "runtime/strategy/lifetimes.h"

#include <algorithm>

namespace muster::strategy {

using ir::Op;

Lifetimes::Lifetimes(const ir::Function& function)
    : function_(&function), starts_(function.code.size()), ends_(function.code.size()) {
  int32_t loop = -1;
  for (int32_t at = 0; at < function.size(); ++at) {
    const ir::Instruction& instruction = function.code[at];
    if (loop >= 0 && function.code[loop].end == at) loop = loops_[loop];
    loops_.push_back(loop);
    starts_[at] = instruction.op == Op::Local ? function.size() : at;
    if (instruction.op == Op::Each || instruction.op == Op::Repeat) loop = at;
    if (instruction.op == Op::Say) continue;
    for (const ir::Value& operand : instruction.operands) {
      // What a loop uses from outside it is needed until its last time round.
      int32_t from = at;
      int32_t to = at;
      for (int32_t outer = loop; outer > operand.index; outer = loops_[outer]) {
        from = outer;
        to = function.code[outer].end;
      }
      const bool is_written =
          ir::sets_local(instruction.op) && &operand == instruction.operands.data();
      if (is_written) {
        starts_[operand.index] = std::min(starts_[operand.index], from);
      } else {
        ends_[operand.index] = std::max(ends_[operand.index], to);
      }
    }
  }
}

std::vector<int32_t> Lifetimes::loops_around(int32_t at) const {
  std::vector<int32_t> loops;
  for (int32_t loop = loops_[at]; loop >= 0; loop = loops_[loop]) loops.push_back(loop);
  return loops;
}

bool Lifetimes::is_at_hand(ir::Value value, int32_t at) const {
  const auto is_kept = [&](ir::Value each) {
    const Op op = (*function_)[each].op;
    return at < ends_[each.index] || op == Op::Constant || op == Op::Turn || ir::opens_block(op);
  };
  const ir::Instruction& instruction = (*function_)[value];
  const bool only_reads =
      ir::is_pure(instruction.op) || instruction.op == Op::Get || instruction.op == Op::Load;
  return is_kept(value) || (only_reads && std::ranges::all_of(instruction.operands, is_kept));
}

std::vector<int32_t> Lifetimes::held_across(int32_t at) const {
  std::vector<int32_t> held;
  for (int32_t value = 0; value < at; ++value) {
    const Op op = function_->code[value].op;
    if (starts_[value] < at && at < ends_[value] && op != Op::Constant && op != Op::Turn &&
        !ir::opens_block(op)) {
      held.push_back(value);
    }
  }
  return held;
}

}  // namespace muster::strategy
