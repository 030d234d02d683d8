#include "compiler/lower/statements/assignments.h"

#include <algorithm>

#include "compiler/lower/emitter/secrets.h"
#include "compiler/lower/values/arithmetic.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/lower/values/names.h"
#include "compiler/lower/values/setting_fields.h"

namespace muster {
namespace {

using ir::Value;
using syntax::Expr;
using syntax::Statement;

/// The value that an assignment gives its target, whose present value `read` gives.
Typed new_value(Emitter& emitter, const Statement& statement, const Type& type,
                const std::function<Typed()>& read) {
  const auto& parts = statement.parts<form::Assign>();
  const std::string what = "'" + parts.target.name.text + "'";
  if (statement.name.text == "=") return lower_as(emitter, parts.value, type, what);
  const Typed change = lower(emitter, parts.value);
  const Expr sum{form::Arithmetic{parts.target, parts.value}, statement.span, statement.name};
  return convert(emitter, lower_arithmetic(emitter, sum, read(), change), type, statement.span,
                 what);
}

void assign_local(Emitter& emitter, const Statement& statement, const Binding& binding) {
  const auto& parts = statement.parts<form::Assign>();
  if (!binding.typed && (binding.list || binding.odds)) {
    throw Mistake(Code::NotSettable, parts.target.span,
                  "'{}' names {}, which cannot be set again. Use another 'let'.", binding.name,
                  binding.list ? "a list" : "odds");
  }
  if (!binding.typed) throw Mistake::already_reported();
  if (!binding.is_mutable) {
    throw Mistake(Code::NotSettable, parts.target.span,
                  "'{}' cannot be set. Only a name from 'let' can, or a field or a track.",
                  binding.name);
  }
  const Typed value = new_value(emitter, statement, binding.typed->type,
                                [&] { return lower(emitter, parts.target); });
  Value knower;
  {
    const Restore its_own(emitter.secrets, binding.secrets);
    knower = who_knows(emitter);
  }
  demand_audience_may_know(emitter, knower, statement.span,
                           fmt::format("Setting '{}'", binding.name));
  emitter.ir.set(binding.typed->value, value.value);
  if (const Holder name{.name = binding.declared}; !is_common_knowledge(emitter, name))
    note_change(emitter, name);
}

void advance_clock(Emitter& emitter, const Statement& statement) {
  const auto& parts = statement.parts<form::Assign>();
  emitter.demand_rule(statement.span, "advance the clock");
  if (emitter.model.clock == ir::kNoId) {
    throw Mistake(Code::NotSettable, parts.target.span,
                  "Here the time follows from 'turns last', so a rule cannot set it.");
  }
  const Typed time = new_value(emitter, statement, Type::time(),
                               [&] { return current_time(emitter, statement.span); });
  demand_may_know(emitter, {}, statement.span, "Advancing the clock");
  emitter.store(emitter.model.clock, time.value);
  emitter.explain(emitter.saying() << "the time is now " << time, statement.span);
}

}  // namespace

void lower_assignment(Emitter& emitter, const Statement& statement) {
  const Expr& target = statement.parts<form::Assign>().target;
  if (target.is<form::Word>()) {
    if (const Binding* binding = emitter.find_binding(target.name)) {
      assign_local(emitter, statement, *binding);
      return;
    }
    if (target.name.text == "time") {
      advance_clock(emitter, statement);
      return;
    }
  }
  const Place place = lower_place(emitter, target);
  demand_settable(emitter, *place.field, target.span);
  set_field(emitter, place, statement.span, [&] {
    return new_value(emitter, statement, place.field->type,
                     [&] { return read_field(emitter, *place.field, place.entity, target.span); });
  });
}

}  // namespace muster
