#include "compiler/lower/values/comparisons.h"

#include <algorithm>
#include <span>

#include "compiler/check/moments.h"
#include "compiler/lower/emitter/conversions.h"
#include "compiler/lower/values/aggregates.h"
#include "compiler/lower/values/descriptions.h"
#include "compiler/lower/values/doubts.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/lower/values/names.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

using ir::Op;
using ir::Value;
using syntax::Expr;
using Base = Type::Base;

Value equal(Emitter& emitter, const Typed& a, const Typed& given, const Expr& other, Span span) {
  const Typed b = respelt(emitter, given, a.type);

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

/// The last minute of a date that is written with no time, such as `2 July` or `March 1942`.
std::optional<int32_t> end_of_date(const Emitter& emitter, const Typed& value, const Expr& other) {
  const bool may_be_date =
      other.is<form::Time>() ||
      (other.is<form::Quantity>() && other.parts<form::Quantity>().amount.is<form::Number>());
  if (value.type.base != Base::Time || !may_be_date) return std::nullopt;
  const auto date = Moment::read({std::string(emitter.model.sources.text(other.span)), other.span});
  return date && !date->has_time ? std::optional(date->last_minute(emitter.model.program.calendar))
                                 : std::nullopt;
}

Value compare(Emitter& emitter, const Typed& a, Span a_span, std::string_view sign,
              const Expr& other) {
  auto [left, right] = in_order(emitter, a, a_span, other);
  if (const auto end = sign == ">" || sign == "<=" ? end_of_date(emitter, a, other) : std::nullopt)
    right.value = emitter.ir.constant(*end);
  const bool flipped = sign == ">" || sign == "<=";
  const Value less = emitter.ir.apply(
      Op::Less, {flipped ? right.value : left.value, flipped ? left.value : right.value});
  return sign.ends_with('=') ? emitter.ir.negate(less) : less;
}

/// The ends of something like `1-3` or `1-3 hexes`, which in a table is a range.
std::optional<form::Between> as_printed_range(const Expr& value, const Expr& other) {
  const auto* sum = other.name.text == "-" ? other.as<form::Arithmetic>() : nullptr;
  const auto is_figure = [](const Expr& end) {
    return (end.is<form::Quantity>() ? end.parts<form::Quantity>().amount : end).is<form::Number>();
  };
  if (sum == nullptr || !is_figure(sum->left) || !is_figure(sum->right)) return std::nullopt;
  const bool shares_unit = sum->left.is<form::Number>() && sum->right.is<form::Quantity>();
  return form::Between{
      value,
      shares_unit ? Expr{form::Quantity{sum->left}, sum->left.span, sum->right.name} : sum->left,
      sum->right};
}

/// The time of day that is written, if that is what the subject is compared with. Midnight is 0.
std::optional<int32_t> hour_for(Emitter& emitter, const Expr& subject, const Expr& other) {
  if (!subject.is<form::Word>() || subject.name.text != "time_of_day" ||
      !other.is<form::Time, form::Number>())
    return std::nullopt;
  const Type time = Type::time();
  const int32_t minutes = emitter.model.constant(other, &time).value;
  return minutes >= 0 && minutes <= kMinutesPerDay ? std::optional(minutes % kMinutesPerDay)
                                                   : std::nullopt;
}

Value is_between(Emitter& emitter, const Typed& value, const form::Between& parts) {
  const std::optional<int32_t> from = hour_for(emitter, parts.value, parts.low);
  const std::optional<int32_t> to = hour_for(emitter, parts.value, parts.high);
  if (from && to && *from != *to) {
    return is_among(emitter, value.value,
                    *from < *to ? std::vector<ir::Range>{{*from, *to}}
                                : std::vector<ir::Range>{{*from, kMinutesPerDay}, {0, *to}});
  }
  if (parts.low.is<form::Number>() && parts.high.is<form::Number>() &&
      read_hundredths(parts.low.name.text) > read_hundredths(parts.high.name.text)) {
    emitter.model.diagnostics.warn(
        Code::DeadRule, joined(parts.low.span, parts.high.span),
        "This range runs backwards, so nothing is in it. Put the lower end first.");
  }
  const Value from_low = compare(emitter, value, parts.value.span, ">=", parts.low);
  return emitter.ir.apply(Op::And,
                          {from_low, compare(emitter, value, parts.value.span, "<=", parts.high)});
}

/// What follows "is" or "are".
Value is_like(Emitter& emitter, const Typed& value, const Expr& comparison, const Expr& other) {
  const bool is_plural = comparison.name.text == "are";
  if (const Value described = fits_description(emitter, value, other, is_plural)) return described;
  if (as_printed_range({}, other)) warn_of_dash(emitter.model, other, "subtraction");
  const Expr& subject = comparison.parts<form::Compare>().left;
  if (const auto hour = hour_for(emitter, subject, other))
    return emitter.ir.equals(value.value, *hour);
  if (value.type.base == Base::Text && other.is<form::Text>()) {
    warn_of_misspelt_text(emitter, value, other.parts<form::Text>().pieces.front().name.text,
                          other.span);
  }
  const Typed given = lower(emitter, other, &value.type);
  if (const auto end = end_of_date(emitter, value, other))
    return is_among(emitter, value.value, {{emitter.ir.range(given.value).low, *end}});
  warn_if_between_turns(emitter.model, subject, other);
  if (is_plural && value.type.base == Base::Entity && given.type.base == Base::YesNo) {
    return demand_value(emitter, given, other.span).value;
  }
  const Value is_equal = equal(emitter, value, given, other, comparison.span);
  warn_if_never_equal(emitter, {subject, other}, value, is_equal);
  return is_equal;
}

}  // namespace

