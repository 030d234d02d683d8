#include "compiler/lower/values/arithmetic.h"

#include <algorithm>

#include "compiler/lower/values/dice.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/lower/values/names.h"
#include "compiler/source/text.h"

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
  if (!parts.rounding) {
    throw Mistake(Code::Rounding, expr.name.span,
                  "Say how this division rounds, by adding 'rounded up' or 'rounded down'.");
  }
  if (a.type.base == Base::Time) {
    throw Mistake(Code::WrongType, expr.span, "A time cannot be divided. A length of time can.");
  }
  if (b.type.base != Base::Number) unify(emitter, a, b, expr.span);
  if (parts.right.is<form::Number>() && emitter.ir.known(b.value) == 0) {
    throw Mistake(Code::BadValue, parts.right.span, "Nothing can be divided by zero.");
  }
  ir::Builder& ir = emitter.ir;
  const bool up = parts.rounding.name.text == "up";
  const auto rounded = [&](Value dividend, Value divisor) {
    return up ? negated(emitter, ir.apply(Op::Divide, {negated(emitter, dividend), divisor}))
              : ir.apply(Op::Divide, {dividend, divisor});
  };
  const Vocabulary& vocabulary = emitter.model.vocabulary;
  const Value result =
      rounded(a.value, emitter.check(b.value, {1, ir::kNumberLimit}, parts.right.span,
                                     "This divides by ", vocabulary.format_of(b.type), "."));
  if (b.type.base != Base::Number) return quantity(emitter, Type::number(), result, expr.span);
  if (a.type.base != Base::Distance) return quantity(emitter, a.type, result, expr.span);
  // A distance rounds to whole units, not to the steps that it is stored in.
  const Value steps = ir.constant(vocabulary.units[a.type.subject].steps);
  return quantity(emitter, a.type, ir.apply(Op::Multiply, {rounded(result, steps), steps}),
                  expr.span);
}

Value equal(Emitter& emitter, const Typed& a, const Expr& other, Span span) {
  const Typed b = lower(emitter, other, &a.type);
  const Typed& words = b.type.base == Base::Word ? b : a;
  const Typed& holder = b.type.base == Base::Word ? a : b;
  if (words.type.base == Base::Word && holder.type.base != Base::None &&
      std::ranges::none_of(words.type.words, [&](const std::string& word) {
        return holder.type.find_word(word).has_value();
      })) {
    const Vocabulary& vocabulary = emitter.model.vocabulary;
    throw Mistake(Code::WrongType, other.span, "This is never so: it compares {} with {}.",
                  vocabulary.describe(a.type), vocabulary.describe(b.type));
  }
  const auto [left, right] = unify(emitter, a, b, span);
  return emitter.ir.apply(Op::Equal, {left.value, right.value});
}

std::pair<Typed, Typed> in_order(Emitter& emitter, const Typed& a, Span a_span, const Expr& other) {
  const Typed b = demand_value(emitter, lower(emitter, other, &a.type), other.span);
  const Typed present = demand_value(emitter, a, a_span);
  // The longer list of words is the one that has their order.
  const bool swapped = b.type.words.size() > a.type.words.size();
  auto [first, second] =
      unify(emitter, swapped ? b : present, swapped ? present : b, joined(a_span, other.span));
  if (!first.type.is_quantity() &&
      (first.type.base != Base::Word ||
       first.type.words.size() > std::max(a.type.words.size(), b.type.words.size()))) {
    throw Mistake(Code::WrongType, joined(a_span, other.span),
                  "Only numbers, distances, times and the words of one list have an order.");
  }
  if (swapped) std::swap(first, second);
  return {first, second};
}

void warn_of_early_times(Model& model, const Expr& subject,
                         std::initializer_list<const Expr*> others) {
  if (!subject.is<form::Word>() || subject.name.text != "time") return;
  for (const Expr* other : others) {
    if (other->is<form::Time>()) warn_if_before_play(model, *other);
  }
}

Value compare(Emitter& emitter, const Typed& a, Span a_span, std::string_view sign,
              const Expr& other) {
  const auto [left, right] = in_order(emitter, a, a_span, other);
  const bool flipped = sign == ">" || sign == "<=";
  const Value less = emitter.ir.apply(
      Op::Less, {flipped ? right.value : left.value, flipped ? left.value : right.value});
  return sign.ends_with('=') ? emitter.ir.negate(less) : less;
}

}  // namespace

