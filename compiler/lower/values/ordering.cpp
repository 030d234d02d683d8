#include "compiler/lower/values/ordering.h"

#include <algorithm>

#include "compiler/lower/model/restore.h"
#include "compiler/lower/values/aggregates.h"
#include "compiler/lower/values/dice.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/lower/values/kept_lists.h"

namespace muster {
namespace {

using ir::Op;
using ir::Value;
using syntax::Expr;

/// A number that is never none, and is higher for a member that comes sooner.
Value precedence(Emitter& emitter, const Expr& ranking) {
  ir::Builder& ir = emitter.ir;
  const Typed rank = lower(emitter, ranking.parts<form::Ranking>().value);
  demand_rank(emitter, rank.type, ranking.span);
  Value present = emitter.surely(rank.value);
  if (ranking.name.text == "lowest") present = ir.apply(Op::Subtract, {ir.constant(0), present});
  return ir.select(ir.equals(rank.value, ir::kNone), ir.constant(ir.range(present).low - 1),
                   present);
}

/// The place with the highest number, which is then struck out.
Value take_highest(Emitter& emitter, const KeptList& kept, int32_t numbers) {
  ir::Builder& ir = emitter.ir;
  const ir::Range range = emitter.model.program.variables[numbers].range;
  const Value highest = ir.local(ir::kNone, range);
  const Value found =
      ir.local(0, ir::Range::indices(emitter.model.program.variables[numbers].size()));
  filled_places(emitter, kept).visit_each([&](const Typed& place, Value) {
    const Value number = ir.load(numbers, place.value);
    ir.when(ir.apply(Op::Less, {ir.get(highest), number}), [&] {
      ir.set(highest, number);
      ir.set(found, place.value);
    });
  });
  const Value place = ir.get(found);
  ir.store(numbers, place, ir.constant(ir::kNone));
  return place;
}

void visit_first(Emitter& emitter, const List& list, Value count, const List::Visit& visit) {
  ir::Builder& ir = emitter.ir;
  const Value left = ir.local(0, ir::Range{0, ir.range(count).high});
  ir.set(left, count);
  list.visit_each([&](const Typed& member, Value copies) {
    const Value wanted = ir.get(left);
    ir.when(ir.apply(Op::Less, {ir.constant(0), wanted}), [&] {
      const Value taken = ir.known(copies) == 1 ? copies : ir.apply(Op::Minimum, {copies, wanted});
      ir.set(left,
             ir.apply(Op::Maximum, {ir.apply(Op::Subtract, {wanted, taken}), ir.constant(0)}));
      visit(member, taken);
    });
  });
}

void visit_random(Emitter& emitter, const List& list, Value count, const Expr& how,
                  const List::Visit& visit) {
  ir::Builder& ir = emitter.ir;
  const KeptList left = keep_copies(emitter, list, how.span);
  const auto take_one = [&] {
    const Value picked = pick(emitter, members_of(emitter, left), how).value;
    ir.when(ir.negate(ir.equals(picked, ir::kNone)), [&] {
      const Value member = emitter.surely(picked);
      const Value fewer = ir.apply(Op::Subtract, {ir.load(left.variable, member), ir.constant(1)});
      ir.store(left.variable, member, ir.apply(Op::Maximum, {fewer, ir.constant(0)}));
      visit({list.member, member}, ir.constant(1));
    });
  };
  emitter.enclosing([&] { ir.repeat(count, [&](Value) { emitter.unless_left(take_one); }); });
}

}  // namespace

List in_order_of(Emitter& emitter, const List& list, const Expr& ranking) {
  List sorted = list;
  sorted.is_reordered = true;
  sorted.visit_each = [&emitter, list, &ranking, outer = emitter.scope](const List::Visit& visit) {
    ir::Builder& ir = emitter.ir;
    const KeptList kept = keep(emitter, list, ranking.span);
    const int32_t slots = emitter.model.program.variables[kept.variable].size();
    const int32_t numbers = add_notes(emitter, slots, ranking.span);
    const Value members = ir.local(0, ir::Range{0, slots});
    filled_places(emitter, kept).visit_each([&](const Typed& place, Value) {
      const Restore inner(emitter.scope,
                          scope_for(outer, list, member_at(emitter, kept, place.value)));
      note_down(emitter, numbers, place.value, precedence(emitter, ranking));
      ir.fold(Op::Add, members, ir.constant(1));
    });
    emitter.enclosing([&] {
      ir.repeat(ir.get(members), [&](Value) {
        const Value place = take_highest(emitter, kept, numbers);
        const Typed member = member_at(emitter, kept, place);
        visit(member, copies_at(emitter, kept, place));
      });
    });
  };
  return sorted;
}

List lower_few(Emitter& emitter, const Expr& expr) {
  const auto& parts = expr.parts<form::Few>();
  const Value count =
      lower_as(emitter, parts.count, Type::number({0, limits::kEntities}), "The number to take")
          .value;
  const List list = lower_list(emitter, parts.list);
  const bool is_random = expr.name.text == "random";
  List few = list;
  few.most = std::min<int64_t>(list.most, emitter.ir.range(count).high);
  few.is_reordered |= is_random;
  // A pile can give the same card again.
  if (is_random && list.has_copies) few.domain = 0;
  few.visit_each = [&emitter, list, count, is_random, &expr](const List::Visit& visit) {
    if (is_random) {
      visit_random(emitter, list, count, expr, visit);
    } else {
      visit_first(emitter, list, count, visit);
    }
  };
  return few;
}

bool picks_one_die(const Emitter& emitter, const Expr& expr) {
  const Expr& one = expr.parts<form::Few>().of_dice;
  return one && is_pool(emitter, one.parts<form::Pick>().list.parts<form::Selection>().list);
}

}  // namespace muster