Typed lower_comparison(Emitter& emitter, const Expr& expr) {
  ir::Builder& ir = emitter.ir;
  const auto& parts = expr.parts<form::Compare>();
  const Expr& other = parts.right;
  const bool is_ordering = !is_among(expr.name.text, {"is", "are"});
  warn_of_early_times(emitter.model, parts.left, {&other});
  const auto lower_left = [&] { return lower(emitter, parts.left); };
  const bool may_be_list = !is_ordering && other.is<form::Word>() && other.name.text == "empty";
  const std::optional<Typed> value =
      may_be_list ? emitter.unless_refused<NotOneValue>(lower_left) : lower_left();
  if (!value) return {Type::yes_no(), ir.negate(any_of(emitter, lower_list(emitter, parts.left)))};
  if (is_ordering)
    return {Type::yes_no(), compare(emitter, *value, parts.left.span, expr.name.text, other)};

  // Two distances have always been subtracted here, and rules that do so keep their games.
  if (const auto range = as_printed_range(parts.left, other);
      range && other.parts<form::Arithmetic>().left.is<form::Number>() &&
      (range->high.is<form::Number>() || value->type.base != Base::Number)) {
    warn_of_dash(emitter.model, other, "range");
    return {Type::yes_no(), is_between(emitter, *value, *range)};
  }
  if (!other.is<form::OneOf>()) return {Type::yes_no(), is_like(emitter, *value, expr, other)};
  Value found = ir.constant(0);
  for (const Expr& option : other.parts<form::OneOf>().options)
    found = ir.apply(Op::Or, {found, is_like(emitter, *value, expr, option)});
  return {Type::yes_no(), found};
}

Typed lower_between(Emitter& emitter, const form::Between& parts) {
  warn_of_early_times(emitter.model, parts.value, {&parts.low, &parts.high});
  return {Type::yes_no(), is_between(emitter, lower(emitter, parts.value), parts)};
}

Typed lower_contains(Emitter& emitter, const form::Contains& parts, Span span) {
  const List list = lower_list(emitter, parts.list);
  const Typed wanted = lower(emitter, parts.value, &list.member);
  const auto is_wanted = [&](const Typed& member) {
    return equal(emitter, member, wanted, parts.value, span);
  };
  return {Type::yes_no(), any_of(emitter, filtered(emitter, list, is_wanted))};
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
