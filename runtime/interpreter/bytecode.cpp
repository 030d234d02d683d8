#include "runtime/interpreter/bytecode.h"

#include <array>

namespace muster {
namespace {

using ir::Op;

/// Register 0 always holds 0, so that any condition is a comparison of two registers.
constexpr int32_t kZeroRegister = 0;

/// The comparison that an `If` can make for itself, without the instructions that lead to it.
struct Comparison {
  Comparison(const ir::Function& function, ir::Value condition) : a(condition) {
    if (function[a].op == Op::Not) {
      a = function[a].operands[0];
      wants_equal = true;
    }
    if (function[a].op == Op::Equal) {
      b = function[a].operands[1];
      a = function[a].operands[0];
      wants_equal = !wants_equal;
    }
  }

  ir::Value a;
  ir::Value b;
  bool wants_equal = false;
};

std::vector<bool> find_needed(const ir::Function& function) {
  std::vector<bool> needed(function.code.size());
  for (int32_t at = function.size() - 1; at >= 0; --at) {
    const ir::Instruction& instruction = function.code[at];
    if (!ir::is_pure(instruction.op)) needed[at] = true;
    if (instruction.op == Op::If) {
      const Comparison comparison(function, instruction.operands[0]);
      needed[comparison.a.index] = true;
      if (comparison.b) needed[comparison.b.index] = true;
    } else if (needed[at]) {
      for (const ir::Value operand : instruction.operands) needed[operand.index] = true;
    }
  }
  return needed;
}

}  // namespace

Bytecode::Bytecode(const ir::Program& program)
    : program_(&program), layout_(program), registers_{0} {
  for (const ir::Column& column : program.columns) {
    column_starts_.push_back(add_data(column.values));
  }
  for (const ir::Function* function : program.sequence()) {
    translate(*function);
    sequence_.push_back(entry(*function));
  }
  for (const ir::Measure& measure : program.measures) translate(measure.function);
  for (const ir::Entry& callable : program.entries) translate(callable.function);
}

int32_t Bytecode::add_data(const std::vector<int32_t>& values) {
  const auto start = static_cast<int32_t>(data_.size());
  data_.insert(data_.end(), values.begin(), values.end());
  return start;
}

void Bytecode::translate(const ir::Function& function) {
  const auto first = static_cast<int32_t>(registers_.size());
  const auto here = [&] { return static_cast<int32_t>(code_.size()); };
  entries_[&function] = {here(), first};
  registers_.resize(first + function.size());
  const std::vector<bool> needed = find_needed(function);

  std::vector<int32_t> open;
  for (int32_t at = 0; at < function.size(); ++at) {
    const ir::Instruction& instruction = function.code[at];
    if (instruction.op == Op::Constant) registers_[first + at] = instruction.subject;
    if (instruction.op == Op::Constant || !needed[at]) continue;
    if (instruction.op == Op::End) {
      Code closer = code_[open.back()];
      closer.c = open.back() + 1;
      if (closer.op != Op::If) {
        closer.op = Op::End;
        code_.push_back(closer);
      }
      code_[open.back()].c = here();
      open.pop_back();
      continue;
    }
    std::array<int32_t, 3> operands{};
    for (size_t n = 0; n < std::min(operands.size(), instruction.operands.size()); ++n) {
      operands.at(n) = first + instruction.operands[n].index;
    }
    Code code{instruction.op, first + at, operands[0], operands[1], operands[2], 0, &instruction};
    resolve(function, code);
    if (ir::opens_block(instruction.op)) open.push_back(here());
    code_.push_back(code);
  }
  code_.push_back({.op = Op::Result});
}

void Bytecode::resolve(const ir::Function& function, Code& code) {
  const ir::Instruction& instruction = *code.source;
  const int32_t first = entry(function).registers;
  switch (instruction.op) {
    case Op::Lookup: code.base = column_starts_[instruction.subject]; break;
    case Op::Load:
    case Op::Store:
    case Op::Draw: code.base = layout_.first_slot[instruction.subject]; break;
    case Op::Say: code.base = first; break;
    case Op::If: {
      const Comparison comparison(function, instruction.operands[0]);
      code.a = first + comparison.a.index;
      code.b = comparison.b ? first + comparison.b.index : kZeroRegister;
      code.base = comparison.wants_equal ? 1 : 0;
      break;
    }
    case Op::Each: {
      ir::Membership membership(*program_, function, instruction);
      const int32_t members = add_data(membership.members);
      for (int32_t& start : membership.starts) start += members;
      code.base = add_data(membership.starts);
      // Two more registers hold the loop's place among the members and where it stops.
      code.b = static_cast<int32_t>(registers_.size());
      registers_.resize(registers_.size() + 2);
      break;
    }
    default: break;
  }
}

}  // namespace muster
