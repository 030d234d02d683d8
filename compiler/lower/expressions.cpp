#include "compiler/lower/expressions.h"

#include "compiler/lower/calls.h"
#include "compiler/lower/cards.h"
#include "compiler/lower/choices.h"
#include "compiler/lower/dice.h"
#include "compiler/lower/lists.h"
#include "compiler/lower/names.h"
#include "compiler/lower/statements.h"
#include "compiler/lower/tables.h"

namespace muster {
namespace {

using ir::Op;
using ir::Value;
using syntax::Expr;
using K = Expr::Kind;

Typed lower_literal(Emitter& emitter, const Expr& expr, const Type* hint) {
  Vocabulary& vocabulary = emitter.model.vocabulary;
  if (expr.kind == K::None) return emitter.literal({Type{}, ir::kNone});
  if (expr.kind == K::Cell && hint != nullptr) {
    return emitter.literal({*hint, read_value(vocabulary, expr.name, *hint, "This")});
  }
  if (const auto literal = read_literal(vocabulary, expr.name)) return emitter.literal(*literal);
  if (expr.kind == K::Number) {
    throw Mistake(Code::BadValue, expr.span,
                  "Only a distance or a length of time can have a fraction, to two places.");
  }
  throw Mistake(Code::BadValue, expr.span, "'{}' cannot be read as a value.", expr.name.text);
}

Typed lower_text(Emitter& emitter, const Expr& expr, const Type* hint) {
  if (expr.operands.size() > 1) {
    throw Mistake(Code::OutOfPlace, expr[1].span,
                  "Values in braces belong in 'tell' and in messages. This text has to be fixed.");
  }
  const syntax::Name words{expr[0].name.text, expr.span};
  // A quoted name is the way to mention a roster line that has no id.
  const Type type = hint != nullptr && hint->base == Type::Base::Entity ? *hint : Type::text();
  return emitter.literal({type, read_value(emitter.model.vocabulary, words, type, "This")});
}

Typed lower_logic(Emitter& emitter, const Expr& expr) {
  const Value first = lower_condition(emitter, expr[0]);
  if (expr.kind == K::Not) return {Type::yes_no(), emitter.ir.negate(first)};
  const bool is_and = expr.kind == K::And;
  if (expr[0].kind == K::Compare && expr[1].kind == K::Number) {
    throw Mistake(Code::Syntax, expr[1].span,
                  "To compare with several values, write 'is one of (5, 6)'.");
  }
  const Value second = emitter.guarded(is_and ? first : emitter.ir.negate(first),
                                       [&] { return lower_condition(emitter, expr[1]); });
  return {Type::yes_no(), emitter.ir.apply(is_and ? Op::And : Op::Or, {first, second})};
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
  const Value condition = lower_condition(emitter, expr[0]);
  const Typed a = lower_if(emitter, condition, expr[1], hint);
  const Typed b =
      lower_if(emitter, emitter.ir.negate(condition), expr[2], hint == nullptr ? &a.type : hint);
  return choose_between(emitter, condition, a, b, expr.span);
}

Typed lower_otherwise(Emitter& emitter, const Expr& expr, const Type* hint) {
  const Typed value = lower(emitter, expr[0], hint);
  const Value is_none = emitter.ir.equals(value.value, ir::kNone);
  Typed fallback = lower_if(emitter, is_none, expr[1], hint == nullptr ? &value.type : hint);
  if (value.type.base == Type::Base::None) return fallback;
  const Value present = emitter.ir.range(value.value).only_none()
                            ? emitter.ir.constant(value.type.range.low)
                            : emitter.surely(value.value);
  return choose_between(emitter, emitter.ir.negate(is_none), {value.type.or_none(false), present},
                        fallback, expr.span);
}

Typed dispatch(Emitter& emitter, const Expr& expr, const Type* hint) {
  switch (expr.kind) {
    case K::Number:
    case K::Time:
    case K::Truth:
    case K::None:
    case K::Cell: return lower_literal(emitter, expr, hint);
    case K::Text: return lower_text(emitter, expr, hint);
    case K::Dice:
    case K::Except: return lower_dice(emitter, expr, true);
    case K::Quantity: return lower_quantity(emitter, expr);
    case K::Name: return lower_name(emitter, expr, hint);
    case K::This: return lower_this(emitter, expr);
    case K::Member: return lower_member(emitter, expr);
    case K::Call: return lower_call(emitter, expr, hint);
    case K::Negate: return lower_negation(emitter, expr);
    case K::Arithmetic: {
      const Typed a = lower(emitter, expr[0]);
      return lower_arithmetic(emitter, expr, a, lower(emitter, expr[1]));
    }
    case K::Compare:
    case K::Between: return lower_comparison(emitter, expr);
    case K::Holds: return lower_holds(emitter, expr);
    case K::And:
    case K::Or:
    case K::Not: return lower_logic(emitter, expr);
    case K::Conditional: return lower_conditional(emitter, expr, hint);
    case K::Otherwise: return lower_otherwise(emitter, expr, hint);
    case K::Any: return {Type::yes_no(), any_of(emitter, lower_list(emitter, expr[0]))};
    case K::Aggregate: return lower_aggregate(emitter, expr);
    case K::Pick: return pick(emitter, lower_list(emitter, expr[0]), expr);
    case K::RollOn: return lower_roll_on(emitter, expr);
    case K::Draw: return lower_draw(emitter, expr);
    case K::Choice: return lower_choice(emitter, expr);
    case K::New: return lower_creation(emitter, expr);
    default: throw ListForValue(expr.span);
  }
}

}  // namespace

Typed lower(Emitter& emitter, const Expr& expr, const Type* hint) {
  Model& model = emitter.model;
  const Restore nesting(model.nesting, model.nesting + 1);
  model.count_part(expr.span);
  emitter.ir.at(expr.span);
  Typed value = dispatch(emitter, expr, hint);
  // A value carries the words of its type wherever it goes.
  int64_t bytes = std::ssize(expr.name.text) + (64 * std::ssize(emitter.secrets));
  for (const std::string& word : value.type.words) bytes += 32 + std::ssize(word);
  model.budget.spend_on_values(bytes / 4, expr.span);
  return value;
}

Typed lower_as(Emitter& emitter, const Expr& expr, const Type& type, std::string_view what) {
  if (expr.kind == K::Cell) {
    return emitter.literal({type, read_value(emitter.model.vocabulary, expr.name, type, what)});
  }
  const Typed value = lower(emitter, expr, &type);
  const Typed converted = convert(emitter, value, type, expr.span, what);
  // A computed value may sit in a branch that guards it, but a literal is wrong wherever it is.
  const Expr& core = expr.kind == K::Negate || expr.kind == K::Quantity ? expr[0] : expr;
  const auto known = emitter.ir.known(value.value);
  if (known && (core.kind == K::Number || core.kind == K::None) && !type.range.contains(*known)) {
    const Vocabulary& vocabulary = emitter.model.vocabulary;
    throw Mistake(Code::BadValue, expr.span, "{} has to be {}, not {}.", what,
                  vocabulary.describe_fully(type),
                  vocabulary.describe(Constant{value.type, *known}));
  }
  return converted;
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

void when_holds(Emitter& emitter, const Expr& condition, const Scope& scope,
                const std::function<void()>& body) {
  if (!condition) {
    body();
  } else if (condition.kind == K::And) {
    // Nesting lets an engine skip the second test, and the body, when the first fails.
    when_holds(emitter, condition[0], scope,
               [&] { when_holds(emitter, condition[1], scope, body); });
  } else {
    Value holds;
    {
      const Restore inner(emitter.scope, scope);
      holds = lower_condition(emitter, condition);
    }
    emitter.ir.when(holds, body);
  }
}

}  // namespace muster
