#include "runtime/pools/loops.h"

#include <algorithm>
#include <span>

namespace muster::solver {

using ir::Op;

std::optional<Folds> outer_folds_in(const ir::Function& function, int32_t from, int32_t to) {
  const auto code = std::span(function.code).subspan(from, to - from);
  Folds folds;
  for (const ir::Instruction& instruction : code) {
    const Op op = instruction.op;

    if (!ir::sets_local(op) || instruction.operands[0].index >= from) continue;
    const auto how = static_cast<Op>(instruction.detail);
    if (op == Op::Set || folds.try_emplace(instruction.operands[0], how).first->second != how) {
      return std::nullopt;
    }
  }
  const bool reads_them = std::ranges::any_of(code, [&](const ir::Instruction& instruction) {
    return instruction.op == Op::Get && folds.contains(instruction.operands[0]);
  });
  return reads_them ? std::nullopt : std::optional(folds);
}

std::optional<Folds> folds_in(const ir::Function& function, int32_t from, int32_t to) {
  for (const ir::Instruction& instruction : std::span(function.code).subspan(from, to - from)) {
    const Op op = instruction.op;
    if (op == Op::Store || op == Op::Draw || op == Op::Choose || op == Op::Say) return std::nullopt;
  }
  return outer_folds_in(function, from, to);
}

std::optional<Folds> folds_of_like_rolls(const ir::Function& function, int32_t loop) {
  bool rolls = false;
  for (int32_t at = loop + 1; at < function.code[loop].end; ++at) {
    const ir::Instruction& instruction = function.code[at];
    if (instruction.op == Op::Each ||
        std::ranges::count(instruction.operands, ir::Value{loop}) > 0) {
      return std::nullopt;
    }
    rolls |= ir::is_chance(instruction.op);
  }
  return rolls ? folds_in(function, loop + 1, function.code[loop].end) : std::nullopt;
}

bool is_pile_access(const ir::Program& program, const ir::Instruction& instruction) {
  return ir::operation(instruction.op).subject == ir::Operation::Subject::Variable &&
         program.variables[instruction.subject].deck != ir::kNoId;
}

int32_t deck_gone_through(const ir::Program& program, const ir::Function& function, int32_t loop) {
  const ir::Instruction& opener = function.code[loop];
  const ir::Value counter{loop};
  const bool is_whole = opener.op == Op::Each ? opener.operands.empty()
                                              : function[opener.operands[0]].op == Op::Constant;
  for (int32_t at = loop + 1; is_whole && at < opener.end; ++at) {
    const ir::Instruction& load = function.code[at];
    if (load.op != Op::Load || !is_pile_access(program, load)) continue;
    const ir::Instruction& index = function[load.operands[0]];
    const ir::Variable& pile = program.variables[load.subject];
    const bool is_by_counter =
        load.operands[0] == counter || (index.op == Op::Add && index.operands[1] == counter);
    if (is_by_counter && opener.range == ir::Range::indices(pile.width)) return pile.deck;
  }
  return ir::kNoId;
}

}  // namespace muster::solver
