#include "compiler/lower/values/expressions.h"

#include "compiler/lower/values/aggregates.h"
#include "compiler/lower/values/arithmetic.h"
#include "compiler/lower/values/calls.h"
#include "compiler/lower/values/cards.h"
#include "compiler/lower/values/choices.h"
#include "compiler/lower/values/comparisons.h"
#include "compiler/lower/values/descriptions.h"
#include "compiler/lower/values/dice.h"
#include "compiler/lower/values/list_parts.h"
#include "compiler/lower/values/lists.h"
#include "compiler/lower/values/names.h"
#include "compiler/lower/values/odds.h"
#include "compiler/lower/values/ordering.h"
#include "compiler/lower/values/setting_fields.h"
#include "compiler/lower/values/table_uses.h"
#include "compiler/lower/values/throws.h"

namespace muster {
namespace {

using ir::Op;
using ir::Value;
using syntax::Expr;

Typed lower_literal(Emitter& emitter, const Expr& expr, const Type* hint) {
  Vocabulary& vocabulary = emitter.model.vocabulary;
  if (expr.is<form::None>()) return emitter.literal({Type{}, ir::kNone});
  if (expr.is<form::Cell>() && hint != nullptr) {
    return emitter.literal({*hint, read_value(vocabulary, expr.name, *hint, "This")});
  }
  const auto literal = read_literal(vocabulary, expr.name);
  const bool may_be_time = expr.is<form::Time>() ? !literal
                                                 : expr.is<form::Number>() && hint != nullptr &&
                                                       hint->base == Type::Base::Time;
  if (const auto time =
          may_be_time ? read_minutes(vocabulary, expr.name, Type::Base::Time) : std::nullopt) {
    return emitter.literal({Type::time(), *time});
  }
  if (literal && expr.is<form::Time>() && literal->type.base != Type::Base::Distance) {
    // Where only a time can stand, '0600' is no number and '1300 hours' no length of time.
    return emitter.literal({Type::time(), read_value(vocabulary, expr.name, Type::time(), "This")});
  }
  if (literal) return emitter.literal(*literal);
  if (expr.is<form::Number>()) {
    throw Mistake(Code::BadValue, expr.span,
                  "Only a distance or a length of time can have a fraction, to two places.");
  }
  throw Mistake(Code::BadValue, expr.span, "'{}' cannot be read as a value.", expr.name.text);
}

Typed lower_text(Emitter& emitter, const Expr& expr, const Type* hint) {
  const std::vector<Expr>& pieces = expr.parts<form::Text>().pieces;
  if (pieces.size() > 1) {
    throw Mistake(Code::OutOfPlace, pieces[1].span,
                  "Values in braces belong in 'tell' and in messages. This text has to be fixed.");
  }
  const syntax::Name words{pieces.front().name.text, expr.span};
  // A quoted name is the way to mention a roster line that has no id.
  const bool is_value = hint != nullptr && (hint->base == Type::Base::Entity ||
                                            !hint->words.empty() || hint->digits > 0);
  const Type type = is_value ? *hint : Type::text();
  return emitter.literal({type, read_value(emitter.model.vocabulary, words, type, "This")});
}

Typed lower_logic(Emitter& emitter, Op op, const Expr& left, const Expr& right) {
  const Value first = lower_condition(emitter, left);
  if (left.is<form::Compare>() && right.is<form::Number>()) {
    throw Mistake(Code::Syntax, right.span,
                  "To compare with several values, write 'is one of (5, 6)'.");
  }
  const Value second = emitter.guarded(op == Op::And ? first : emitter.ir.negate(first),
                                       [&] { return lower_condition(emitter, right); });
  return {Type::yes_no(), emitter.ir.apply(op, {first, second})};
}

/// An expression that is worked out only if the condition holds.
Typed lower_if(Emitter& emitter, Value condition, const Expr& expr, const Type* hint) {
  if (emitter.ir.known(condition) == 1) return lower(emitter, expr, hint);
  Type type;
  const Value value = emitter.guarded(condition, [&] {
    const Typed inner = lower(emitter, expr, hint);
    type = inner.type;
    return inner.value;
  });
  return {type, value};
}

Typed choose_between(Emitter& emitter, Value condition, const Typed& a, const Typed& b, Span span) {
  const auto [first, second] = unify(emitter, a, b, span);
  if (const auto known = emitter.ir.known(condition)) return *known == 1 ? first : second;
  return {first.type, emitter.ir.select(condition, first.value, second.value)};
}

Typed lower_conditional(Emitter& emitter, const Expr& expr, const Type* hint) {
  const auto& parts = expr.parts<form::Conditional>();
  const Value condition = lower_condition(emitter, parts.condition);
  const Typed a = lower_if(emitter, condition, parts.if_so, hint);
  const Typed b = lower_if(emitter, emitter.ir.negate(condition), parts.if_not,
                           hint == nullptr ? &a.type : hint);
  return choose_between(emitter, condition, a, b, expr.span);
}

Typed lower_otherwise(Emitter& emitter, const Expr& expr, const Type* hint) {
  const auto& parts = expr.parts<form::Otherwise>();
  const Typed value = lower(emitter, parts.value, hint);
  const Value is_none = emitter.ir.equals(value.value, ir::kNone);
  Typed fallback = lower_if(emitter, is_none, parts.fallback, hint == nullptr ? &value.type : hint);
  if (value.type.base == Type::Base::None) return fallback;
  const Value present = emitter.ir.range(value.value).only_none()
                            ? emitter.ir.constant(value.type.range.low)
                            : emitter.surely(value.value);
  return choose_between(emitter, emitter.ir.negate(is_none), {value.type.or_none(false), present},
                        fallback, expr.span);
}

Typed dispatch(Emitter& emitter, const Expr& expr, const Type* hint) {
  using form::Among;
  // The longest chains go through these two, and a visit would add a frame to each link.
  if (expr.is<form::Word>()) return lower_name(emitter, expr, hint);
  if (expr.is<form::Call>()) return lower_call(emitter, expr, hint);
  return expr.visit(
      [&](const Among<form::Number, form::Time, form::Truth, form::None, form::Cell> auto&) {
        return lower_literal(emitter, expr, hint);
      },
      [&](const form::Text&) { return lower_text(emitter, expr, hint); },
      [&](const form::Dice&) {
        // Beside a result that can be the code D2, that is what it means.
        const std::string& code = expr.name.text;
        const Vocabulary& vocabulary = emitter.model.vocabulary;
        const bool is_code =
            hint != nullptr && (hint->find_word(code) ||
                                (hint->base == Type::Base::Text && vocabulary.knows_text(code)));
        return is_code ? lower_name(emitter, syntax::word(expr.name), hint)
                       : lower_dice(emitter, expr, true);
      },
      [&](const form::Except&) { return lower_dice(emitter, expr, true); },
      [&](const form::Chance&) { return lower_chance(emitter, expr); },
      [&](const form::Contains& parts) { return lower_contains(emitter, parts, expr.span); },
      [&](const form::Neighbour& parts) { return lower_neighbour(emitter, expr.name, parts.word); },
      [&](const Among<form::Against, form::Shifted> auto&) -> Typed {
        throw odds_for_value(expr.span);
      },
      [&](const form::Few& parts) {
        if (!picks_one_die(emitter, expr)) throw list_for_value(emitter, expr.span, hint);
        return lower(emitter, parts.of_dice, hint);
      },
      [&](const form::Quantity&) { return lower_quantity(emitter, expr, hint); },
      [&](const form::This&) { return lower_this(emitter, expr); },
      [&](const form::Member& parts) {
        const bool is_of_list = is_part_of_list(expr.name) && (parts.owner.is<form::Selection>() ||
                                                               is_throw(emitter, parts.owner));
        return is_of_list ? list_part(emitter, lower_list(emitter, parts.owner), expr.name)
                          : lower_member(emitter, expr, hint);
      },
      [&](const form::Nth&) { return lower_nth(emitter, expr); },
      [&](const Among<form::Best, form::Reroll, form::Explode> auto&) {
        return lower_throw(emitter, expr, hint);
      },
      [&](const form::Negate&) { return lower_negation(emitter, expr); },
      [&](const form::Arithmetic& parts) {
        const Typed left = lower(emitter, parts.left);
        return lower_arithmetic(emitter, expr, left, lower(emitter, parts.right));
      },
      [&](const form::Compare&) { return lower_comparison(emitter, expr); },
      [&](const form::Between& parts) { return lower_between(emitter, parts); },
      [&](const form::Holds&) { return lower_holds(emitter, expr); },
      [&](const form::And& parts) {
        return lower_logic(emitter, Op::And, parts.left, parts.right);
      },
      [&](const form::Or& parts) { return lower_logic(emitter, Op::Or, parts.left, parts.right); },
      [&](const form::Not& parts) {
        return Typed{Type::yes_no(), emitter.ir.negate(lower_condition(emitter, parts.condition))};
      },
      [&](const form::Conditional&) { return lower_conditional(emitter, expr, hint); },
      [&](const form::Otherwise&) { return lower_otherwise(emitter, expr, hint); },
      [&](const form::Any& parts) {
        return Typed{Type::yes_no(), any_of(emitter, lower_list(emitter, parts.list))};
      },
      [&](const form::Aggregate&) { return lower_aggregate(emitter, expr); },
      [&](const form::Pick& parts) { return pick(emitter, lower_list(emitter, parts.list), expr); },
      [&](const form::RollOn&) { return lower_roll_on(emitter, expr, hint); },
      [&](const form::Draw&) { return lower_draw(emitter, expr); },
      [&](const form::Choice&) { return lower_choice(emitter, expr); },
      [&](const form::New&) { return lower_creation(emitter, expr); },
      [&](const Among<form::Of, form::Numbers, form::OneOf, form::Selection> auto&) -> Typed {
        if (as_best(emitter.model, expr)) return lower_throw(emitter, expr, hint);
        if (expr.is<form::Of>()) demand_kind_before_of(emitter.model, expr);
        throw list_for_value(emitter, expr.span, hint);
      },
      [](const Among<form::Prose, form::Ranking, form::Happening, form::OnTurn, form::AtTime,
                     form::When, form::Delayed, form::Word, form::Call> auto&) -> Typed {
        throw ir::InternalError("this form is lowered above, or with the one that it is part of");
      });
}

/// A value carries the words of its type wherever it goes.
[[gnu::noinline]] void pay_for_words(Emitter& emitter, const Expr& expr, const Type& type) {
  int64_t bytes = std::ssize(expr.name.text) + (64 * std::ssize(emitter.secrets));
  for (const std::string& word : type.words) bytes += 32 + std::ssize(word);
  emitter.model.effort.budget.spend_on_values(bytes / 4, expr.span);
}

[[gnu::noinline]] Typed converted_to(Emitter& emitter, const Expr& expr, const Typed& value,
                                     const Type& type, std::string_view what) {
  const Typed converted = convert(emitter, value, type, expr.span, what);
  // A computed value may sit in a branch that guards it, but a literal is wrong wherever it is.
  const Expr* core = &expr;
  if (const auto* negation = expr.as<form::Negate>()) core = &negation->value;
  if (const auto* quantity = expr.as<form::Quantity>()) core = &quantity->amount;
  const auto known = emitter.ir.known(value.value);
  if (known && core->is<form::Number, form::None>() && !type.range.contains(*known)) {
    const Vocabulary& vocabulary = emitter.model.vocabulary;
    throw Mistake(Code::BadValue, expr.span, "{} has to be {}, not {}.", what,
                  vocabulary.describe_fully(type),
                  vocabulary.describe(Constant{value.type, *known}));
  }
  return converted;
}

}  // namespace

Typed lower(Emitter& emitter, const Expr& expr, const Type* hint) {
  const auto nesting = emitter.model.effort.nest();
  emitter.model.effort.count_part(expr.span);
  emitter.ir.at(expr.span);
  auto asked = emitter.lower_first ? emitter.lower_first(emitter, expr, hint) : std::nullopt;
  Typed value = asked ? std::move(*asked) : dispatch(emitter, expr, hint);
  pay_for_words(emitter, expr, value.type);
  return value;
}

Typed lower_as(Emitter& emitter, const Expr& expr, const Type& type, std::string_view what) {
  if (expr.is<form::Cell>()) {
    return emitter.literal({type, read_value(emitter.model.vocabulary, expr.name, type, what)});
  }
  return converted_to(emitter, expr, lower(emitter, expr, &type), type, what);
}

Value lower_condition(Emitter& emitter, const Expr& expr) {
  return lower_as(emitter, expr, Type::yes_no(), "A condition").value;
}

Typed lower_side(Emitter& emitter, const Expr& expr, std::string_view what) {
  return lower_as(emitter, expr, emitter.model.vocabulary.entity_type(ir::kSideKind), what);
}

Typed lower_number(Emitter& emitter, const Expr& expr) {
  return lower_as(emitter, expr, Type::number(), "This");
}

std::vector<ir::Builder::Block> open_where_holds(Emitter& emitter, const Expr& condition,
                                                 const Scope& scope) {
  std::vector<ir::Builder::Block> blocks;
  for (std::vector parts{&condition}; condition && !parts.empty();) {
    const Expr& part = *parts.back();
    parts.pop_back();
    if (const auto* both = part.as<form::And>()) {
      // Nesting lets an engine skip the second test, and the body, when the first fails.
      parts.push_back(&both->right);
      if (both->left) parts.push_back(&both->left);
      continue;
    }
    const Restore inner(emitter.scope, scope);
    blocks.push_back(emitter.ir.open_when(lower_condition(emitter, part)));
  }
  return blocks;
}

}  // namespace muster
