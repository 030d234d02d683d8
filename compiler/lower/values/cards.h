// Decks and piles of cards.
#pragma once

#include "compiler/lower/values/lists.h"

namespace muster {

/// If each side has its own, that of `side`, or else of the side in hand.
Typed deck_pile(Emitter& emitter, int32_t deck, Span span, ir::Value side = {});
/// `deck.discards`.
Typed pile_part(Emitter& emitter, const Typed& pile, const syntax::Name& part);

/// `is_looking` is false where cards are only moved, which gives no secret away.
List cards_in(Emitter& emitter, const Typed& pile, bool is_looking);
/// Adds the count of each type of card to a message.
void list_cards(Emitter& emitter, Saying& message, const Typed& pile);

Typed lower_holds(Emitter& emitter, const syntax::Expr& expr);
/// Takes one card out of a pile, gives it, and puts it on the discards.
Typed lower_draw(Emitter& emitter, const syntax::Expr& expr);

const Deck& deck_of(const Emitter& emitter, const Typed& pile);
Typed discards_of(Emitter& emitter, const Typed& pile);
Typed lower_pile(Emitter& emitter, const syntax::Expr& expr, const Typed* same_deck_as = nullptr);
/// Cards that go into a side's secret pile are still seen to leave where they were. Throws
/// `Mistake` if that is a leak. `is_sorted` says that the number to go depends on which cards they
/// are.
void note_secret_transfer(Emitter& emitter, const Typed& from, const Typed& into, bool is_sorted,
                          Span span);
/// The side that alone may look at it, or no value if it is no secret.
ir::Value pile_knower(Emitter& emitter, const Typed& pile);
void name_pile(Emitter& emitter, Saying& message, const Typed& pile);
/// Which of a pile's counts is that of a card. It is none for a number that no card has.
ir::Value place_of(Emitter& emitter, const Typed& pile, ir::Value card);
void transfer(Emitter& emitter, const Typed& from, const Typed& into, ir::Value place,
              ir::Value count);
Typed draw_one(Emitter& emitter, const Typed& from, const Typed& into, Span span);

}  // namespace muster
