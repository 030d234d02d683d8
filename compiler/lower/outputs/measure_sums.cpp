// Arithmetic and comparisons on measures. What never came about is none, and here that is no fault:
// a sum with it is none, and it is neither before nor after anything.

#include <algorithm>
#include <span>

#include "compiler/lower/model/restore.h"
#include "compiler/lower/outputs/measure_reader.h"
#include "compiler/lower/values/aggregates.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/lower/values/names.h"
#include "compiler/source/text.h"
#include "compiler/syntax/walk.h"

namespace muster {

using ir::Op;
using ir::Value;
using syntax::Expr;

namespace {

bool is_comparison(const Expr& expr) { return expr.is<form::Compare, form::Between>(); }

bool tests_equality(const Expr& expr) {
  return expr.is<form::Compare>() && is_among(expr.name.text, {"is", "are"});
}

bool is_word_among(const Expr& expr, std::initializer_list<std::string_view> words) {
  return expr.is<form::Word>() && is_among(expr.name.text, words);
}

bool means_never(const Expr& expr) {
  const auto* several = expr.as<form::OneOf>();
  return expr.is<form::None>() || is_word_among(expr, {"never"}) ||
         (several != nullptr && std::ranges::any_of(several->options, means_never));
}

Expr with_never_as_none(const Expr& expr) {
  if (is_word_among(expr, {"never"})) return {form::None{}, expr.span, expr.name};
  if (!expr.is<form::OneOf>()) return expr;
  form::OneOf several = expr.parts<form::OneOf>();
  std::ranges::transform(several.options, several.options.begin(), with_never_as_none);
  return {std::move(several), expr.span, expr.name};
}

bool is_literal(const Expr& expr) {
  bool only_figures = true;
  syntax::visit_expressions(expr, [&](const Expr& part) {
    only_figures &= part.is<form::Number, form::Time, form::Quantity, form::None, form::OneOf,
                            form::Arithmetic, form::Negate>() ||
                    is_word_among(part, {"never", "last_turn"});
  });
  return only_figures;
}

/// None unless it is arithmetic or a comparison.
std::vector<Expr> operands_of(const Expr& expr) {
  if (const auto* sum = expr.as<form::Arithmetic>()) return {sum->left, sum->right};
  if (const auto* negation = expr.as<form::Negate>()) return {negation->value};
  if (const auto* range = expr.as<form::Between>()) return {range->value, range->low, range->high};
  if (const auto* test = expr.as<form::Compare>()) {
    if (!is_word_among(test->right, {"empty"})) return {test->left, test->right};
  }
  const auto* call = expr.as<form::Call>();
  return call != nullptr && is_among(expr.name.text, {"min", "max"}) ? call->arguments
                                                                     : std::vector<Expr>{};
}

Expr with_operands(const Expr& expr, const std::vector<Expr>& operands) {
  const auto make = [&](auto parts) { return Expr{std::move(parts), expr.span, expr.name}; };
  if (const auto* sum = expr.as<form::Arithmetic>())
    return make(form::Arithmetic{operands[0], operands[1], sum->rounding});
  if (expr.is<form::Negate>()) return make(form::Negate{operands[0]});
  if (expr.is<form::Between>()) return make(form::Between{operands[0], operands[1], operands[2]});
  if (expr.is<form::Compare>()) return make(form::Compare{operands[0], operands[1]});
  return make(form::Call{operands});
}

/// Whether `is` has to look inside its value, as it does for `is odd` and `is 1-3`.
bool needs_values(const Expr& expr) {
  if (!tests_equality(expr)) return true;
  const Expr& other = expr.parts<form::Compare>().right;
  return other.is<form::Arithmetic>() || is_word_among(other, {"odd", "even"});
}

/// The minutes of a number such as 930 or 1400, if it is past the last turn and can be a time.
std::optional<int32_t> minutes_in_figure(const Model& model, const Expr& number) {
  const std::string& text = number.name.text;
  if (!number.is<form::Number>() || text.size() < 3 || text.size() > 4 || !is_digits(text) ||
      model.program.calendar.turn_starts.empty() ||
      trimmed(model.sources.text({number.span.file, 0, number.span.begin})).ends_with("turn")) {
    return std::nullopt;
  }
  const int32_t figure = std::stoi(text);
  if (figure <= model.program.turns || figure > 2400 || figure % 100 >= 60) return std::nullopt;
  return (figure / 100 * 60) + (figure % 100);
}

/// What a turn is compared with. Three figures are a time only if play has begun by then, since 200
/// is hardly meant for 2 AM.
Expr as_turn_or_time(Model& model, const Expr& expr, bool& has_changed) {
  if (expr.is<form::OneOf>()) {
    form::OneOf several = expr.parts<form::OneOf>();
    for (Expr& option : several.options) option = as_turn_or_time(model, option, has_changed);
    return {std::move(several), expr.span, expr.name};
  }
  const auto minutes = minutes_in_figure(model, expr);
  if (minutes && expr.name.text.size() == 4) {
    warn_if_before_play(model, {form::Time{}, expr.span, expr.name});
  } else if (minutes && *minutes >= model.program.calendar.turn_starts.front()) {
    has_changed = true;
    return {form::Number{}, expr.span, {"0" + expr.name.text, expr.span}};
  } else {
    warn_if_past_last_turn(model, expr);
  }
  return expr;
}

}  // namespace

bool MeasureReader::gives_a_turn(const Expr& expr) const {
  if (const auto* owned = expr.as<form::Of>()) return gives_a_turn(owned->kind);
  if (const auto* unless = expr.as<form::Otherwise>()) return gives_a_turn(unless->value);
  if (const auto* extreme = expr.as<form::Aggregate>())
    return expr.name.text != "total" && gives_a_turn(extreme->value);
  if (const auto* sum = expr.as<form::Arithmetic>()) {
    return is_among(expr.name.text, {"+", "-"}) &&
           gives_a_turn(sum->left) != gives_a_turn(sum->right);
  }
  if (expr.is<form::Call>()) {
    return std::ranges::any_of(operands_of(expr),
                               [&](const Expr& each) { return gives_a_turn(each); });
  }
  return expr.is<form::Word, form::Member>() &&
         std::ranges::any_of(called(expr.name.text), [&](size_t at) {
           return own_->lowered[at].timing == ir::Measure::Timing::FirstTurnWhen;
         });
}

Expr MeasureReader::with_times_in_full(const Expr& comparison) const {
  std::vector<Expr> operands = operands_of(comparison);
  if (std::ranges::any_of(operands,
                          [](const Expr& each) { return is_word_among(each, {"turn"}); })) {
    for (const Expr& operand : operands) warn_if_past_last_turn(*model_, operand);
    return {};
  }
  if (std::ranges::none_of(operands, [&](const Expr& each) { return gives_a_turn(each); }))
    return {};
  bool has_changed = false;
  for (Expr& operand : operands) operand = as_turn_or_time(*model_, operand, has_changed);
  return has_changed ? with_operands(comparison, operands) : Expr{};
}

bool MeasureReader::speaks_of_time(Emitter& emitter, const Expr& expr) const {
  const auto* several = expr.as<form::OneOf>();
  const std::vector<Expr> operands = several == nullptr ? operands_of(expr) : several->options;
  if (!operands.empty()) {
    return std::ranges::any_of(operands, [&](const Expr& operand) {
      return !is_comparison(operand) && speaks_of_time(emitter, operand);
    });
  }
  if (mentions_one(expr)) return false;
  // There is no turn 1400 in a game of a few days.
  if (expr.is<form::Number>())
    return expr.name.text.size() == 4 && minutes_in_figure(*model_, expr).has_value();
  Type::Base base = Type::Base::None;
  emitter.ir.discarding([&] {
    const auto value = emitter.unless_refused<Mistake>([&] { return lower(emitter, expr); });
    if (value) base = value->type.base;
  });
  return base == Type::Base::Time || base == Type::Base::Duration;
}

Typed MeasureReader::with_values(Emitter& emitter, const Expr& expr,
                                 const std::vector<std::optional<Typed>>& values) {
  const Restore scope(emitter.scope);
  std::vector<Expr> operands = operands_of(expr);
  for (size_t at = 0; at < values.size(); ++at) {
    if (!values[at]) continue;
    const std::string name = fmt::format("value {} at {}", at, emitter.scope.size);
    emitter.scope = emitter.scope.with({.name = name, .typed = values[at]});
    operands[at] = syntax::word({name, operands[at].span});
  }
  const Type first = values[0].value_or(Typed{}).type;
  if (tests_equality(expr) && first.is_quantity() && !first.find_word("never"))
    operands[1] = with_never_as_none(operands[1]);
  const Expr plain = with_operands(expr, operands);
  const Restore passing(passing_, &plain);
  return lower(emitter, plain);
}

Typed MeasureReader::unless_none(Emitter& emitter, const Expr& expr,
                                 std::vector<std::optional<Typed>> values) {
  ir::Builder& ir = emitter.ir;
  // The earliest of several is still the earliest if another never comes.
  const bool passes_over = expr.is<form::Call>() && expr.name.text == "min";
  Value all_have_one = ir.constant(1);
  Value any_has_one = ir.constant(0);
  for (std::optional<Typed>& value : values) {
    if (!value || !ir.range(value->value).may_be_none()) {
      any_has_one = ir.constant(1);
      continue;
    }
    const Value has_one = ir.negate(ir.equals(value->value, ir::kNone));
    all_have_one = ir.apply(Op::And, {all_have_one, has_one});
    any_has_one = ir.apply(Op::Or, {any_has_one, has_one});
    Value sure = emitter.surely(value->value);
    if (passes_over) sure = ir.select(has_one, sure, ir.constant(value->type.storage().high));
    value = {value->type.or_none(false), sure};
  }
  const Value is_known = passes_over ? any_has_one : all_have_one;
  if (ir.known(is_known) == 1) return with_values(emitter, expr, values);
  Type type;
  const Value result = emitter.guarded(is_known, [&] {
    const Typed found = with_values(emitter, expr, values);
    type = found.type;
    return found.value;
  });
  if (is_comparison(expr)) return {type, ir.apply(Op::And, {is_known, result})};
  return {type.or_none(), ir.select(is_known, result, ir.constant(ir::kNone))};
}

/// Only the verdict is kept, so that the solver need not tell apart all the turns that give it.
Typed MeasureReader::judged(Emitter& emitter, const Expr& comparison, size_t place,
                            const Occasion& occasion) {
  const std::vector<Expr> operands = operands_of(comparison);
  for (const Expr& operand : operands) {
    if (operand.is<form::Time>()) warn_if_before_play(*model_, operand);
  }
  const int32_t variable = record(occasion, [&](Emitter& inner) {
    std::vector<std::optional<Typed>> values(operands.size());
    const Typed moment = now(inner, comparison.span);
    values[place] = {moment.type.or_none(), moment.value};
    return with_values(inner, comparison, values).value;
  });
  const Value verdict = emitter.ir.load(variable, occasion.slot);
  const bool takes_never = tests_equality(comparison) && means_never(operands[1 - place]);
  return {Type::yes_no(), takes_never ? emitter.ir.negate(emitter.ir.equals(verdict, 0))
                                      : emitter.ir.equals(verdict, 1)};
}

/// Only which came first is kept, and the two are compared as 1 and 2.
Typed MeasureReader::in_which_order(Emitter& emitter, const Expr& comparison, const Occasion& left,
                                    const Occasion& right) {
  const std::vector<int32_t> flags{record_flag(left), record_flag(right)};
  const auto is_awaited = [&](Emitter& inner, size_t place) {
    return inner.ir.equals(inner.load(flags[place]), ir::kNone);
  };
  const auto one_leads = [&](Emitter& inner) {
    const Value first = is_awaited(inner, 0);
    return inner.ir.negate(inner.ir.apply(Op::Equal, {first, is_awaited(inner, 1)}));
  };
  const auto later_place = [&](Emitter& inner) { return is_awaited(inner, 1); };
  const int32_t later =
      records.add({Record::Sort::FirstTurn, ir::kNoId, during_play(ir::kNoId, one_leads),
                   during_play(ir::kNoId, later_place)},
                  comparison.span);
  ir::Builder& ir = emitter.ir;
  std::vector<std::optional<Typed>> ranks(2);
  for (int32_t place = 0; place < 2; ++place) {
    const Value rank =
        ir.select(ir.equals(emitter.load(later), place), ir.constant(2), ir.constant(1));
    ranks[place] = {Type::number().or_none(),
                    ir.select(is_awaited(emitter, place), ir.constant(ir::kNone), rank)};
  }
  return tests_equality(comparison) ? with_values(emitter, comparison, ranks)
                                    : unless_none(emitter, comparison, ranks);
}

std::optional<Typed> MeasureReader::compare_occasions(Emitter& emitter, const Expr& comparison) {
  const std::vector<Expr> operands = operands_of(comparison);
  const auto literals = std::ranges::count_if(operands, is_literal);
  if (literals + 1 == std::ssize(operands)) {
    const auto free = std::ranges::find_if_not(operands, is_literal);
    const auto occasion = occasion_in(emitter, *free);
    if (!occasion) return std::nullopt;
    return judged(emitter, comparison, free - operands.begin(), *occasion);
  }
  if (!comparison.is<form::Compare>()) return std::nullopt;
  const auto left = occasion_in(emitter, operands[0]);
  const auto right = left ? occasion_in(emitter, operands[1]) : std::nullopt;
  if (!left || !right || left->kind != ir::kNoId || right->kind != ir::kNoId) return std::nullopt;
  return in_which_order(emitter, comparison, *left, *right);
}

/// It passes over those that have none, as `highest` and `lowest` do.
Typed MeasureReader::total_of_those_with_one(Emitter& emitter, const form::Aggregate& parts) {
  const List list = lower_list(emitter, parts.list);
  const Scope outer = emitter.scope;
  const auto term = [&](const Typed& member) -> Typed {
    const Restore inner(emitter.scope, scope_for(outer, list, member));
    const Typed value = lower(emitter, parts.value);
    ir::Builder& ir = emitter.ir;
    return {value.type.or_none(false), ir.select(ir.equals(value.value, ir::kNone), ir.constant(0),
                                                 emitter.surely(value.value))};
  };
  return total_of(emitter, list, term, parts.value.span);
}

std::optional<Typed> MeasureReader::read_sum(Emitter& emitter, const Expr& expr) {
  if (const auto* total = expr.name.text == "total" ? expr.as<form::Aggregate>() : nullptr) {
    if (mentions_one(total->value)) return total_of_those_with_one(emitter, *total);
  }
  if (const Expr in_full = is_comparison(expr) ? with_times_in_full(expr) : Expr{})
    return lower(emitter, in_full);
  const std::vector<Expr> operands = operands_of(expr);
  if (operands.empty() || !mentions_one(expr)) return std::nullopt;
  const Restore by_clock(is_by_clock_,
                         (is_by_clock_ && !is_comparison(expr)) || speaks_of_time(emitter, expr));
  if (is_comparison(expr)) {
    if (auto verdict = compare_occasions(emitter, expr)) return verdict;
  }
  std::vector<std::optional<Typed>> values(operands.size());
  for (size_t at = 0; at < operands.size(); ++at) {
    // What follows `is` may be a word of the value before it, or may describe that.
    const bool may_describe =
        at == 1 && tests_equality(expr) && operands[at].is<form::Word, form::OneOf>();
    if (!may_describe && mentions_one(operands[at])) values[at] = lower(emitter, operands[at]);
  }
  return needs_values(expr) ? unless_none(emitter, expr, values)
                            : with_values(emitter, expr, values);
}

}  // namespace muster
