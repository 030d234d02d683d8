#include "compiler/lower/statements/card_moves.h"

#include "compiler/lower/emitter/secrets.h"
#include "compiler/lower/values/cards.h"
#include "compiler/lower/values/expressions.h"

namespace muster {
namespace {

using ir::Op;
using ir::Value;
using syntax::Expr;

Value lower_card_count(Emitter& emitter, const Expr& expr) {
  return lower_as(emitter, expr, Type::number({0, limits::kRepeats}), "The number of cards").value;
}

}  // namespace

void lower_draw_cards(Emitter& emitter, const syntax::Statement& statement) {
  const auto& parts = statement.parts<form::DrawCards>();
  emitter.demand_rule(statement.span, "draw cards");
  const Value count = parts.count ? lower_card_count(emitter, parts.count) : emitter.ir.constant(1);
  const Typed from = lower_pile(emitter, parts.from);
  const Typed into = lower_pile(emitter, parts.into, &from);
  emitter.ir.repeat(count, [&](Value) { draw_one(emitter, from, into, statement.span); });
}

void lower_move_cards(Emitter& emitter, const syntax::Statement& statement) {
  const auto& parts = statement.parts<form::MoveCards>();
  emitter.demand_rule(statement.span, "move cards");
  ir::Builder& ir = emitter.ir;
  const Expr& selection = parts.from;
  const Value wanted = parts.amount ? lower_card_count(emitter, parts.amount) : Value{};
  const Typed from = lower_pile(emitter, selection.parts<form::Selection>().list);
  const Typed into =
      parts.into ? lower_pile(emitter, parts.into, &from) : discards_of(emitter, from);
  List cards = selected(emitter, cards_in(emitter, from, false), selection);
  const bool names_card =
      parts.card && (parts.card.name.text != "cards" || emitter.scope.find("cards") != nullptr);
  const auto& filters = selection.parts<form::Selection>();
  const bool is_sorted = !wanted && (names_card || filters.condition || filters.ranking);
  if (names_card) {
    const Value only = lower_as(emitter, parts.card, cards.member, "The card").value;
    cards = filtered(emitter, cards, [&ir, only](const Typed& card) {
      return ir.apply(Op::Equal, {card.value, only});
    });
  }

  const Value owner = pile_knower(emitter, into);
  const Value left = wanted ? ir.local(0, ir::Range{0, ir.range(wanted).high}) : Value{};
  if (wanted) ir.set(left, wanted);
  cards.visit_each([&](const Typed& card, Value copies) {
    demand_may_know(emitter, owner, statement.span, "Moving these cards");
    note_secret_transfer(emitter, from, into, is_sorted, statement.span);
    const Value count = wanted ? ir.apply(Op::Minimum, {copies, ir.get(left)}) : copies;
    if (wanted) {
      ir.set(left, ir.apply(Op::Maximum,
                            {ir.apply(Op::Subtract, {ir.get(left), count}), ir.constant(0)}));
    }
    ir.at(statement.span);
    transfer(emitter, from, into, emitter.surely(place_of(emitter, from, card.value)), count);
    Saying account = emitter.saying() << Typed{Type::number(), count} << " " << card << " from ";
    name_pile(emitter, account, from);
    name_pile(emitter, account << " to ", into);
    // Cards go into a deck face down, and onto any other open pile face up.
    const Value audience =
        into.variable == deck_of(emitter, into).cards ? pile_knower(emitter, from) : owner;
    ir.when(ir.negate(ir.equals(count, 0)), [&] {
      emitter.say(ir::Message::Channel::Explained, audience ? audience : ir.constant(ir::kEveryone),
                  account, statement.span);
    });
  });
  if (wanted) {
    emitter.check(ir.get(left), ir::Range::exactly(0), statement.span, "The pile is ",
                  emitter.model.vocabulary.format_of(Type::number()),
                  " short of the cards to move.");
  }
}

}  // namespace muster
