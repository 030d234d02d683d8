#include "compiler/lower/values/list_parts.h"

#include "compiler/lower/values/aggregates.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/lower/values/kept_lists.h"
#include "compiler/source/limits.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

using ir::Op;
using ir::Value;

Value has_doubles(Emitter& emitter, const List& list, Span span) {
  ir::Builder& ir = emitter.ir;
  const List kept = members_of(emitter, keep_in_order(emitter, list, span));
  const auto has_match = [&](const Typed& member) {
    const List alike = filtered(emitter, kept, [&](const Typed& other) {
      return ir.apply(Op::Equal, {member.value, other.value});
    });
    return ir.apply(Op::Less, {ir.constant(1), count_of(emitter, alike, span).value});
  };
  return any_of(emitter, filtered(emitter, kept, has_match));
}

}  // namespace

Typed nth_of(Emitter& emitter, const List& list, Value place) {
  ir::Builder& ir = emitter.ir;
  const Value found = ir.local(ir::kNone);
  const Value to_go = ir.local(0, ir::Range{0, ir.range(place).high});
  ir.set(to_go, place);
  list.visit_each([&](const Typed& member, Value copies) {
    const Value wanted = ir.get(to_go);
    ir.widen(found, ir.range(member.value));
    ir.when(ir.apply(Op::Less, {ir.constant(0), wanted}), [&] {
      ir.when(ir.at_least(copies, wanted), [&] { ir.set(found, member.value); });
      ir.set(to_go,
             ir.apply(Op::Maximum, {ir.apply(Op::Subtract, {wanted, copies}), ir.constant(0)}));
    });
  });
  if (ir.range(place).high > list.fewest) return {list.member.or_none(), ir.get(found)};
  return {list.member, emitter.surely(ir.get(found))};
}

Typed lower_nth(Emitter& emitter, const syntax::Expr& expr) {
  const auto& parts = expr.parts<form::Nth>();
  const Value place =
      lower_as(emitter, parts.place, Type::number({1, limits::kDiceAfterExplosions}),
               "The place of a die")
          .value;
  return nth_of(emitter, lower_list(emitter, parts.list), place);
}

bool is_part_of_list(const syntax::Name& part) {
  return is_among(part.text, {"first", "second", "third", "highest", "lowest", "doubles"});
}

Typed list_part(Emitter& emitter, const List& list, const syntax::Name& part) {
  if (part.text == "doubles") return {Type::yes_no(), has_doubles(emitter, list, part.span)};
  if (part.text == "second" || part.text == "third")
    return nth_of(emitter, list, emitter.ir.constant(part.text == "second" ? 2 : 3));
  if (part.text == "first") return first_of(emitter, list);
  return extreme_of(
      emitter, list, [](const Typed& member) { return member; }, part.text == "highest", part.span);
}

}  // namespace muster
