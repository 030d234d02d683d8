#include "compiler/lower/values/odds.h"

#include <span>

#include "compiler/lower/emitter/conversions.h"
#include "compiler/lower/emitter/secrets.h"
#include "compiler/lower/values/calls.h"
#include "compiler/lower/values/expressions.h"

namespace muster {

namespace {

using ir::Op;
using ir::Value;
using syntax::Expr;

/// Either of the two can be below the first column.
Typed within_columns(Emitter& emitter, const Table& table, const Table::Key& key, Value column,
                     Value shift, Span span) {
  ir::Builder& ir = emitter.ir;
  const Value shifted = ir.apply(Op::Add, {column, shift});
  if (!key.odds.front().takes_lower) {
    const Value is_off =
        ir.apply(Op::Less, {ir.apply(Op::Minimum, {column, shifted}), ir.constant(0)});
    emitter.fail_if(is_off, is_off, span,
                    fmt::format("These odds are below {0}, the first column of the table {1}. To "
                                "use that column for them, head it '{0} or less'.",
                                key.type.words.front(), table.name()));
  }
  return {key.type,
          ir.apply(Op::Minimum, {ir.apply(Op::Maximum, {shifted, ir.constant(0)}),
                                 ir.constant(static_cast<int32_t>(key.odds.size()) - 1)})};
}

}  // namespace

Type strength_type() {
  // A heading's parts are at most a thousand, so their products with these fit.
  constexpr int32_t kStrongest = 1'000'000;
  return Type::number({0, kStrongest});
}

Type shift_type() { return Type::number({-limits::kRepeats, limits::kRepeats}); }

std::optional<AttackOdds> lower_if_odds(Emitter& emitter, const Expr& expr) {
  ir::Builder& ir = emitter.ir;
  const auto nesting = emitter.model.effort.nest();
  emitter.model.effort.count_part(expr.span);
  if (const auto* parts = expr.as<form::Against>()) {
    const Value attack = lower_as(emitter, parts->attack, strength_type(), "The attack").value;
    return AttackOdds{attack,
                      lower_as(emitter, parts->defence, strength_type(), "The defence").value,
                      ir.constant(0)};
  }
  if (const auto* parts = expr.as<form::Shifted>()) {
    std::optional<AttackOdds> odds = lower_if_odds(emitter, parts->key);
    if (odds) {
      odds->shift = ir.apply(
          Op::Add, {odds->shift, lower_as(emitter, parts->columns, shift_type(), "A shift").value});
    }
    return odds;
  }
  if (!expr.is<form::Word, form::Call>()) return std::nullopt;
  if (const Binding* binding = emitter.find_binding(expr.name)) {
    if (binding->odds) note_binding(emitter, *binding);
    return binding->odds;
  }
  const syntax::Declaration* named = emitter.model.globals.find(expr.name);
  const auto* function = named == nullptr ? nullptr : named->as<syntax::Function>();
  if (function == nullptr || !function->value.is<form::Against, form::Shifted>())
    return std::nullopt;
  const Expansion inside(emitter, *named, bind_arguments(emitter, expr, function->parameters),
                         expr.span);
  std::optional<AttackOdds> odds = lower_if_odds(emitter, function->value);
  if (!odds) throw Mistake(odds_for_value(function->value.span));
  return odds;
}

NotOneValue odds_for_value(Span span) {
  return NotOneValue({Code::WrongType, span,
                      "Odds and shifts pick a column, so they belong in a table's brackets, as in "
                      "'roll on combat(7 against 3 shifted by 1)'."});
}

Typed shifted_column(Emitter& emitter, const Table& table, const Table::Key& key,
                     const Typed& heading, Value shift, Span span) {
  ir::Builder& ir = emitter.ir;
  const Value own = demand_value(emitter, heading, span).value;
  const Value is_odds =
      ir.apply(Op::Less, {own, ir.constant(static_cast<int32_t>(key.odds.size()))});
  const Value moved =
      within_columns(emitter, table, key, own, ir.select(is_odds, shift, ir.constant(0)), span)
          .value;
  return {key.type, ir.select(is_odds, moved, own)};
}

Typed column_for(Emitter& emitter, const Table& table, const Table::Key& key,
                 const AttackOdds& odds, Span span) {
  ir::Builder& ir = emitter.ir;
  const bool is_open = key.odds.front().takes_lower;
  // With no attack, nothing against nothing would reach every column.
  const Value attacks = ir.apply(Op::Less, {ir.constant(0), odds.attack});
  Value column = ir.constant(is_open ? 0 : -1);
  for (const OddsColumn& each : std::span(key.odds).subspan(is_open ? 1 : 0)) {
    const Value have = ir.apply(Op::Multiply, {odds.attack, ir.constant(each.defence)});
    const Value need = ir.apply(Op::Multiply, {odds.defence, ir.constant(each.attack)});
    const Value reaches =
        each.excludes_own ? ir.apply(Op::Less, {need, have}) : ir.at_least(have, need);
    column = ir.apply(Op::Add, {column, ir.apply(Op::And, {attacks, reaches})});
  }
  const Typed heading = within_columns(emitter, table, key, column, odds.shift, span);
  if (emitter.purpose == Purpose::Rule) {
    Saying account = emitter.account() << Typed{Type::number(), odds.attack} << " against "
                                       << Typed{Type::number(), odds.defence};
    if (ir.known(odds.shift) != 0)
      account << ", shifted by " << Typed{Type::number(), odds.shift} << ",";
    emitter.explain(account << " is " << heading, span);
  }
  return heading;
}

}  // namespace muster
