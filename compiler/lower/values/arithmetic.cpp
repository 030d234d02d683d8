#include "compiler/lower/values/arithmetic.h"

#include <algorithm>

#include "compiler/lower/values/descriptions.h"
#include "compiler/lower/values/dice.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/lower/values/names.h"
#include "compiler/source/text.h"
#include "compiler/syntax/line_patterns.h"

namespace muster {
namespace {

using ir::Op;
using ir::Value;
using syntax::Expr;
using Base = Type::Base;

Typed demand_quantity(Emitter& emitter, const Typed& value, Span span) {
  if (!value.type.is_quantity()) {
    throw Mistake(Code::WrongType, span,
                  "Arithmetic needs a number, a distance or a time, but this is {}.",
                  emitter.model.vocabulary.describe(value.type));
  }
  return demand_value(emitter, value, span, false);
}

Typed quantity(Emitter& emitter, Type type, Value value, Span span) {
  type.range = ir::Range::any_number();
  type.digits = 0;
  return {type, within_limit(emitter, value, span)};
}

Value negated(Emitter& emitter, Value value) {
  return emitter.ir.apply(Op::Subtract, {emitter.ir.constant(0), value});
}

Typed add(Emitter& emitter, const Expr& expr, const Typed& a, const Typed& b) {
  const bool subtracts = expr.name.text.starts_with('-');
  Type type = a.type;
  if (a.type.base == Base::Time && b.type.base == Base::Time) {
    if (!subtracts) {
      throw Mistake(Code::WrongType, expr.span,
                    "Two times cannot be added. Add a length of time, such as '2 hours'.");
    }
    type = Type::duration();
  } else if (a.type.base != Base::Time || b.type.base != Base::Duration) {
    unify(emitter, a, b, expr.span);
  }
  return quantity(emitter, type,
                  emitter.ir.apply(subtracts ? Op::Subtract : Op::Add, {a.value, b.value}),
                  expr.span);
}

Typed multiply(Emitter& emitter, const Expr& expr, const Typed& a, const Typed& b) {
  const Type& type = a.type.base == Base::Number ? b.type : a.type;
  if ((a.type.base != Base::Number && b.type.base != Base::Number) || type.base == Base::Time) {
    const Vocabulary& vocabulary = emitter.model.vocabulary;
    throw Mistake(Code::WrongType, expr.span, "This multiplies {} by {}, which means nothing.",
                  vocabulary.describe(a.type), vocabulary.describe(b.type));
  }
  return quantity(emitter, type, emitter.ir.apply(Op::Multiply, {a.value, b.value}), expr.span);
}

Typed divide(Emitter& emitter, const Expr& expr, const Typed& a, const Typed& b) {
  const auto& parts = expr.parts<form::Arithmetic>();
  const bool is_remainder = expr.name.text == "mod";
  if (!parts.rounding && !is_remainder) {
    throw Mistake(Code::Rounding, expr.name.span,
                  "Say how this division rounds, by adding 'rounded up', 'rounded down' or "
                  "'rounded to nearest'.");
  }
  if (a.type.base == Base::Time) {
    throw Mistake(Code::WrongType, expr.span, "A time cannot be divided. A length of time can.");
  }
  if (b.type.base != Base::Number) unify(emitter, a, b, expr.span);
  if (parts.right.is<form::Number>() && emitter.ir.known(b.value) == 0) {
    throw Mistake(Code::BadValue, parts.right.span, "Nothing can be divided by zero.");
  }
  ir::Builder& ir = emitter.ir;
  const std::string& way = parts.rounding.name.text;
  const auto rounded = [&](Value dividend, Value divisor) {
    if (way == "up")
      return negated(emitter, ir.apply(Op::Divide, {negated(emitter, dividend), divisor}));
    const Value down = ir.apply(Op::Divide, {dividend, divisor});
    if (way == "down") return down;
    const Value left = remainder_of(emitter, dividend, divisor);
    return ir.apply(Op::Add, {down, ir.at_least(left, ir.apply(Op::Subtract, {divisor, left}))});
  };
  const Vocabulary& vocabulary = emitter.model.vocabulary;
  const Value divisor = emitter.check(b.value, {1, ir::kNumberLimit}, parts.right.span,
                                      "This divides by ", vocabulary.format_of(b.type), ".");
  if (is_remainder) {
    unify(emitter, a, b, expr.span);
    return quantity(emitter, a.type, remainder_of(emitter, a.value, divisor), expr.span);
  }
  // Rounding to the nearest twice could take a distance past the half.
  const bool rounds_again =
      way == "nearest" && a.type.base == Base::Distance && b.type.base == Base::Number;
  const Value result =
      rounds_again ? ir.apply(Op::Divide, {a.value, divisor}) : rounded(a.value, divisor);
  if (b.type.base != Base::Number) return quantity(emitter, Type::number(), result, expr.span);
  if (a.type.base != Base::Distance) return quantity(emitter, a.type, result, expr.span);
  // A distance rounds to whole units, not to the steps that it is stored in.
  const Value steps = ir.constant(vocabulary.units[a.type.subject].steps);
  return quantity(emitter, a.type, ir.apply(Op::Multiply, {rounded(result, steps), steps}),
                  expr.span);
}

}  // namespace

Value remainder_of(Emitter& emitter, Value a, Value b) {
  ir::Builder& ir = emitter.ir;
  // These bounds never bite. They are how the verifier sees that nothing overflows.
  const auto between = [&](Value value, int32_t low, int32_t high) {
    return ir.apply(Op::Minimum,
                    {ir.apply(Op::Maximum, {value, ir.constant(low)}), ir.constant(high)});
  };
  const int32_t largest = ir.range(b).high;
  // For a negative number, count back from the multiple above it, so that the product stays small.
  const Value is_negative = ir.apply(Op::Less, {a, ir.constant(0)});
  const Value size = between(
      ir.select(is_negative, ir.apply(Op::Subtract, {ir.constant(-1), a}), a), 0, ir::kNumberLimit);
  const Value whole =
      between(ir.apply(Op::Multiply, {ir.apply(Op::Divide, {size, b}), b}), 0, ir::kNumberLimit);
  const Value left = between(ir.apply(Op::Subtract, {size, whole}), 0, largest - 1);
  const Value back = ir.apply(Op::Subtract, {ir.apply(Op::Subtract, {b, ir.constant(1)}), left});
  return between(ir.select(is_negative, back, left), 0, largest - 1);
}

Value within_limit(Emitter& emitter, Value value, Span span) {
  return emitter.check(
      value, ir::Range::any_number(), span,
      fmt::format("This overflows: the result is larger than {}.", ir::kNumberLimit));
}

Typed lower_quantity(Emitter& emitter, const Expr& expr, const Type* hint) {
  const auto& parts = expr.parts<form::Quantity>();
  const Vocabulary& vocabulary = emitter.model.vocabulary;
  const std::string& word = expr.name.text;
  if (names_dice(emitter.model, word)) return lower_pool(emitter, expr);
  if (word == "turn" || word == "turns") return lower_number(emitter, parts.amount);
  const auto unit = vocabulary.units.find(word);
  const auto minutes = unit ? std::nullopt : minutes_in_any(word);
  if (!unit && is_among(word, {"round", "rounds"})) return lower_number(emitter, parts.amount);
  if (parts.amount.is<form::Word>() && is_among(parts.amount.name.text, {"next", "previous"}) &&
      !is_declared(emitter, parts.amount.name)) {
    return lower_neighbour(emitter, parts.amount.name, syntax::word(expr.name));
  }
  // Such as `2 July`, and `1300 hours` where a time is wanted.
  if (!unit && parts.amount.is<form::Number>() &&
      (!minutes || (hint != nullptr && hint->base == Base::Time))) {
    if (const auto time = read_minutes(vocabulary, {parts.amount.name.text + " " + word, expr.span},
                                       Base::Time)) {
      return emitter.literal({Type::time(), *time});
    }
  }
  if (!unit && is_among(word, {"month", "months", "year", "years"})) {
    throw Mistake(Code::BadValue, expr.span,
                  "Months differ in length, so only 'turns last' can use them. Count this in "
                  "turns, weeks or days.");
  }
  if (const std::string_view advice = syntax::advice_on_throw(word);
      !unit && !advice.empty() && is_plain_dice(emitter, parts.amount)) {
    throw Mistake(Code::Syntax, expr.name.span, "{}", advice);
  }
  if (unit) emitter.model.globals.note_unit(expr.name);
  if (!unit && !minutes) {
    std::string advice = suggestion(word, vocabulary.units.all_spellings());
    if (advice.empty() && parts.amount.is<form::Number>()) {
      advice = fmt::format(" If it is a distance, declare it with 'unit {}'.", word);
    }
    if (advice.empty()) {
      throw Mistake(Code::Syntax, expr.name.span, "'{}' does not belong after '{}'.", word,
                    emitter.model.sources.text(parts.amount.span));
    }
    throw Mistake(Code::UnknownName, expr.name.span, "There is no unit '{}'.{}", word, advice);
  }
  if (parts.amount.is<form::Number>()) {
    const syntax::Name written{parts.amount.name.text + word, expr.span};
    if (const auto literal = read_literal(vocabulary, written)) return emitter.literal(*literal);
    if (const auto length =
            unit ? std::nullopt : read_minutes(vocabulary, written, Base::Duration)) {
      return emitter.literal({Type::duration(), *length});
    }
    throw Mistake(Code::BadValue, expr.span, "This is finer than {}.",
                  unit ? "a hundredth" : "a minute");
  }
  const Value amount = lower_number(emitter, parts.amount).value;
  const Value scale =
      emitter.ir.constant(unit ? vocabulary.units[*unit].steps : minutes.value_or(1));
  return quantity(emitter, unit ? Type::distance(*unit) : Type::duration(),
                  emitter.ir.apply(Op::Multiply, {amount, scale}), expr.span);
}

Typed lower_negation(Emitter& emitter, const Expr& expr) {
  const auto& parts = expr.parts<form::Negate>();
  const Typed value = demand_quantity(emitter, lower(emitter, parts.value), parts.value.span);
  return quantity(emitter, value.type, negated(emitter, value.value), expr.span);
}

Typed lower_arithmetic(Emitter& emitter, const Expr& expr, const Typed& a, const Typed& b) {
  const auto& parts = expr.parts<form::Arithmetic>();
  const Typed left = demand_quantity(emitter, a, parts.left.span);
  const Typed right = demand_quantity(emitter, b, parts.right.span);
  if (expr.name.text == "*") return multiply(emitter, expr, left, right);
  return expr.name.text == "/" || expr.name.text == "mod" ? divide(emitter, expr, left, right)
                                                          : add(emitter, expr, left, right);
}

}  // namespace muster
