#include "compiler/lower/values/calls.h"

#include <algorithm>

#include "compiler/lower/emitter/secrets.h"
#include "compiler/lower/values/aggregates.h"
#include "compiler/lower/values/arithmetic.h"
#include "compiler/lower/values/comparisons.h"
#include "compiler/lower/values/descriptions.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/lower/values/lists.h"
#include "compiler/lower/values/table_uses.h"
#include "compiler/source/text.h"

namespace muster {

using syntax::Declaration;
using syntax::Expr;

Scope bind_arguments(Emitter& emitter, const Expr& call,
                     const std::vector<syntax::Parameter>& parameters) {
  const std::span<const Expr> arguments = arguments_of(call);
  if (arguments.size() != parameters.size()) {
    std::vector<std::string> names;
    std::ranges::transform(parameters, std::back_inserter(names),
                           [](const auto& parameter) { return parameter.name.text; });
    if (names.empty())
      throw Mistake(Code::Arguments, call.span, "'{}' takes no values.", call.name.text);
    throw Mistake(Code::Arguments, call.span, "'{}' needs {} in brackets.", call.name.text,
                  listed(names, "and"));
  }
  Scope scope = emitter.scope.without_names();
  for (size_t at = 0; at < parameters.size(); ++at) {
    const std::string& name = parameters[at].name.text;
    const Type type = emitter.model.types.resolve(parameters[at].type);
    const size_t first_secret = emitter.secrets.size();
    const Typed argument =
        lower_as(emitter, arguments[at], type, fmt::format("The {} of {}", name, call.name.text));
    name_secrets(emitter, first_secret, parameters[at].name.span);
    settle_use(emitter, first_secret, Secret::Use::Argument);
    scope = scope.with({.name = name, .typed = argument, .declared = parameters[at].name.span});
    if (at == 0 && type.base == Type::Base::Entity && !type.range.optional) scope.actor = argument;
  }
  return scope;
}

Typed lower_call(Emitter& emitter, const Expr& expr, const Type* hint) {
  const std::string& name = expr.name.text;
  if (name == "min" || name == "max") return lower_extreme(emitter, expr);
  if (name == "count") {
    if (arguments_of(expr).size() != 1)
      throw Mistake(Code::Arguments, expr.span, "'count' takes one list.");
    return count_of(emitter, lower_list(emitter, arguments_of(expr).front()), expr.span);
  }
  const Declaration* declaration = emitter.model.globals.find(expr.name);
  if (declaration == nullptr && is_among(name, {"next", "previous"}) &&
      arguments_of(expr).size() == 1) {
    return lower_neighbour(emitter, expr.name, arguments_of(expr).front());
  }
  if (declaration == nullptr) {
    std::vector<std::string> known = emitter.model.globals.names();
    known.insert(known.end(), {"count", "min", "max"});
    throw Mistake(Code::UnknownName, expr.name.span, "There is no table or definition '{}'.{}",
                  name, suggestion(name, known));
  }
  if (declaration->as<syntax::Table>() != nullptr) {
    return lower_look_up(emitter, expr, *declaration, hint);
  }
  if (const auto* function = declaration->as<syntax::Function>()) {
    const Expansion inside(emitter, *declaration,
                           bind_arguments(emitter, expr, function->parameters), expr.span);
    return lower(emitter, function->value, hint);
  }
  if (declaration->as<syntax::Action>() != nullptr) {
    throw Mistake(Code::OutOfPlace, expr.span,
                  "'{}' is an action, and gives no value. Put it on a line of its own.", name);
  }
  throw Mistake(Code::Arguments, expr.span, "'{}' takes no brackets.", name);
}

Expansion::Expansion(Emitter& emitter, const Declaration& definition, Scope scope, Span used_at)
    : scope_(emitter.scope, std::move(scope)), expanding_(emitter.expanding) {
  if (std::ranges::count(emitter.expanding, &definition) > 0) {
    throw Mistake(Code::Circular, used_at,
                  "'{}' uses itself, so it might never finish. Use 'repeat', with a limit.",
                  definition.name.text);
  }
  emitter.expanding.push_back(&definition);
}

}  // namespace muster
