#include "compiler/lower/values/cards.h"

#include <algorithm>
#include <numeric>
#include <span>

#include "compiler/lower/emitter/secrets.h"
#include "compiler/lower/values/aggregates.h"
#include "compiler/lower/values/expressions.h"
#include "compiler/lower/values/names.h"

namespace muster {
namespace {

using ir::Op;
using ir::Value;
using syntax::Expr;

/// What is left in a deck gives away the hands that were dealt from it.
void note_look(Emitter& emitter, const Typed& pile) {
  const Deck& deck = deck_of(emitter, pile);
  if (pile.field != nullptr) note_read(emitter, *pile.field, pile.entity);
  if (pile.variable != deck.cards) return;
  for (const auto& [declaration, field] : emitter.model.ruleset.all<syntax::Field>()) {
    const bool is_hand = field->type.kind == syntax::Type::Kind::Cards &&
                         field->type.name.text == deck.declaration->name.text;
    if (is_hand && emitter.model.fields.of(*declaration).known_to != ir::kNoId) {
      note_secret(emitter, deck.declaration->name.text, {});
    }
  }
}

/// The size of a pile is there for all to see.
void note_only_counted(Emitter& emitter, size_t first, size_t end) {
  for (size_t at = first; at < std::min(end, emitter.secrets.size()); ++at)
    emitter.secrets[at].sort = Secret::Sort::Nominal;
}

bool is_used_from(const ir::Function& function, int32_t first, Value value) {
  return std::ranges::any_of(
      std::span(function.code).subspan(first),
      [&](const ir::Instruction& each) { return std::ranges::count(each.operands, value) > 0; });
}

Value count_in(Emitter& emitter, const Typed& pile, Value card) {
  return emitter.ir.load(pile.variable, emitter.ir.apply(Op::Add, {pile.value, card}));
}

Typed card_at(Emitter& emitter, const Deck& deck, Value place) {
  if (deck.values.empty()) return {deck.card, place};
  return {deck.card, emitter.ir.lookup(emitter.model.storage.column(
                                           deck.declaration->name.text + " values", deck.values),
                                       place)};
}

/// The side whose discards a card goes to from a pile that is no deck's own.
Value owner_of(Emitter& emitter, const Typed& hand) {
  const int32_t kind = hand.field->kind;
  if (kind == ir::kSideKind) return hand.entity;
  const Span span = emitter.ir.span();
  const Type side = emitter.model.vocabulary.entity_type(ir::kSideKind);
  const Field* link = kind == ir::kNoId ? nullptr : emitter.model.fields.find(kind, "side");
  if (link == nullptr) return this_side(emitter, span).value;
  return convert(emitter,
                 read_field(emitter, *link,
                            {emitter.model.vocabulary.entity_type(kind), hand.entity}, span),
                 side, span, "The owner of these cards")
      .value;
}

/// Cards are only ever moved, so a count cannot leave its range. The clamp shows the verifier that.
void change_count(Emitter& emitter, const Typed& pile, Value card, Op change, Value count) {
  ir::Builder& ir = emitter.ir;
  const Value changed = ir.apply(change, {count_in(emitter, pile, card), count});
  const Value clamped =
      change == Op::Add
          ? ir.apply(
                Op::Minimum,
                {changed, ir.constant(emitter.model.program.variables[pile.variable].range.high)})
          : ir.apply(Op::Maximum, {changed, ir.constant(0)});
  ir.store(pile.variable, ir.apply(Op::Add, {pile.value, card}), clamped);
}

}  // namespace

const Deck& deck_of(const Emitter& emitter, const Typed& pile) {
  return emitter.model.decks[pile.type.subject];
}

Typed discards_of(Emitter& emitter, const Typed& pile) {
  Value side;
  if (deck_of(emitter, pile).syntax().for_each_side)
    side = pile.field == nullptr ? pile.entity : owner_of(emitter, pile);
  Typed discards = deck_pile(emitter, pile.type.subject, emitter.ir.span(), side);
  discards.variable = deck_of(emitter, pile).discards;
  return discards;
}

Typed lower_pile(Emitter& emitter, const Expr& expr, const Typed* same_deck_as) {
  Typed pile = lower(emitter, expr);
  if (pile.type.base != Type::Base::Pile) {
    throw Mistake(Code::WrongType, expr.span,
                  "This has to be a deck or a pile of cards, but it is {}.",
                  emitter.model.vocabulary.describe(pile.type));
  }
  if (same_deck_as != nullptr && same_deck_as->type.subject != pile.type.subject) {
    throw Mistake(Code::WrongType, expr.span, "This pile is for cards of {}, not of {}.",
                  deck_of(emitter, pile).declaration->name.text,
                  deck_of(emitter, *same_deck_as).declaration->name.text);
  }
  return pile;
}

Value pile_knower(Emitter& emitter, const Typed& pile) {
  return pile.field == nullptr ? Value{} : knower_of(emitter, *pile.field, pile.entity);
}

void note_secret_transfer(Emitter& emitter, const Typed& from, const Typed& into, bool is_sorted,
                          Span span) {
  if (!pile_knower(emitter, into) || emitter.ir.is_discarding()) return;
  const Deck& deck = deck_of(emitter, from);
  const Value giver = pile_knower(emitter, from);
  const bool is_face_down = from.variable == deck.cards;
  // Everyone sees when a deck runs out and its discards are shuffled in.
  if (!is_face_down || deck.syntax().refill_from)
    demand_may_notice(emitter, giver, span, "Taking cards from here");
  const bool is_secret = rests_on_real_secret(emitter);
  if (is_secret || (is_sorted && (giver || is_face_down)))
    emitter.model.decks_of_secret_size.insert(from.type.subject);
  if (!is_secret && !giver && !is_face_down) return;
  note_change(emitter, holder_of(emitter, *into.field, into.entity));
  if (giver) note_change(emitter, holder_of(emitter, *from.field, from.entity));
}

Value place_of(Emitter& emitter, const Typed& pile, Value card) {
  const Deck& deck = deck_of(emitter, pile);
  if (deck.values.empty()) return card;
  std::map<int32_t, int32_t> places{{ir::kNone, ir::kNone}};
  for (int32_t place = 0; place < deck.types; ++place) {
    places[deck.values[place]] = place;
    places.try_emplace(deck.values[place] + 1, ir::kNone);
  }
  std::vector<ir::Bands::Band> bands;
  bands.reserve(places.size());
  for (const auto& [from, place] : places) bands.push_back({from, place});
  return band(emitter, deck.declaration->name.text + " places", bands, card);
}

void transfer(Emitter& emitter, const Typed& from, const Typed& into, Value place, Value count) {
  change_count(emitter, from, place, Op::Subtract, count);
  change_count(emitter, into, place, Op::Add, count);
}

void name_pile(Emitter& emitter, Saying& message, const Typed& pile) {
  if (pile.field != nullptr && pile.field->kind != ir::kNoId) {
    message << Typed{emitter.model.vocabulary.entity_type(pile.field->kind), pile.entity} << "'s "
            << pile.field->name();
  } else {
    if (pile.field == nullptr && pile.entity)
      message << Typed{emitter.model.vocabulary.entity_type(ir::kSideKind), pile.entity} << "'s ";
    message << emitter.model.program.variables[pile.variable].name;
  }
}

namespace {

void refill_if_empty(Emitter& emitter, const Typed& pile, Span span) {
  const syntax::Name& source = deck_of(emitter, pile).syntax().refill_from;
  if (!source || pile.variable != deck_of(emitter, pile).cards) return;
  if (source.text != "discards") {
    throw Mistake(Code::Syntax, source.span, "A deck is refilled from its 'discards'.");
  }
  emitter.ir.when(emitter.ir.negate(any_of(emitter, cards_in(emitter, pile, false))), [&] {
    const Typed discards = discards_of(emitter, pile);
    cards_in(emitter, discards, false).visit_each([&](const Typed& card, Value copies) {
      transfer(emitter, discards, pile, emitter.surely(place_of(emitter, pile, card.value)),
               copies);
    });
    Saying account = emitter.saying();
    name_pile(emitter, account, pile);
    emitter.explain(account << " is empty, so its discards are shuffled in", span);
  });
}

}  // namespace

Typed draw_one(Emitter& emitter, const Typed& from, const Typed& into, Span span) {
  ir::Builder& ir = emitter.ir;
  const Deck& deck = deck_of(emitter, from);
  const Value owner = pile_knower(emitter, into);
  demand_may_know(emitter, owner, span, "Drawing this card");
  note_secret_transfer(emitter, from, into, false, span);
  refill_if_empty(emitter, from, span);
  emitter.announce_chance(owner ? owner : ir.constant(ir::kEveryone), span);
  ir.at(span);
  Value card = ir.emit({.op = Op::Draw,
                        .operands = {from.value},
                        .subject = from.variable,
                        .detail = deck.types,
                        .stream = emitter.stream,
                        .range = ir::Range::indices(deck.types).or_none()});
  if (!deck.syntax().may_run_out) {
    const std::string advice =
        deck.syntax().refill_from ? "" : " Say what happens then, with 'when empty' on the deck.";
    card = emitter.check(card, ir::Range::indices(deck.types), span,
                         fmt::format("There is no card left to draw from {}.{}",
                                     emitter.model.program.variables[from.variable].name, advice));
  }
  ir.when(ir.negate(ir.equals(card, ir::kNone)), [&] {
    const Typed drawn = card_at(emitter, deck, emitter.surely(card));
    transfer(emitter, from, into, emitter.surely(card), ir.constant(1));
    Saying account = emitter.account() << "draws " << drawn << " from ";
    name_pile(emitter, account, from);
    emitter.say(ir::Message::Channel::Explained, owner ? owner : ir.constant(ir::kEveryone),
                account, span);
  });
  if (!deck.values.empty()) {
    card = ir.select(ir.equals(card, ir::kNone), ir.constant(ir::kNone),
                     card_at(emitter, deck, emitter.surely(card)).value);
  }
  return {deck.card.or_none(deck.syntax().may_run_out), card};
}

Typed deck_pile(Emitter& emitter, int32_t deck, Span span, Value side) {
  const Deck& cards = emitter.model.decks[deck];
  const std::string& name = cards.declaration->name.text;
  emitter.demand_game(span, name);
  Typed pile{{Type::Base::Pile, deck, {}, {}}, emitter.ir.constant(0), {}, cards.cards};
  if (!cards.syntax().for_each_side) return pile;
  if (!side && !emitter.scope.side) {
    throw Mistake(Code::Ambiguous, span,
                  "Each side has its own {0}. Say whose this is, as in '{1}.{0}'.", name,
                  emitter.model.program.kinds[ir::kSideKind].entities.front());
  }
  pile.entity = side ? side : this_side(emitter, span).value;
  pile.value = emitter.ir.apply(Op::Multiply, {pile.entity, emitter.ir.constant(cards.types)});
  return pile;
}

Typed pile_part(Emitter& emitter, const Typed& pile, const syntax::Name& part) {
  if (part.text != "discards" || pile.variable != deck_of(emitter, pile).cards) {
    throw Mistake(Code::UnknownName, part.span,
                  "A deck has 'discards', and a pile has no other parts. To count cards, write "
                  "'count(... where it is {})'.",
                  part.text);
  }
  return discards_of(emitter, pile);
}

List cards_in(Emitter& emitter, const Typed& pile, bool is_looking) {
  const Deck& deck = deck_of(emitter, pile);
  const size_t first_secret = emitter.secrets.size();
  if (is_looking) note_look(emitter, pile);
  List list = all_values(emitter, deck.card, deck.types);
  if (!deck.values.empty()) {
    const ir::Range numbers = deck.card.storage();
    list.domain = numbers.low >= 0 && numbers.high < limits::kRepeats ? numbers.high + 1 : 0;
  }
  list.has_copies = true;
  list.most = std::reduce(deck.counts.begin(), deck.counts.end());
  list.visit_each = [&emitter, types = list.visit_each, pile, first_secret,
                     end = emitter.secrets.size()](const List::Visit& visit) {
    types([&](const Typed& place, Value) {
      const Value copies = count_in(emitter, pile, place.value);
      const int32_t first = emitter.ir.function().size();
      emitter.ir.when(emitter.ir.negate(emitter.ir.equals(copies, 0)), [&] {
        visit(card_at(emitter, deck_of(emitter, pile), place.value), copies);
      });
      if (!is_used_from(emitter.ir.function(), first, place.value))
        note_only_counted(emitter, first_secret, end);
    });
  };
  return list;
}

void list_cards(Emitter& emitter, Saying& message, const Typed& pile) {
  const Deck& deck = deck_of(emitter, pile);
  for (int32_t card = 0; card < deck.types; ++card) {
    message << (card == 0 ? "" : ", ")
            << Typed{Type::number(), count_in(emitter, pile, emitter.ir.constant(card))}
            << (deck.values.empty() ? " " : " of ")
            << emitter.model.vocabulary.describe(Constant{deck.card, deck.value_at(card)});
  }
}

Typed lower_holds(Emitter& emitter, const Expr& expr) {
  const auto& parts = expr.parts<form::Holds>();
  const Typed pile = lower_pile(emitter, parts.pile);
  const size_t first_secret = emitter.secrets.size();
  note_look(emitter, pile);
  const size_t looked = emitter.secrets.size();
  const Expr& wanted = parts.cards;
  const bool has_count = wanted.is<form::Quantity>();
  const Value needed = has_count
                           ? lower_number(emitter, wanted.parts<form::Quantity>().amount).value
                           : emitter.ir.constant(1);
  const Type& cards = deck_of(emitter, pile).card;
  if (has_count && (wanted.name.text == "cards" || wanted.name.text == "card") &&
      emitter.scope.find(wanted.name.text) == nullptr) {
    note_only_counted(emitter, first_secret, looked);
    return {Type::yes_no(),
            emitter.ir.at_least(count_of(emitter, cards_in(emitter, pile, false), expr.span).value,
                                needed)};
  }

  const Value card =
      lower_as(emitter, has_count ? syntax::word(wanted.name) : wanted, cards, "The card").value;
  ir::Builder& ir = emitter.ir;
  const Value place = place_of(emitter, pile, card);
  const Value held = ir.select(ir.equals(place, ir::kNone), ir.constant(0),
                               count_in(emitter, pile, emitter.surely(place)));
  return {Type::yes_no(), ir.at_least(held, needed)};
}

Typed lower_draw(Emitter& emitter, const Expr& expr) {
  const auto& parts = expr.parts<form::Draw>();
  emitter.demand_rule(expr.span, "draw cards");
  const Typed from = lower_pile(emitter, parts.pile);
  return draw_one(emitter, from, discards_of(emitter, from), expr.span);
}

}  // namespace muster
