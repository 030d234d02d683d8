#include "compiler/lower/values/throws.h"

#include "compiler/lower/values/aggregates.h"
#include "compiler/lower/values/dice.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/lower/values/list_parts.h"
#include "compiler/lower/values/ordering.h"
#include "compiler/source/limits.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

using ir::Op;
using syntax::Expr;

/// A total is the same whichever way its dice explode, so it need not say.
Expr for_total(const Expr& expr) {
  const auto* explosion = expr.as<form::Explode>();
  if (explosion == nullptr || explosion->into != form::Explode::Into::Unsaid) return expr;
  form::Explode settled = *explosion;
  settled.into = form::Explode::Into::OneDie;
  return {settled, expr.span};
}

/// Whether a name from `let` or `for`, or a field of the entity in hand, is spelt like this.
bool hides_definition(const Emitter& emitter, const std::string& name) {
  for (const Binding* binding = emitter.scope.innermost.get(); binding != nullptr;
       binding = binding->outer.get()) {
    const bool lends = binding->lends_fields && binding->typed &&
                       binding->typed->type.base == Type::Base::Entity &&
                       emitter.model.kinds[binding->typed->type.subject].fields.contains(name);
    if (lends || binding->name == name) return true;
  }
  return false;
}

Typed number_to_keep(Emitter& emitter, const Expr& best) {
  return lower_as(emitter, best.parts<form::Best>().count, Type::number({0, limits::kRepeats}),
                  "The number to keep");
}

List best_members(Emitter& emitter, const Expr& best, ir::Value count) {
  const auto& parts = best.parts<form::Best>();
  List list = lower_list(emitter, parts.list);
  if (list.member.base == Type::Base::Entity) {
    throw Mistake(Code::WrongType, best.span,
                  "These are not numbers, so say what ranks them, as in 'first 2 Unit in order of "
                  "{} size'.",
                  best.name.text);
  }
  demand_rank(emitter, list.member, parts.list.span);
  list.name = {};
  return best_of(emitter, list, count, best.name.text == "highest", best.span);
}

Typed lower_best_value(Emitter& emitter, const Expr& best, const Type* hint) {
  const auto& parts = best.parts<form::Best>();
  // The unit in `highest 2 of 3d6 inches` is that of the total.
  if (const auto* length = parts.list.as<form::Quantity>();
      length != nullptr && !is_pool(emitter, parts.list)) {
    const Expr dice{form::Best{parts.count, length->amount}, best.span, best.name};
    return lower(emitter, {form::Quantity{dice}, best.span, parts.list.name}, hint);
  }
  const Typed count = number_to_keep(emitter, best);
  const List kept = best_members(emitter, best, count.value);
  if (!adds_up(kept.member)) {
    if (kept.most > 1) throw list_for_value(emitter, best.span, hint);
    return nth_of(emitter, kept, emitter.ir.constant(1));
  }
  Typed total = total_of_throw(emitter, kept, best.span);
  if (!kept.die.empty() && emitter.purpose >= Purpose::Rule) {
    Saying account = emitter.account() << "keeps the " << best.name.text;
    if (emitter.ir.known(count.value) != 1) account << " " << count;
    emitter.explain(account << ": " << total, best.span);
  }
  return total;
}

}  // namespace

Expr as_best(Model& model, const Expr& expr) {
  if (expr.is<form::Best>()) return expr;
  const auto* of = expr.as<form::Of>();
  if (of == nullptr || !of->kind.is<form::Word>() ||
      !is_among(of->kind.name.text, {"highest", "lowest"}) || model.kinds.find(of->kind.name)) {
    return {};
  }
  const Expr one{form::Number{}, of->kind.span, {"1", of->kind.span}};
  return {form::Best{one, of->owner}, expr.span, of->kind.name};
}

List lower_best(Emitter& emitter, const Expr& best) {
  return best_members(emitter, best, number_to_keep(emitter, best).value);
}

bool is_throw(Emitter& emitter, const Expr& expr) {
  Model& model = emitter.model;
  const Expr* meant = &expr;
  // A definition that uses itself is reported where it is lowered.
  for (int32_t depth = 0; depth < limits::kNesting && meant->is<form::Word, form::Call>();
       ++depth) {
    const bool is_own_name = depth == 0 && hides_definition(emitter, meant->name.text);
    const syntax::Declaration* named = is_own_name ? nullptr : model.globals.find(meant->name.text);
    const auto* definition = named == nullptr ? nullptr : named->as<syntax::Function>();
    if (definition == nullptr) return false;
    meant = &definition->value;
  }
  return is_pool(emitter, *meant) || meant->is<form::Reroll, form::Explode>() ||
         as_best(model, *meant);
}

Typed lower_throw(Emitter& emitter, const Expr& expr, const Type* hint) {
  if (const Expr best = as_best(emitter.model, expr)) return lower_best_value(emitter, best, hint);
  const List dice = lower_list(emitter, for_total(expr));
  if (adds_up(dice.member)) return total_of_throw(emitter, dice, expr.span);
  if (dice.most > 1) throw list_for_value(emitter, expr.span, hint);
  return nth_of(emitter, dice, emitter.ir.constant(1));
}

bool adds_up(const Type& member) { return member.is_quantity() && member.base != Type::Base::Time; }

Typed total_of_throw(Emitter& emitter, const List& dice, Span span) {
  ir::Builder& ir = emitter.ir;
  Typed total = total_of(emitter, dice, [](const Typed& face) { return face; }, span);
  const int64_t least = dice.fewest * dice.member_range().low;
  if (least > 0 && least <= ir.range(total.value).high)
    total.value = ir.apply(Op::Maximum, {total.value, ir.constant(static_cast<int32_t>(least))});
  return total;
}

}  // namespace muster
