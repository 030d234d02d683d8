#include "runtime/lockstep/liveness.h"

#include <algorithm>

#include "runtime/lockstep/tables.h"

namespace muster::lockstep {
namespace {

using ir::Op;

bool is_loop(Op op) { return op == Op::Each || op == Op::Repeat; }

/// Its value can be the very row of an operand.
bool passes_on(Op op) { return op == Op::Get || op == Op::Check || op == Op::Choose; }

}  // namespace

Test::Test(const ir::Function& function, ir::Value condition) : a(condition) {
  for (; function[a].op == Op::Not; a = function[a].operands[0]) is_negated = !is_negated;
  const ir::Instruction& comparison = function[a];
  if (comparison.op != Op::Equal && comparison.op != Op::Less) {
    is_negated = !is_negated;
    return;
  }
  is_less = comparison.op == Op::Less;
  a = comparison.operands[0];
  b = comparison.operands[1];
}

const ir::Instruction* total_under(const ir::Program& program, const ir::Function& function,
                                   const ir::Instruction& band) {
  const ir::Instruction& total = function[band.operands[1]];
  if (total.op != Op::Total) return nullptr;
  const ir::Range throws = ir::Range::indices(program.dice[total.subject].throws());
  return can_tabulate(program.bands[band.subject], throws) ? &total : nullptr;
}

Liveness::Liveness(const ir::Program& program, const ir::Function& function,
                   const std::vector<bool>& varying)
    : function_(&function), last_read_(function.code.size(), -1) {
  loop_around_.reserve(function.code.size());
  for (int32_t at = 0, loop = -1; at < function.size(); ++at) {
    const ir::Instruction& instruction = function.code[at];
    if (loop >= 0 && function.code[loop].end == at) loop = loop_around_[loop];
    loop_around_.push_back(loop);
    if (is_loop(instruction.op)) loop = at;
    if (instruction.op == Op::Store) stores_[instruction.subject].push_back(at);
    if (ir::sets_local(instruction.op)) sets_[instruction.operands[0].index].push_back(at);
  }

  for (int32_t at = function.size() - 1; at >= 0; --at) {
    const ir::Instruction& instruction = function.code[at];
    const Op op = instruction.op;
    if (op == Op::Say || op == Op::Result) continue;
    if (ir::has_effect(op) || ir::opens_block(op)) last_read_[at] = std::max(last_read_[at], at);
    if (!is_needed(at)) continue;
    std::vector<ir::Value> read = instruction.operands;
    if (op == Op::If && varying[instruction.end]) {
      const Test test(function, read[0]);
      read = {test.a, test.b ? test.b : test.a};
    } else if (op == Op::Band && varying[at]) {
      if (const auto* total = total_under(program, function, instruction))
        read[1] = total->operands[0];
    }
    for (const ir::Value value : read) {
      note_read(value, at);
      if (is_loop(op)) note_read(value, instruction.end);
      if (passes_on(op)) note_read(value, last_read_[at]);
    }
  }
}

void Liveness::note_read(ir::Value value, int32_t at) {
  // A loop that began after the value will want it again.
  for (int32_t loop = loop_around_[at]; loop > value.index; loop = loop_around_[loop])
    at = function_->code[loop].end;
  last_read_[value.index] = std::max(last_read_[value.index], at);
}

bool Liveness::outlives_its_source(int32_t at) const {
  const ir::Instruction& read = function_->code[at];
  const auto& all = read.op == Op::Load ? stores_ : sets_;
  const auto writes = all.find(read.op == Op::Load ? read.subject : read.operands[0].index);
  if (writes == all.end()) return false;
  const auto next = std::ranges::upper_bound(writes->second, at);
  return next != writes->second.end() && *next < last_read_[at];
}

}  // namespace muster::lockstep
