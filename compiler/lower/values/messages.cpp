#include "compiler/lower/values/messages.h"

#include "compiler/lower/emitter/secrets.h"
#include "compiler/lower/values/cards.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/lower/values/table_uses.h"

namespace muster {

using ir::Value;
using syntax::Expr;

Saying lower_message(Emitter& emitter, const Expr& text) {
  Saying message = emitter.saying();
  for (const Expr& part : text.parts<form::Text>().pieces) {
    if (part.is<form::Prose>()) {
      message << part.name.text;
      continue;
    }
    const Typed value = lower(emitter, part);
    if (value.type.base == Type::Base::Pile) {
      cards_in(emitter, value, true);
      list_cards(emitter, message, value);
    } else {
      message << (value.type.base == Type::Base::Row
                      ? row_cell(emitter, demand_value(emitter, value, part.span), {})
                      : value);
    }
  }
  return message;
}

Value refuse_unless(Emitter& emitter, const Expr& condition, const Expr& message, Span span) {
  const Restore observer(emitter.observer, std::string("A requirement"));
  const Restore purpose(emitter.purpose, Purpose::Observation);
  const Value holds = lower_condition(emitter, condition);
  const Restore secrets(emitter.secrets);
  emitter.ir.when(emitter.ir.negate(holds), [&] {
    const Saying words = lower_message(emitter, message);
    emitter.say(ir::Message::Channel::Refused, who_knows(emitter), words, span);
  });
  return holds;
}

}  // namespace muster
