#include "runtime/pools/deals.h"

#include <algorithm>
#include <map>

#include "runtime/pools/loops.h"

namespace muster::solver {

using ir::Op;

std::optional<int32_t> draw_that_deals(const ir::Program& program, const ir::Function& function,
                                       int32_t loop) {
  const ir::Instruction& repeat = function.code[loop];
  int32_t draw = loop + 1;
  while (function.code[draw].op == Op::Constant) ++draw;
  if (function.code[draw].op != Op::Draw || !is_pile_access(program, function.code[draw]) ||
      function[repeat.operands[0]].range.high < 2) {
    return std::nullopt;
  }
  for (int32_t at = draw + 1; at < repeat.end; ++at) {
    const ir::Instruction& later = function.code[at];
    if (ir::is_chance(later.op) || std::ranges::count(later.operands, ir::Value{loop}) > 0) {
      return std::nullopt;
    }
  }
  return draw;
}

std::optional<int32_t> draw_in_any_order(const ir::Program& program, const Structure& code,
                                         int32_t loop) {
  const std::optional<int32_t> draw = draw_that_deals(program, *code.function, loop);
  if (!draw || !code.constant(code[*draw].operands[0])) return std::nullopt;
  const int32_t pile = code[*draw].subject;
  std::map<int32_t, int32_t> flags;
  std::map<int32_t, int32_t> loads;
  std::map<int32_t, int32_t> moves;
  for (int32_t at = *draw + 1; at < code[loop].end; ++at) {
    const ir::Instruction& access = code[at];
    if (access.op == Op::Load) ++loads[access.subject];
    if (access.op != Op::Store) continue;
    if (is_pile_access(program, access)) {
      const std::optional<ir::Value> moved = cards_moved_by(code, at);
      const Op change = access.subject == pile ? Op::Subtract : Op::Add;
      if (!moved || code.constant(*moved) != 1 || code.operand(at, 1).op != change)
        return std::nullopt;
      ++moves[access.subject];
      continue;
    }
    const std::optional<int32_t> flag = code.constant(access.operands[1]);
    if (!flag || flags.try_emplace(access.subject, *flag).first->second != *flag)
      return std::nullopt;
  }
  for (const auto& [variable, times] : loads) {
    if (flags.contains(variable) || (moves.contains(variable) && moves[variable] != times)) {
      return std::nullopt;
    }
  }
  const bool only_folds = outer_folds_in(*code.function, *draw + 1, code[loop].end).has_value();
  return only_folds && moves[pile] == 1 ? draw : std::nullopt;
}

std::optional<ir::Value> cards_moved_by(const Structure& code, int32_t store) {
  const std::optional<Update> update = update_by(code, store);
  if (!update || update->chain.size() != 1) return std::nullopt;
  const ir::Instruction& change = code[update->chain.front()];
  const bool moves = (change.op == Op::Add || change.op == Op::Subtract) &&
                     change.operands[0].index == update->read;
  return moves ? std::optional(change.operands[1]) : std::nullopt;
}

}  // namespace muster::solver
