#include "compiler/lower/values/setting_fields.h"

#include <algorithm>

#include "compiler/lower/emitter/secrets.h"
#include "compiler/lower/values/expressions.h"

namespace muster {

using ir::Op;
using ir::Value;
using syntax::Expr;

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

namespace {

void hide_dice_for(Emitter& emitter, const Place& place) {
  if (const Value knower = knower_of(emitter, *place.field, place.entity.value))
    note_secret(emitter, place.field->name(), knower, Secret::Sort::OnlyItsDice);
}

void store_field(Emitter& emitter, const Place& place, const Typed& value, Span span) {
  const Field& field = *place.field;
  const Value knower = knower_of(emitter, field, place.entity.value);
  demand_may_know(emitter, knower, span, fmt::format("Setting '{}'", field.name()));
  emitter.ir.at(span);
  emitter.ir.store(field.variable, place.entity.value, value.value);

  Saying account = emitter.saying();
  if (field.kind != ir::kNoId) account << place.entity << ": ";
  emitter.say(ir::Message::Channel::Explained, knower ? knower : emitter.ir.constant(ir::kEveryone),
              account << field.name() << " is now " << value, span);
}

}  // namespace

void set_field(Emitter& emitter, const Place& place, Span span, Callback<Typed()> work_out) {
  if (place.field->known_to == ir::kNoId) {
    store_field(emitter, place, work_out(), span);
    return;
  }
  note_read(emitter, *place.field, place.entity.value);
  if (emitter.reveals.cover(emitter.secrets.back())) {
    emitter.secrets.pop_back();
    hide_dice_for(emitter, place);
  }
  const int32_t first = emitter.ir.function().size();
  const Typed value = work_out();
  const Holder holder = holder_of(emitter, *place.field, place.entity.value);
  const bool is_new_secret =
      emitter.has_chance_from(first) || !is_common_knowledge(emitter, holder);
  store_field(emitter, place, value, span);
  if (is_new_secret) note_change(emitter, holder);
}

Typed lower_creation(Emitter& emitter, const Expr& expr) {
  const auto& parts = expr.parts<form::New>();
  emitter.demand_rule(expr.span, "make anything new");
  Model& model = emitter.model;
  ir::Builder& ir = emitter.ir;
  const int32_t id = model.kinds.id_of(expr.name);
  const Kind& kind = model.kinds[id];
  if (kind.made == ir::kNoId) {
    throw Mistake(Code::Incomplete, expr.span,
                  "Say how many of these play can add, as in 'room for 2 more {}'.",
                  expr.name.text);
  }
  if (kind.groups_by_side != static_cast<bool>(parts.side)) {
    throw Mistake(Code::Incomplete, expr.span,
                  "'new {0} of' a side goes with 'room for ... more {0} of each side'. Write both "
                  "or neither.",
                  expr.name.text);
  }

  for (const auto& [name, declaration] : kind.fields) {
    const Field& field = model.fields.of(*declaration);
    const bool is_given = (kind.groups_by_side && name == "side") ||
                          std::ranges::any_of(parts.bindings, [&](const syntax::Binding& binding) {
                            return binding.name.text == field.name();
                          });
    if (!is_given && !field.syntax().value && !field.type.range.optional &&
        field.type.base != Type::Base::Pile) {
      throw Mistake(Code::Incomplete, expr.span, "A new {} needs '{}'.", expr.name.text, name);
    }
  }
  const Value group =
      parts.side ? lower_side(emitter, parts.side, "Its owner").value : ir.constant(0);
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
  for (const syntax::Binding& binding : parts.bindings) {
    const Field* field = model.fields.find(id, binding.name);
    if (field == nullptr) {
      throw Mistake(Code::UnknownName, binding.name.span, "{} has no field '{}' that can be set.",
                    expr.name.text, binding.name.text);
    }
    demand_settable(emitter, *field, binding.name.span);
    const Restore secrets(emitter.secrets);
    hide_dice_for(emitter, {field, entity});
    store_field(emitter, {field, entity},
                lower_as(emitter, binding.value, field->type, "'" + field->name() + "'"),
                binding.span);
  }
  return entity;
}

}  // namespace muster
