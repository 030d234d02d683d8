#include <algorithm>

#include "compiler/lower/expressions.h"
#include "compiler/lower/names.h"
#include "compiler/lower/secrets.h"
#include "compiler/lower/statements.h"

namespace muster {
namespace {

using ir::Op;
using ir::Value;
using syntax::Expr;
using syntax::Statement;

/// The value that an assignment gives its target, whose present value `read` gives.
Typed new_value(Emitter& emitter, const Statement& statement, const Type& type,
                const std::function<Typed()>& read) {
  const std::string what = "'" + statement[0].name.text + "'";
  if (statement.name.text == "=") return lower_as(emitter, statement[1], type, what);
  const Typed change = lower(emitter, statement[1]);
  const Expr sum{Expr::Kind::Arithmetic, statement.span, statement.name, statement.operands};
  return convert(emitter, lower_arithmetic(emitter, sum, read(), change), type, statement.span,
                 what);
}

void store_field(Emitter& emitter, const Place& place, const Typed& value, Span span) {
  const Field& field = *place.field;
  const Value knower = knower_of(emitter, field, place.entity.value);
  demand_may_know(emitter, knower, span, fmt::format("Setting '{}'", field.name()));
  emitter.ir.at(span);
  emitter.ir.store(field.variable, place.entity.value, value.value);
  // A secret that has been revealed is secret again once it changes.
  std::erase_if(emitter.revealed, [&](const Secret& shown) { return shown.field == &field; });
  Saying account = emitter.saying();
  if (field.kind != ir::kNoId) account << place.entity << ": ";
  emitter.say(ir::Message::Channel::Explained, knower ? knower : emitter.ir.constant(ir::kEveryone),
              account << field.name() << " is now " << value, span);
}

void assign_local(Emitter& emitter, const Statement& statement, const Binding& binding) {
  if (!binding.typed) throw Mistake::already_reported();
  if (!binding.is_mutable) {
    throw Mistake(Code::NotSettable, statement[0].span,
                  "'{}' cannot be set. Only a name from 'let' can, or a field or a track.",
                  binding.name);
  }
  const Typed value = new_value(emitter, statement, binding.typed->type,
                                [&] { return lower(emitter, statement[0]); });
  Value knower;
  {
    const Restore its_own(emitter.secrets, binding.secrets);
    knower = who_knows(emitter);
  }
  if (emitter.ir.known(knower) != ir::kUmpireOnly) {
    demand_may_know(emitter, emitter.ir.known(knower) == ir::kEveryone ? Value{} : knower,
                    statement.span, fmt::format("Setting '{}'", binding.name));
  }
  emitter.ir.set(binding.typed->value, value.value);
}

void advance_clock(Emitter& emitter, const Statement& statement) {
  emitter.demand_rule(statement.span, "advance the clock");
  if (emitter.model.clock == ir::kNoId) {
    throw Mistake(Code::NotSettable, statement[0].span,
                  "Here the time follows from 'turns last', so a rule cannot set it.");
  }
  const Typed time = new_value(emitter, statement, Type::time(),
                               [&] { return current_time(emitter, statement.span); });
  demand_may_know(emitter, {}, statement.span, "Advancing the clock");
  emitter.store(emitter.model.clock, time.value);
  emitter.explain(emitter.saying() << "the time is now " << time, statement.span);
}

void demand_settable(const Emitter& emitter, const Field& field, Span span) {
  if (field.is_derived()) {
    throw Mistake(Code::NotSettable, span, "'{}' is worked out by 'define', so it cannot be set.",
                  field.name());
  }
  if (field.type.base == Type::Base::Pile) {
    throw Mistake(Code::NotSettable, span,
                  "A pile changes by 'draw', 'move', 'discard' and 'shuffle'.");
  }
  const bool is_fact = field.syntax().role == syntax::Field::Role::Fact;
  if (emitter.purpose == Purpose::Assumption && !is_fact) {
    throw Mistake(Code::NotSettable, span, "'{}' is not a fact. Only the rules can set it.",
                  field.name());
  }
  if (emitter.purpose != Purpose::Assumption && is_fact) {
    throw Mistake(
        Code::NotSettable, span,
        "'{}' is a fact, which the players report. A rule cannot set it, but 'assume' can.",
        field.name());
  }
}

}  // namespace

void lower_assignment(Emitter& emitter, const Statement& statement) {
  const Expr& target = statement[0];
  if (target.kind == Expr::Kind::Name) {
    if (const Binding* binding = emitter.scope.find(target.name.text)) {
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
  // Dice that decide a secret are rolled where only its owner sees them.
  note_read(emitter, *place.field, place.entity.value);
  const Typed value = new_value(emitter, statement, place.field->type, [&] {
    return read_field(emitter, *place.field, place.entity, target.span);
  });
  store_field(emitter, place, value, statement.span);
}

Typed lower_creation(Emitter& emitter, const Expr& expr) {
  emitter.demand_rule(expr.span, "make anything new");
  Model& model = emitter.model;
  ir::Builder& ir = emitter.ir;
  const int32_t id = model.kind(expr.name);
  const Kind& kind = model.kinds[id];
  if (kind.made == ir::kNoId) {
    throw Mistake(Code::Incomplete, expr.span,
                  "Say how many of these play can add, as in 'room for 2 more {}'.",
                  expr.name.text);
  }
  if (kind.groups_by_side != static_cast<bool>(expr[0])) {
    throw Mistake(Code::Incomplete, expr.span,
                  "'new {0} of' a side goes with 'room for ... more {0} of each side'. Write both "
                  "or neither.",
                  expr.name.text);
  }
  const auto bindings = std::span(expr.operands).subspan(1);
  for (const auto& [name, declaration] : kind.fields) {
    const Field& field = model.field(*declaration);
    const bool is_given = (kind.groups_by_side && name == "side") ||
                          std::ranges::any_of(bindings, [&](const Expr& binding) {
                            return binding.name.text == field.name();
                          });
    if (!is_given && !field.syntax().value && !field.type.range.optional &&
        field.type.base != Type::Base::Pile) {
      throw Mistake(Code::Incomplete, expr.span, "A new {} needs '{}'.", expr.name.text, name);
    }
  }
  const Value group = expr[0] ? lower_side(emitter, expr[0], "Its owner").value : ir.constant(0);
  demand_may_know(emitter, {}, expr.span, "Making this");
  const Value rank = emitter.check(
      ir.load(kind.made, group), ir::Range::indices(kind.group_size), expr.span,
      fmt::format("There is no room for another {}. Raise its 'room for'.", expr.name.text));
  ir.store(kind.made, group, ir.apply(Op::Add, {rank, ir.constant(1)}));
  const Value group_start =
      ir.apply(Op::Add, {ir.constant(kind.first_spare),
                         ir.apply(Op::Multiply, {group, ir.constant(kind.group_size)})});
  Typed entity{model.vocabulary.entity_type(id), ir.apply(Op::Add, {group_start, rank})};
  emitter.explain(emitter.saying() << entity << " joins the game", expr.span);
  for (const Expr& binding : bindings) {
    const Field* field = model.find_field(id, binding.name.text);
    if (field == nullptr) {
      throw Mistake(Code::UnknownName, binding.name.span, "{} has no field '{}' that can be set.",
                    expr.name.text, binding.name.text);
    }
    demand_settable(emitter, *field, binding.name.span);
    store_field(emitter, {field, entity},
                lower_as(emitter, binding[0], field->type, "'" + field->name() + "'"),
                binding.span);
  }
  return entity;
}

}  // namespace muster
