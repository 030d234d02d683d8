#include "runtime/pools/pool.h"

#include <algorithm>
#include <span>

#include "runtime/pools/loops.h"

namespace muster::solver {

using ir::Op;

namespace {

bool is_private_scratch(const ir::Variable& variable) {
  return variable.role == ir::Variable::Role::Scratch && variable.kind == ir::kNoId;
}

bool adds_one(const Structure& code, int32_t store) {
  const std::optional<Update> update = update_by(code, store);
  if (!update || update->chain.empty() || update->chain.size() > 2) return false;
  const ir::Instruction& sum = code[update->chain.front()];
  const ir::Instruction& last = code[update->chain.back()];
  // The compiler's cap is the size of the pool, and only shows the verifier that.
  const bool is_capped =
      last.op == Op::Minimum && code.constant(last.operands[1]) == code[update->read].range.high;
  return sum.op == Op::Add && code.constant(sum.operands[1]) == 1 && (&last == &sum || is_capped);
}

bool find_tally(const ir::Program& program, const Structure& code, Reading& loop,
                const std::vector<int32_t>& faces) {
  int32_t store = loop.from;
  while (store < loop.to && code[store].op != Op::Store) ++store;
  const auto clearing = store < loop.to ? clearing_of_tally(program, code, store) : std::nullopt;
  if (!clearing || code.parents[*clearing] != code.parents[loop.at]) return false;
  std::map<int32_t, int32_t> slots;

  for (const int32_t face : faces) {
    const auto chances =
        try_every_way(program, *code.function,
                      {loop.from, loop.to, store, code[store].operands[0], {}, loop.face, face});
    if (!chances || chances->size() != 1) return false;
    const int32_t slot = chances->begin()->first;
    if (slot != ir::kNone) slots[face] = slot;
  }
  loop.tally = code[store].subject;
  loop.slots = std::move(slots);
  return true;
}

}  // namespace

std::map<int32_t, std::vector<int32_t>> scratch_accesses(const ir::Program& program,
                                                         const ir::Function& function) {
  std::map<int32_t, std::vector<int32_t>> accesses;
  for (int32_t at = 0; at < function.size(); ++at) {
    const ir::Instruction& access = function.code[at];
    if (ir::operation(access.op).subject == ir::Operation::Subject::Variable &&
        is_private_scratch(program.variables[access.subject])) {
      accesses[access.subject].push_back(at);
    }
  }
  return accesses;
}

std::optional<int32_t> loop_that_clears(const ir::Program& program, const Structure& code,
                                        int32_t store, int32_t number) {
  const int32_t loop = code.parents[store];
  if (code[store].op != Op::Store || code[store].operands[0].index != loop ||
      code[loop].op != Op::Repeat || code.constant(code[store].operands[1]) != number ||
      code.constant(code[loop].operands[0]) != program.variables[code[store].subject].size()) {
    return std::nullopt;
  }
  for (int32_t at = loop + 1; at < code[loop].end; ++at) {
    if (at != store && code[at].op != Op::Constant) return std::nullopt;
  }
  return loop;
}

std::optional<int32_t> clearing_of_tally(const ir::Program& program, const Structure& code,
                                         int32_t store) {
  const int32_t variable = code[store].subject;
  if (!is_private_scratch(program.variables[variable]) || !adds_one(code, store))
    return std::nullopt;
  const std::vector<int32_t> accesses = scratch_accesses(program, *code.function).at(variable);
  const std::optional<int32_t> clearing = loop_that_clears(program, code, accesses.front(), 0);
  if (!clearing || accesses[2] != store) return std::nullopt;
  const int32_t block = code.parents[*clearing];
  if (!code.is_inside(accesses.back(), block)) return std::nullopt;
  const int32_t loop = code.part_of(block, store);
  const bool is_then_read = std::all_of(accesses.begin() + 3, accesses.end(), [&](int32_t at) {
    return code[at].op == Op::Load && at > code[loop].end;
  });
  return code[loop].op == Op::Repeat && is_then_read ? clearing : std::nullopt;
}

Reading reading_by_loop(const ir::Program& program, const Structure& code, Reading loop,
                        const std::vector<int32_t>& faces) {
  if (folds_in(*code.function, loop.from, loop.to)) {
    const auto body = std::span(code.function->code).subspan(loop.from, loop.to - loop.from);
    const bool is_for_each_die = std::ranges::any_of(body, [](const ir::Instruction& each) {
      return ir::is_chance(each.op) || each.op == Op::Check;
    });
    loop.sort = is_for_each_die ? Reading::Sort::Rolling : Reading::Sort::Folding;
  } else if (find_tally(program, code, loop, faces)) {
    loop.sort = Reading::Sort::Tally;
  }
  return loop;
}

/// The code is `repeat { if wanted > 0 { wanted = max(wanted - min(load, wanted), 0) ... } }`.
ir::Value dice_still_wanted(const Structure& code, const Pool& pool, int32_t load) {
  const int32_t test = code.parents[load];
  if (pool.readings.size() != 1 || pool.ways.empty() || !pool.by_place.empty() ||
      code.uses[load].size() != 1 || test == ir::kNoId || code[test].op != Op::If) {
    return {};
  }
  const int32_t loop = code.parents[test];
  const int32_t taken = code.uses[load].front();
  const ir::Instruction& is_wanting = code.operand(test, 0);
  if (loop <= pool.start || code.is_repeated_in(code.parents[pool.start], loop) ||
      is_wanting.op != Op::Less || code.constant(is_wanting.operands[0]) != 0) {
    return {};
  }
  const ir::Value wanted = is_wanting.operands[1];
  if (code[wanted.index].op != Op::Get || code.parents[wanted.index] != loop ||
      code[taken].op != Op::Minimum ||
      code[taken].operands != std::vector{ir::Value{load}, wanted}) {
    return {};
  }
  const auto takes_them_off = [&](int32_t set) {
    const ir::Instruction& left = code.operand(set, 1);
    return code[set].op == Op::Set && code.parents[set] == test && left.op == Op::Maximum &&
           code.constant(left.operands[1]) == 0 &&
           code[left.operands[0].index].op == Op::Subtract &&
           code[left.operands[0].index].operands == std::vector{wanted, ir::Value{taken}};
  };
  std::vector<int32_t> sets = code.uses[code[wanted.index].operands[0].index];
  std::erase_if(sets,
                [&](int32_t at) { return code[at].op == Op::Get || !code.is_inside(at, loop); });
  const auto loads = std::ranges::count_if(code.function->code, [&](const ir::Instruction& each) {
    return each.op == Op::Load && each.subject == code[load].subject;
  });
  // The tally's other load is the one that fills it.
  return sets.size() == 1 && takes_them_off(sets.front()) && loads == 2 ? wanted : ir::Value{};
}

bool weigh_faces(const ir::Program& program, const Structure& code, int32_t loop, Noting noting,
                 Pool& pool) {
  if (code[loop].op != Op::Repeat) return false;
  noting.from = loop + 1;
  noting.to = code[loop].end;
  auto chances = try_every_way(program, *code.function, noting);
  if (!chances) return false;
  mpz_class all_ways = 1;
  for (const auto& [face, chance] : *chances) all_ways = lcm(all_ways, chance.get_den());
  chances->erase(ir::kNone);
  if (all_ways > ir::kNumberLimit || chances->empty()) return false;
  pool.size = code[loop].operands[0];
  pool.all_ways = static_cast<int32_t>(all_ways.get_si());
  pool.faces.clear();
  for (const auto& [face, chance] : *chances) {
    pool.faces.push_back(face);
    pool.ways.push_back(static_cast<int32_t>(mpz_class(chance * all_ways).get_si()));
  }
  return true;
}

}  // namespace muster::solver
