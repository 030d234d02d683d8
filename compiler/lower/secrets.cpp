#include "compiler/lower/secrets.h"

#include <algorithm>

#include "compiler/lower/cards.h"
#include "compiler/lower/expressions.h"
#include "compiler/lower/names.h"

namespace muster {
namespace {

using ir::Op;
using ir::Value;

bool is_revealed(const Emitter& emitter, const Secret& secret) {
  return std::ranges::any_of(emitter.revealed, [&](const Secret& shown) {
    if (shown.field == nullptr) return shown.name == secret.through;
    return shown.field == secret.field && secret.entity && shown.entity == secret.entity;
  });
}

Value knower(Emitter& emitter, const Secret& secret) {
  if (secret.side) return emitter.ir.constant(*secret.side);
  if (!secret.knower && secret.entity) return knower_of(emitter, *secret.field, secret.entity);
  return secret.knower;
}

}  // namespace

Value knower_of(Emitter& emitter, const Field& field, Value entity) {
  if (field.known_to == ir::kNoId) return {};
  // In a loop over one side's entities, their own link to the side is known to be that side.
  const auto& columns = emitter.model.program.columns;
  const Field* link = field.kind == ir::kNoId || field.name() == "side"
                          ? nullptr
                          : emitter.model.find_field(field.kind, "side");
  const bool by_link = link != nullptr && link->column != ir::kNoId &&
                       columns[link->column].values == columns[field.known_to].values;
  return emitter.ir.lookup(by_link ? link->column : field.known_to, entity);
}

void note_read(Emitter& emitter, const Field& field, Value entity) {
  if (const Value side = knower_of(emitter, field, entity)) {
    emitter.secrets.push_back({field.name(), &field, entity, emitter.ir.known(side), side});
  }
}

void note_secret(Emitter& emitter, std::string name, Value knower) {
  emitter.secrets.push_back(
      {std::move(name), nullptr, {}, knower ? emitter.ir.known(knower) : std::nullopt, knower});
}

Value who_knows(Emitter& emitter) {
  ir::Builder& ir = emitter.ir;
  Value audience;
  for (const Secret& secret : emitter.secrets) {
    if (is_revealed(emitter, secret)) continue;
    const Value side = knower(emitter, secret);
    if (!side) return ir.constant(ir::kUmpireOnly);
    audience = !audience || audience == side ? side
                                             : ir.select(ir.apply(Op::Equal, {audience, side}),
                                                         side, ir.constant(ir::kUmpireOnly));
  }
  return audience ? audience : ir.constant(ir::kEveryone);
}

void demand_may_know(Emitter& emitter, Value side, Span span, std::string_view doing) {
  for (const Secret& secret : emitter.secrets) {
    if (is_revealed(emitter, secret)) continue;
    const Value owner = knower(emitter, secret);
    if (side && owner == side) continue;
    const std::string message = fmt::format(
        "{} would give away '{}', which is secret. If it is meant to, 'reveal' that first.", doing,
        secret.name);
    const Value same =
        side && owner ? emitter.ir.apply(Op::Equal, {side, owner}) : emitter.ir.constant(0);
    if (emitter.ir.known(same) == 0 && !emitter.ir.is_discarding()) {
      throw Mistake(Code::SecretLeak, span, "{}", message);
    }
    emitter.check(same, ir::Range::exactly(1), span, message);
  }
}

void lower_reveal(Emitter& emitter, const syntax::Statement& statement) {
  emitter.demand_rule(statement.span, "reveal anything");
  std::vector<Saying> announcements;
  for (const syntax::Expr& target : statement.operands) {
    const Binding* binding =
        target.kind == syntax::Expr::Kind::Name ? emitter.scope.find(target.name.text) : nullptr;
    if (binding != nullptr) {
      emitter.revealed.push_back({target.name.text});
      if (!binding->secrets.empty() && binding->typed) {
        announcements.push_back(emitter.saying() << "revealed: " << target.name.text << " is "
                                                 << lower(emitter, target));
      }
      continue;
    }
    const Place place = lower_place(emitter, target);
    if (place.field->is_derived() ||
        (place.field->known_to == ir::kNoId && !place.field->syntax().known_to)) {
      throw Mistake(Code::OutOfPlace, target.span,
                    "'{}' is not a secret. To reveal a value that comes from secrets, name it with "
                    "'let' first.",
                    place.field->name());
    }
    if (place.field->known_to == ir::kNoId) continue;
    emitter.revealed.push_back({"", place.field, place.entity.value});
    Saying shown = emitter.saying();
    if (place.field->kind != ir::kNoId) shown << place.entity << ": ";
    shown << place.field->name() << " is revealed as ";
    const Typed value = read_field(emitter, *place.field, place.entity, target.span);
    if (value.type.base == Type::Base::Pile) {
      list_cards(emitter, shown, value);
    } else {
      emitter.ir.store(place.field->seen, place.entity.value, value.value);
      shown << value;
    }
    announcements.push_back(shown);
  }
  if (announcements.empty()) return;
  demand_may_know(emitter, {}, statement.span, "Revealing this here");
  for (const Saying& announcement : announcements) emitter.explain(announcement, statement.span);
}

}  // namespace muster
