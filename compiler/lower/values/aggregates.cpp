#include "compiler/lower/values/aggregates.h"

#include <algorithm>

#include "compiler/lower/emitter/secrets.h"
#include "compiler/lower/values/arithmetic.h"
#include "compiler/lower/values/expressions.h"

namespace muster {

using ir::Op;
using ir::Value;
using syntax::Expr;

Value any_of(Emitter& emitter, const List& list) {
  const Value found = emitter.ir.local(0);
  list.visit_each(
      [&](const Typed&, Value) { emitter.ir.fold(Op::Maximum, found, emitter.ir.constant(1)); });
  return emitter.ir.get(found);
}

Typed count_of(Emitter& emitter, const List& list, Span span) {
  return total_of(
      emitter, list, [&](const Typed&) { return emitter.literal({Type::number(), 1}); }, span);
}

Typed total_of(Emitter& emitter, const List& list, const MemberValue& value, Span span) {
  ir::Builder& ir = emitter.ir;
  const Value sum = ir.local(0);
  Type type;
  list.visit_each([&](const Typed& member, Value copies) {
    const Typed given = value(member);
    if (!given.type.is_quantity() || given.type.base == Type::Base::Time) {
      throw Mistake(Code::WrongType, span,
                    "Only numbers, distances and lengths of time add up, and this is {}.",
                    emitter.model.vocabulary.describe(given.type));
    }
    const Typed each = demand_value(emitter, given, span, false);
    type = each.type;
    const Value part = within_limit(emitter, ir.apply(Op::Multiply, {each.value, copies}), span);
    const ir::Range one = ir.range(each.value);
    const ir::Range all{ir::saturate(std::min(one.low, 0) * list.most),
                        ir::saturate(std::max(one.high, 0) * list.most)};
    if (ir::Range::any_number().contains(all)) {
      ir.widen(sum, all);
      ir.fold(Op::Add, sum, part);
    } else {
      ir.widen(sum, ir::Range::any_number());
      ir.set(sum, within_limit(emitter, ir.apply(Op::Add, {ir.get(sum), part}), span));
    }
  });
  type.range = ir::Range::any_number();
  return {type, ir.get(sum)};
}

void demand_rank(const Emitter& emitter, const Type& type, Span span) {
  if (!type.is_quantity() && type.base != Type::Base::Word && type.base != Type::Base::YesNo) {
    throw Mistake(Code::WrongType, span, "This is {}, which has no highest or lowest.",
                  emitter.model.vocabulary.describe(type));
  }
}

Typed extreme_of(Emitter& emitter, const List& list, const MemberValue& value, bool highest,
                 Span span) {
  ir::Builder& ir = emitter.ir;
  // None is below every value, so the lowest is found as the highest of the values negated.
  const auto turned = [&](Value number) {
    if (highest) return number;
    return ir.select(ir.equals(number, ir::kNone), ir.constant(ir::kNone),
                     ir.apply(Op::Subtract, {ir.constant(0), emitter.surely(number)}));
  };
  const Value best = ir.local(ir::kNone);
  Type type;
  list.visit_each([&](const Typed& member, Value) {
    const Typed each = value(member);
    type = each.type;
    demand_rank(emitter, type, span);
    ir.fold(Op::Maximum, best, turned(each.value));
  });
  return {type.or_none(), turned(ir.get(best))};
}

Typed lower_aggregate(Emitter& emitter, const Expr& expr) {
  const auto& parts = expr.parts<form::Aggregate>();
  const List list = one_by_one(emitter, lower_list(emitter, parts.list));
  const Scope outer = emitter.scope;
  const auto value = [&](const Typed& member) {
    const Restore inner(emitter.scope, scope_for(outer, list, member));
    return lower(emitter, parts.value);
  };
  if (expr.name.text == "total") return total_of(emitter, list, value, parts.value.span);
  return extreme_of(emitter, list, value, expr.name.text == "highest", parts.value.span);
}

Typed first_of(Emitter& emitter, const List& list) {
  ir::Builder& ir = emitter.ir;
  const Value first = ir.local(ir::kNone);
  list.visit_each([&](const Typed& member, Value) {
    ir.widen(first, ir.range(member.value));
    ir.when(ir.equals(ir.get(first), ir::kNone), [&] { ir.set(first, member.value); });
  });
  return {list.member.or_none(), ir.get(first)};
}

int32_t add_marks(Emitter& emitter, const List& list, const std::string& name, Span span) {
  if (list.domain == 0) {
    throw Mistake(
        Code::WrongType, span,
        "Only entities, words, cards and small whole numbers can be picked or chosen from.");
  }
  const bool of_entities = list.member.base == Type::Base::Entity;
  return emitter.model.storage.add_variable(
      {.name = fmt::format("{} {}", name, emitter.model.program.variables.size()),
       .role = ir::Variable::Role::Scratch,
       .kind = of_entities ? list.member.subject : ir::kNoId,
       .range = ir::Range::yes_or_no(),
       .initial = std::vector<int32_t>(list.domain),
       .index_format = emitter.model.vocabulary.format_of(list.member)},
      span);
}

void clear_marks(Emitter& emitter, const List& list, int32_t marks) {
  all_values(emitter, list.member, list.domain).visit_each([&](const Typed& member, Value) {
    emitter.ir.store(marks, member.value, emitter.ir.constant(0));
  });
}

Typed pick(Emitter& emitter, const List& list, const Expr& how) {
  if (how.name.text == "first") return first_of(emitter, list);
  emitter.demand_chance(how.span, "pick at random");
  ir::Builder& ir = emitter.ir;
  const int32_t weights = add_marks(emitter, list, "candidates", how.span);
  const Value any = ir.local(0);
  list.visit_each([&](const Typed& member, Value copies) {
    ir.fold(Op::Maximum, any, ir.constant(1));
    ir::Range& held = emitter.model.program.variables[weights].range;
    held = held.joined(ir.range(copies));
    ir.store(weights, member.value, copies);
  });
  if (ir.known(ir.get(any)) == 0) return {list.member.or_none(), ir.constant(ir::kNone)};
  emitter.announce_chance(who_knows(emitter), how.span);
  ir.at(how.span);
  const Typed picked{list.member.or_none(),
                     ir.emit({.op = Op::Draw,
                              .operands = {ir.constant(0)},
                              .subject = weights,
                              .detail = list.domain,
                              .stream = emitter.stream,
                              .range = ir::Range::indices(list.domain).or_none()})};
  clear_marks(emitter, list, weights);
  if (emitter.stream != ir::Stream::Policies) {
    ir.when(ir.negate(ir.equals(picked.value, ir::kNone)), [&] {
      emitter.explain(emitter.account() << "picks " << picked << " at random", how.span);
    });
  }
  return picked;
}

}  // namespace muster
