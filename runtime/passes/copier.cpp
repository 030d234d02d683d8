#include "runtime/passes/copier.h"

namespace muster::ir {

void Copier::copy(int32_t from, int32_t to) {
  for (int32_t at = from; at < to; ++at) {
    const Instruction& instruction = function->code[at];
    if (instruction.op == Op::End) {
      builder->close(open_ifs_.back());
      open_ifs_.pop_back();
      continue;
    }
    builder->at(instruction.span);
    const size_t were_open = open_ifs_.size();
    if (instruction.op != Op::Nothing) write(at);
    if (opens_block(instruction.op) && open_ifs_.size() == were_open) at = instruction.end;
  }
}

Function Copier::copy_all() {
  copy(0, function->size());
  return results.empty() ? builder->finish() : builder->finish_with(results);
}

Value Copier::copy_of(Value value) const {
  const Instruction& source = (*function)[value];
  return source.op == Op::Constant && !copies[value.index] ? builder->constant(source.subject)
                                                           : copies[value.index];
}

Instruction Copier::translated(int32_t at) const {
  Instruction instruction = function->code[at];
  for (Value& operand : instruction.operands) operand = copy_of(operand);
  return instruction;
}

void Copier::write(int32_t at) {
  Instruction instruction = translated(at);
  const auto body = [&](Value counter) {
    copies[at] = counter;
    copy(at + 1, instruction.end);
  };
  if (instruction.op == Op::Result) {
    results = instruction.operands;
  } else if (!opens_block(instruction.op)) {
    copies[at] = builder->emit(std::move(instruction));
  } else if (instruction.op == Op::If) {
    open_ifs_.push_back(builder->open_when(instruction.operands[0]));
  } else {
    open_block(instruction, body);
  }
}

void Copier::open_block(const Instruction& opener, const Builder::LoopBody& body) {
  if (opener.op == Op::If) {
    builder->when(opener.operands[0], [&] { body(Value{}); });
  } else if (opener.op == Op::Repeat) {
    builder->repeat(opener.operands[0], body);
  } else if (opener.operands.empty()) {
    builder->each(opener.subject, body);
  } else {
    // A loop that has become empty offers entity 0, which its body may not be valid for.
    builder->each_owned(opener.subject, opener.detail, opener.operands[0], [&](Value entity) {
      if (opener.range.contains(builder->range(entity))) body(entity);
    });
  }
}

}  // namespace muster::ir
