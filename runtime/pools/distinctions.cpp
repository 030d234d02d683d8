#include "runtime/pools/distinctions.h"

#include <algorithm>
#include <array>
#include <map>

#include "runtime/ir/evaluate.h"

namespace muster::solver {

using ir::Op;

void Partition::split_by(std::span<const int32_t> values) {
  bool splits = false;
  for (size_t thing = 0; thing < values.size(); ++thing) {
    splits |= values[thing] != values[firsts_[thing]];
  }
  if (!splits) return;
  std::map<std::pair<int32_t, int32_t>, int32_t> classes;
  for (int32_t thing = 0; thing < std::ssize(values); ++thing) {
    firsts_[thing] = classes.try_emplace({firsts_[thing], values[thing]}, thing).first->second;
  }
}

void Partition::single_out(int32_t thing) {
  std::vector<int32_t> is_it(firsts_.size());
  is_it[thing] = 1;
  split_by(is_it);
}

int32_t value_for(const ir::Program& program, const ir::Instruction& instruction,
                  std::span<const ir::Range> operands) {
  // The range of these is not exact where an operand is none.
  if (instruction.op == Op::Minimum || instruction.op == Op::Maximum) {
    return ir::evaluate(instruction.op, operands[0].low, operands[1].low);
  }
  return ir::range_of(program, instruction, operands).low;
}

bool Tables::follow(int32_t at, Partition& partition) {
  const ir::Instruction& instruction = function_->code[at];
  if (!ir::is_pure(instruction.op) && instruction.op != Op::Check) return false;
  const Entry* leader = nullptr;
  for (const ir::Value operand : instruction.operands) {
    if ((*function_)[operand].op == Op::Constant) continue;
    const Entry& entry = entries_[operand.index];
    if (entry.table.empty() || (leader != nullptr && leader->source != entry.source)) return false;
    leader = &entry;
  }
  if (leader == nullptr) return false;

  std::vector<int32_t> table = leader->table;
  std::array<ir::Range, 3> given;
  for (size_t thing = 0; thing < table.size(); ++thing) {
    for (size_t number = 0; number < instruction.operands.size(); ++number) {
      const ir::Value operand = instruction.operands[number];
      given.at(number) = ir::Range::exactly(of(operand).empty() ? (*function_)[operand].subject
                                                                : of(operand)[thing]);
    }
    if (instruction.op != Op::Check) {
      table[thing] =
          value_for(*program_, instruction, std::span(given).first(instruction.operands.size()));
    } else if (!instruction.range.contains(table[thing])) {
      partition.single_out(static_cast<int32_t>(thing));
      table[thing] = instruction.range.low;
    }
  }
  entries_[at] = {leader->source, std::move(table)};
  return true;
}

}  // namespace muster::solver