Value within_limit(Emitter& emitter, Value value, Span span) {
  return emitter.check(
      value, ir::Range::any_number(), span,
      fmt::format("This overflows: the result is larger than {}.", ir::kNumberLimit));
}

Typed lower_quantity(Emitter& emitter, const Expr& expr) {
  const auto& parts = expr.parts<form::Quantity>();
  const Vocabulary& vocabulary = emitter.model.vocabulary;
  const std::string& word = expr.name.text;
  if (names_dice(emitter.model, word)) return lower_pool(emitter, expr);
  if (word == "turn" || word == "turns") return lower_number(emitter, parts.amount);
  const auto unit = vocabulary.units.find(word);
  const auto minutes = minutes_in(word);
  if (unit) emitter.model.globals.note_unit(expr.name);
  if (!unit && !minutes) {
    std::string hint = suggestion(word, vocabulary.units.all_spellings());
    if (hint.empty() && parts.amount.is<form::Number>()) {
      hint = fmt::format(" If it is a distance, declare it with 'unit {}'.", word);
    }
    if (hint.empty()) {
      throw Mistake(Code::Syntax, expr.name.span, "'{}' does not belong after '{}'.", word,
                    emitter.model.sources.text(parts.amount.span));
    }
    throw Mistake(Code::UnknownName, expr.name.span, "There is no unit '{}'.{}", word, hint);
  }
  if (parts.amount.is<form::Number>()) {
    if (const auto literal = read_literal(vocabulary, {parts.amount.name.text + word, expr.span})) {
      return emitter.literal(*literal);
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
  return expr.name.text == "/" ? divide(emitter, expr, left, right)
                               : add(emitter, expr, left, right);
}

Typed lower_between(Emitter& emitter, const form::Between& parts) {
  warn_of_early_times(emitter.model, parts.value, {&parts.low, &parts.high});
  const Typed value = lower(emitter, parts.value);
  const Value from_low = compare(emitter, value, parts.value.span, ">=", parts.low);
  return {Type::yes_no(),
          emitter.ir.apply(
              Op::And, {from_low, compare(emitter, value, parts.value.span, "<=", parts.high)})};
}

Typed lower_comparison(Emitter& emitter, const Expr& expr) {
  ir::Builder& ir = emitter.ir;
  const auto& parts = expr.parts<form::Compare>();
  const Expr& other = parts.right;
  warn_of_early_times(emitter.model, parts.left, {&other});
  const Typed value = lower(emitter, parts.left);
  if (expr.name.text != "is")
    return {Type::yes_no(), compare(emitter, value, parts.left.span, expr.name.text, other)};
  const auto* sum = other.as<form::Arithmetic>();
  if (sum != nullptr && other.name.text == "-" && sum->left.is<form::Number>() &&
      sum->right.is<form::Number>()) {
    throw Mistake(Code::Syntax, other.span,
                  "Outside a table, this would subtract. For a range, write '{} to {}'.",
                  sum->left.name.text, sum->right.name.text);
  }
  if (!other.is<form::OneOf>()) return {Type::yes_no(), equal(emitter, value, other, expr.span)};
  Value found = ir.constant(0);
  for (const Expr& option : other.parts<form::OneOf>().options) {
    found = ir.apply(Op::Or, {found, equal(emitter, value, option, expr.span)});
  }
  return {Type::yes_no(), found};
}

Typed lower_extreme(Emitter& emitter, const Expr& call) {
  const std::span<const Expr> values = arguments_of(call);
  if (values.size() < 2) {
    throw Mistake(Code::Arguments, call.span,
                  "'{}' takes two values or more. For a list, write 'lowest ... among' or 'highest "
                  "... among'.",
                  call.name.text);
  }
  Typed result = lower(emitter, values.front());
  for (const Expr& other : values.subspan(1)) {
    const auto [a, b] = in_order(emitter, result, values.front().span, other);
    result = {a.type, emitter.ir.apply(call.name.text == "min" ? Op::Minimum : Op::Maximum,
                                       {a.value, b.value})};
  }
  return result;
}

}  // namespace muster
