// The solver knows a tally by the shape of its code, and then has no need of the dice's order.
#include "compiler/lower/values/tally.h"

#include <algorithm>

namespace muster {
namespace {

using ir::Op;
using ir::Value;

/// A tally goes through every value, however few members there are.
constexpr int64_t kMostTalliedValues = 128;

/// Gives a variable that has the copies of each value, from the lowest up.
int32_t fill_tally(Emitter& emitter, const List& list, Span span) {
  ir::Builder& ir = emitter.ir;
  const ir::Range values = list.member_range();
  const auto slots = static_cast<int32_t>(values.width());
  const auto most = static_cast<int32_t>(list.most);
  emitter.model.effort.budget.spend_on_values(slots, span);
  const int32_t tally = emitter.model.storage.add_variable(
      {.name = fmt::format("tally {}", emitter.model.program.variables.size()),
       .role = ir::Variable::Role::Scratch,
       .range = {0, most},
       .initial = std::vector<int32_t>(slots)},
      span);
  ir.repeat(ir.constant(slots), [&](Value place) { ir.store(tally, place, ir.constant(0)); });
  list.visit_each([&](const Typed& member, Value copies) {
    Value value = member.value;
    // The verifier may know less of a member than the list does.
    if (!values.contains(ir.range(value))) {
      value = ir.apply(Op::Minimum, {ir.apply(Op::Maximum, {value, ir.constant(values.low)}),
                                     ir.constant(values.high)});
    }
    const Value place = ir.apply(Op::Subtract, {value, ir.constant(values.low)});
    const Value more = ir.apply(Op::Add, {ir.load(tally, place), copies});
    ir.store(tally, place, ir.apply(Op::Minimum, {more, ir.constant(most)}));
  });
  return tally;
}

void visit_tally(Emitter& emitter, const List& list, int32_t tally, Value count, bool highest,
                 const List::Visit& visit) {
  ir::Builder& ir = emitter.ir;
  const ir::Range values = list.member_range();
  const auto slots = static_cast<int32_t>(values.width());
  const Value left = ir.local(0, ir::Range{0, ir.range(count).high});
  ir.set(left, count);
  ir.repeat(ir.constant(slots), [&](Value step) {
    const Value wanted = ir.get(left);
    ir.when(ir.apply(Op::Less, {ir.constant(0), wanted}), [&] {
      const Value place = highest ? ir.apply(Op::Subtract, {ir.constant(slots - 1), step}) : step;
      const Value taken = ir.apply(Op::Minimum, {ir.load(tally, place), wanted});
      ir.set(left,
             ir.apply(Op::Maximum, {ir.apply(Op::Subtract, {wanted, taken}), ir.constant(0)}));
      ir.when(ir.apply(Op::Less, {ir.constant(0), taken}), [&] {
        visit({list.member, ir.apply(Op::Add, {place, ir.constant(values.low)})}, taken);
      });
    });
  });
}

}  // namespace

bool can_tally(const List& list) {
  return (list.member.is_quantity() || list.member.base == Type::Base::Word) &&
         !list.member_range().may_be_none() && list.member_range().width() <= kMostTalliedValues &&
         list.most <= ir::kNumberLimit;
}

List tallied(Emitter& emitter, const List& list, Value count, bool highest, Span span) {
  List best = with_at_most(list, emitter.ir.range(count));
  best.domain = 0;
  best.is_reordered = true;
  best.is_bunched = true;
  best.visit_each = [&emitter, list, count, highest, span](const List::Visit& visit) {
    const int32_t tally = fill_tally(emitter, list, span);
    emitter.enclosing([&] { visit_tally(emitter, list, tally, count, highest, visit); });
  };
  return best;
}

}  // namespace muster
