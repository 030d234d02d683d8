#include "runtime/strategy/swapping.h"

#include <algorithm>
#include <set>

namespace muster::strategy {
namespace {

using ir::Op;

/// What a side has seen at a choice in a loop over the kind depends on the order of the loop, and a
/// policy's answer is one entity and not another.
bool tells_apart(const OpenGame& game, const ir::Function& function, int32_t kind) {
  int32_t end_of_loop = 0;
  for (int32_t at = 0; at < function.size(); ++at) {
    const ir::Instruction& instruction = function.code[at];
    if (instruction.op == Op::Each && instruction.subject == kind)
      end_of_loop = std::max(end_of_loop, instruction.end);
    if (instruction.op != Op::Choose) continue;
    const ir::Range side = function[instruction.operands[0]].range;
    const bool is_free =
        side.is_single() && game.sites.at(instruction.subject).role_of(side.low) == Role::Free;
    const int32_t options = game.program.choices[instruction.subject].options;
    if (at < end_of_loop || (!is_free && game.program.variables[options].kind == kind)) return true;
  }
  return false;
}

solver::Symmetry symmetry_in(const OpenGame& game, const std::vector<ir::Function>& functions) {
  std::vector<const ir::Function*> pointers;
  pointers.reserve(functions.size());
  for (const ir::Function& function : functions) pointers.push_back(&function);
  const solver::Symmetry symmetry = solver::find_symmetry(game.program, pointers);
  const bool has_order = symmetry.kind == ir::kSideKind ||
                         std::ranges::any_of(functions, [&](const ir::Function& function) {
                           return tells_apart(game, function, symmetry.kind);
                         });
  return has_order ? solver::Symmetry{} : symmetry;
}

/// For the eyes of `find_symmetry` only. A loop over entities that stay in place becomes plain
/// code, and an access that can reach only those is hidden.
void hide_fixed(const ir::Program& program, ir::Function& function, int32_t kind,
                const std::vector<bool>& is_fixed) {
  std::set<int32_t> moving_loops;
  for (const ir::Instruction& turn : function.code) {
    if (turn.op == Op::Each && turn.subject == kind && !is_fixed[turn.range.low])
      moving_loops.insert(turn.detail);
  }
  for (int32_t at = 0; at < function.size(); ++at) {
    ir::Instruction& instruction = function.code[at];
    if (instruction.op == Op::Each && instruction.subject == kind) {
      if (moving_loops.contains(instruction.detail)) {
        at = instruction.end;
      } else {
        instruction.op = Op::Nothing;
      }
    } else if (instruction.op == Op::Load || instruction.op == Op::Store) {
      const ir::Variable& variable = program.variables[instruction.subject];
      const ir::Range slots = function[instruction.operands[0]].range;
      if (variable.kind == kind && variable.width == 1 &&
          std::all_of(is_fixed.begin() + slots.low, is_fixed.begin() + slots.high + 1,
                      std::identity{})) {
        instruction.op = Op::Nothing;
      }
    }
  }
}

solver::Symmetry symmetry_without(const OpenGame& game, std::vector<ir::Function> functions,
                                  int32_t kind, const std::vector<bool>& is_fixed) {
  for (ir::Function& function : functions) hide_fixed(game.program, function, kind, is_fixed);
  solver::Symmetry symmetry = symmetry_in(game, functions);
  if (symmetry.kind != kind) return {};
  std::map<int32_t, int32_t> firsts;
  for (int32_t entity = 0; entity < std::ssize(is_fixed); ++entity) {
    int32_t& its_class = symmetry.classes[entity];
    its_class = is_fixed[entity] ? entity : firsts.try_emplace(its_class, entity).first->second;
  }
  return symmetry;
}

size_t gain_of(const solver::Symmetry& symmetry) {
  return symmetry.classes.size() -
         std::set(symmetry.classes.begin(), symmetry.classes.end()).size();
}

}  // namespace

solver::Symmetry find_swaps(const OpenGame& game, const solver::Question& question, int32_t side) {
  std::vector<ir::Function> functions = question.parts;
  if (question.measure) functions.push_back(question.measure->function);
  solver::Symmetry best = symmetry_in(game, functions);
  for (int32_t kind = ir::kSideKind + 1;
       best.kind == ir::kNoId && kind < std::ssize(game.program.kinds); ++kind) {
    const std::vector<int32_t>& sides = game.program.kinds[kind].sides;
    const auto own = std::ranges::count(sides, side);
    if (own == 0 || own == std::ssize(sides)) continue;
    for (const bool fixes_own : {false, true}) {
      std::vector<bool> is_fixed(sides.size());
      for (size_t entity = 0; entity < sides.size(); ++entity)
        is_fixed[entity] = (sides[entity] == side) == fixes_own;
      solver::Symmetry found = symmetry_without(game, functions, kind, is_fixed);
      if (gain_of(found) > gain_of(best)) best = std::move(found);
    }
  }
  return best;
}

}  // namespace muster::strategy
