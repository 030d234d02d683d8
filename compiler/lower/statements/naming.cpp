#include "compiler/lower/statements/naming.h"

#include <algorithm>

#include "compiler/check/usage.h"
#include "compiler/lower/emitter/conversions.h"
#include "compiler/lower/values/aggregates.h"
#include "compiler/lower/values/dice.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/lower/values/kept_lists.h"
#include "compiler/lower/values/odds.h"
#include "compiler/lower/values/throws.h"
#include "compiler/syntax/walk.h"

namespace muster {
namespace {

using ir::Value;
using syntax::Expr;
using syntax::Statement;

/// Keeping the faces of a throw costs the solver dearly, so only its total is kept unless they are
/// read.
bool reads_faces(std::span<const Statement> block, const std::string& name) {
  const auto is_named = [&](const Expr& expr) {
    return expr.is<form::Word>() && expr.name.text == name;
  };
  bool found = false;
  visit_statements(block, [&](const Statement& statement) {
    visit_expressions(statement, [&](const Expr& expr) {
      if (const auto* selection = expr.as<form::Selection>()) found |= is_named(selection->list);
      if (const auto* test = expr.as<form::Contains>()) found |= is_named(test->list);
      if (const auto* member = expr.as<form::Member>()) found |= is_named(member->owner);
      if (const auto* best = expr.as<form::Best>()) found |= is_named(best->list);
      if (const auto* best = expr.as<form::Of>()) found |= is_named(best->owner);
      if (const auto* nth = expr.as<form::Nth>()) found |= is_named(nth->list);
      if (const auto* again = expr.as<form::Reroll>()) found |= is_named(again->dice);
      if (const auto* again = expr.as<form::Explode>()) found |= is_named(again->dice);
      if (expr.name.text == "count") found |= std::ranges::any_of(arguments_of(expr), is_named);
    });
  });
  return found;
}

void bind_throw(Emitter& emitter, const Expr& pool, Binding& binding) {
  const KeptList faces = keep(emitter, lower_list(emitter, pool), pool.span);
  binding.list = faces;
  if (!adds_up(faces.member)) return;
  List members = members_of(emitter, faces);
  // A plain pool's total has the same range whether or not its faces are kept.
  if (is_pool(emitter, pool)) members.fewest = 0;
  binding.typed = total_of_throw(emitter, members, pool.span);
}

void bind_value(Emitter& emitter, const Expr& written, Binding& binding) {
  std::optional<Typed> value =
      emitter.unless_refused<NotOneValue>([&] { return lower(emitter, written); });
  if (!value) {
    binding.odds = lower_if_odds(emitter, written);
    if (!binding.odds) binding.list = keep(emitter, lower_list(emitter, written), written.span);
    return;
  }
  if (binding.is_mutable) {
    const Type type = value->type.base == Type::Base::Word
                          ? value->type
                          : emitter.model.types.declared_like(value->type, written.span);
    const Value first = convert(emitter, *value, type, written.span, "This").value;
    value = {type, emitter.ir.local(type.storage().low, type.storage())};
    emitter.ir.set(value->value, first);
  }
  binding.typed = value;
}

}  // namespace

void lower_let(Emitter& emitter, const Statement& statement, std::span<const Statement> rest) {
  const Expr& written = statement.parts<form::Let>().value;
  if (emitter.scope.size >= limits::kNamesInForce) {
    throw Mistake(Code::Limit, statement.name.span,
                  "At most {} names can be in force at once. Put some of this in an action.",
                  limits::kNamesInForce);
  }
  const auto first_own = static_cast<ptrdiff_t>(emitter.secrets.size());
  Binding binding{.name = statement.name.text,
                  .is_mutable = assigns(rest, statement.name.text),
                  .declared = statement.name.span};
  emitter.model.diagnostics.attempt([&] {
    if (is_throw(emitter, written) && !binding.is_mutable && reads_faces(rest, binding.name)) {
      bind_throw(emitter, written, binding);
    } else {
      bind_value(emitter, written, binding);
    }
    // What is set again has to keep the secrets of the conditions that it was declared under.
    binding.secrets.assign(emitter.secrets.begin() + (binding.is_mutable ? 0 : first_own),
                           emitter.secrets.end());
  });
  binding.given_at = emitter.reveals.now();
  emitter.scope = emitter.scope.with(std::move(binding));
}

}  // namespace muster
