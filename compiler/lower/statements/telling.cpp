#include "compiler/lower/statements/telling.h"

#include "compiler/lower/emitter/secrets.h"
#include "compiler/lower/statements/statements.h"
#include "compiler/lower/values/cards.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/lower/values/messages.h"
#include "compiler/lower/values/names.h"

namespace muster {

using ir::Value;
using syntax::Statement;

void lower_tell(Emitter& emitter, const Statement& statement) {
  const auto& parts = statement.parts<form::Tell>();
  const Value side =
      parts.audience ? lower_side(emitter, parts.audience, "Whoever is told").value : Value{};
  // Dice in the text are rolled where only its audience sees them.
  if (side) note_secret(emitter, "this message", side);
  const Saying message = lower_message(emitter, parts.text);
  demand_may_know(emitter, side, statement.span, "Telling this");
  emitter.say(ir::Message::Channel::Told, side ? side : emitter.ir.constant(ir::kEveryone), message,
              statement.span);
}

void lower_in_secret(Emitter& emitter, const Statement& statement) {
  const auto& parts = statement.parts<form::InSecret>();
  const Typed side = parts.side ? lower_side(emitter, parts.side, "Whoever keeps a secret")
                                : this_side(emitter, statement.span);
  note_secret(emitter, "what is done secretly", side.value, Secret::Sort::Nominal);
  lower_block(emitter, parts.body);
}

void lower_reveal(Emitter& emitter, const syntax::Statement& statement) {
  emitter.demand_rule(statement.span, "reveal anything");
  std::vector<Saying> announcements;
  for (const syntax::Expr& target : statement.parts<form::Reveal>().secrets) {
    const Binding* binding = target.is<form::Word>() ? emitter.find_binding(target.name) : nullptr;
    if (binding != nullptr) {
      emitter.reveals.add({.name = binding->declared});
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
    emitter.reveals.add(holder_of(emitter, *place.field, place.entity.value), place.entity.value);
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
