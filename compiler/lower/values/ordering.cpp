#include "compiler/lower/values/ordering.h"

#include <algorithm>

#include "compiler/lower/model/restore.h"
#include "compiler/lower/values/aggregates.h"
#include "compiler/lower/values/dice.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/lower/values/kept_lists.h"
#include "compiler/lower/values/names.h"
#include "compiler/lower/values/tally.h"

namespace muster {
namespace {

using ir::Op;
using ir::Value;
using syntax::Expr;

/// A number that is never none, and is higher for a member that comes sooner.
Value precedence(Emitter& emitter, const Typed& rank, bool highest, Span span) {
  ir::Builder& ir = emitter.ir;
  demand_rank(emitter, rank.type, span);
  Value present = emitter.surely(rank.value);
  if (!highest) present = ir.apply(Op::Subtract, {ir.constant(0), present});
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

/// Finds each member in turn, by going through the ranks of all that are left.
List sorted_by(Emitter& emitter, const List& list, MemberValue rank, bool highest, Span span) {
  List sorted = list;
  sorted.is_reordered = true;
  sorted.is_bunched = false;
  sorted.visit_each = [&emitter, list, rank = std::move(rank), highest,
                       span](const List::Visit& visit) {
    ir::Builder& ir = emitter.ir;
    const KeptList kept = keep(emitter, list, span);
    const int32_t slots = emitter.model.program.variables[kept.variable].size();
    const int32_t numbers = add_notes(emitter, slots, span);
    const Value members = ir.local(0, ir::Range{0, slots});
    filled_places(emitter, kept).visit_each([&](const Typed& place, Value) {
      const Typed its_rank = rank(member_at(emitter, kept, place.value));
      note_down(emitter, numbers, place.value, precedence(emitter, its_rank, highest, span));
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

bool ranks_by_member(Emitter& emitter, const List& list, const Expr& rank) {
  return rank.is<form::Word>() && (rank.name.text == list.name.text ||
                                   (rank.name.text == "it" && !is_declared(emitter, rank.name)));
}

List first_few(Emitter& emitter, const List& list, Value count) {
  List few = with_at_most(list, emitter.ir.range(count));
  few.visit_each = [&emitter, list, count](const List::Visit& visit) {
    visit_first(emitter, list, count, visit);
  };
  return few;
}

}  // namespace

List in_order_of(Emitter& emitter, const List& list, const Expr& ranking) {
  const Expr& written = ranking.parts<form::Ranking>().value;
  const bool highest = ranking.name.text == "highest";
  // A tally's members cannot be picked from, nor moved as cards.
  if (list.domain == 0 && !list.has_copies && can_tally(list) &&
      ranks_by_member(emitter, list, written)) {
    if (list.name.text == written.name.text)
      emitter.model.references.note(written.span, list.name.span);
    return tallied(emitter, list, emitter.ir.constant(ir::saturate(list.most)), highest,
                   ranking.span);
  }
  const auto rank = [&emitter, list, &written, outer = emitter.scope](const Typed& member) {
    const Restore inner(emitter.scope, scope_for(outer, list, member));
    return lower(emitter, written);
  };
  return sorted_by(emitter, list, rank, highest, ranking.span);
}

List best_of(Emitter& emitter, const List& list, Value count, bool highest, Span span) {
  if (can_tally(list)) return tallied(emitter, list, count, highest, span);
  const auto itself = [](const Typed& member) { return member; };
  List best = first_few(emitter, sorted_by(emitter, list, itself, highest, span), count);
  best.domain = 0;
  return best;
}

List lower_few(Emitter& emitter, const Expr& expr) {
  const auto& parts = expr.parts<form::Few>();
  const Value count =
      lower_as(emitter, parts.count, Type::number({0, limits::kEntities}), "The number to take")
          .value;
  const List list = lower_list(emitter, parts.list);
  if (expr.name.text != "random") return first_few(emitter, list, count);
  List few = with_at_most(list, emitter.ir.range(count));
  few.is_reordered = true;
  // A pile can give the same card again.
  if (list.has_copies) few.domain = 0;
  few.visit_each = [&emitter, list, count, &expr](const List::Visit& visit) {
    visit_random(emitter, list, count, expr, visit);
  };
  return few;
}

bool picks_one_die(const Emitter& emitter, const Expr& expr) {
  const Expr& one = expr.parts<form::Few>().of_dice;
  return one && is_pool(emitter, one.parts<form::Pick>().list.parts<form::Selection>().list);
}

}  // namespace muster
