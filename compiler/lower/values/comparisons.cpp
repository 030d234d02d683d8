#include "compiler/lower/values/comparisons.h"

#include <algorithm>
#include <span>

#include "compiler/lower/emitter/conversions.h"
#include "compiler/lower/values/aggregates.h"
#include "compiler/lower/values/descriptions.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/lower/values/names.h"
#include "compiler/source/text.h"
#include "runtime/ir/describe.h"

namespace muster {
namespace {

using ir::Op;
using ir::Value;
using syntax::Expr;
using Base = Type::Base;

/// A text that differs from one of a table's only in its capitals or by a slip is never equal to
/// it.
void warn_of_misspelt_text(Emitter& emitter, const Typed& value, const Typed& text, Span span) {
  const ir::Range possible = emitter.ir.range(value.value);
  const std::optional<int32_t> written = emitter.ir.known(text.value);
  if (!written || possible.contains(*written) || possible.low >= possible.high) return;
  Model& model = emitter.model;
  const std::vector<std::string>& texts =
      model.program.formats[model.vocabulary.format_of(value.type)].labels;
  if (possible.high >= std::ssize(texts)) return;
  model.effort.budget.spend_on_values(8 * possible.width(), span);
  const auto near =
      closest(texts[*written], {texts.begin() + possible.low, texts.begin() + possible.high + 1});
  if (near)
    model.diagnostics.warn(Code::Ambiguous, span,
                           fmt::format("It is never spelt like this. Did you mean \"{}\"?", *near));
}

Value equal(Emitter& emitter, const Typed& a, const Typed& given, const Expr& other, Span span) {
  const Typed b = respelt(emitter, given, a.type);
  if (a.type.base == Base::Text && b.type.base == Base::Text && other.is<form::Text>())
    warn_of_misspelt_text(emitter, a, b, other.span);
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

void warn_of_dash(Emitter& emitter, const Expr& other, std::string_view reading) {
  const auto& sum = other.parts<form::Arithmetic>();
  const Sources& sources = emitter.model.sources;
  emitter.model.diagnostics.warn(
      Code::Ambiguous, other.span,
      fmt::format("This could be a range or a subtraction, and is read as a {}. For a range, write "
                  "'{} to {}'.",
                  reading, sources.text(sum.left.span), sources.text(sum.right.span)));
}

Value is_between(Emitter& emitter, const Typed& value, const form::Between& parts) {
  const Value from_low = compare(emitter, value, parts.value.span, ">=", parts.low);
  return emitter.ir.apply(Op::And,
                          {from_low, compare(emitter, value, parts.value.span, "<=", parts.high)});
}

/// What follows "is" or "are".
Value is_like(Emitter& emitter, const Typed& value, const Expr& comparison, const Expr& other) {
  const bool is_plural = comparison.name.text == "are";
  if (const Value described = fits_description(emitter, value, other, is_plural)) return described;
  if (as_printed_range({}, other)) warn_of_dash(emitter, other, "subtraction");
  const Typed given = lower(emitter, other, &value.type);
  if (is_plural && value.type.base == Base::Entity && given.type.base == Base::YesNo) {
    return demand_value(emitter, given, other.span).value;
  }
  return equal(emitter, value, given, other, comparison.span);
}

void warn_if_between_turns(Model& model, const Expr& subject, const Expr& moment) {
  const std::vector<int32_t>& starts = model.program.calendar.turn_starts;
  if (!subject.is<form::Word>() || subject.name.text != "time" || !moment.is<form::Time>() ||
      starts.empty() || model.ruleset.all<syntax::Play>().empty() ||
      !model.ruleset.own_files.contains(moment.span.file)) {
    return;
  }
  const Type time = Type::time();
  const int32_t minutes = model.constant(moment, &time).value;
  if (minutes < starts.front() || std::ranges::binary_search(starts, minutes)) return;
  model.diagnostics.warn(Code::BadTime, moment.span,
                         fmt::format("No turn starts at {}, so it is never that time.",
                                     ir::describe_time(model.program.calendar, minutes)));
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

  warn_if_between_turns(emitter.model, parts.left, other);
  // Two distances have always been subtracted here, and rules that do so keep their games.
  if (const auto range = as_printed_range(parts.left, other);
      range && other.parts<form::Arithmetic>().left.is<form::Number>() &&
      (range->high.is<form::Number>() || value->type.base != Base::Number)) {
    warn_of_dash(emitter, other, "range");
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
