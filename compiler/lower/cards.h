// Decks and piles of cards.
#pragma once

#include "compiler/lower/lists.h"

namespace muster {

Typed deck_pile(Emitter& emitter, int32_t deck, Span span);
/// `deck.discards`.
Typed pile_part(Emitter& emitter, const Typed& pile, const syntax::Name& part);

/// `is_looking` is false where cards are only moved, which gives no secret away.
List cards_in(Emitter& emitter, const Typed& pile, bool is_looking);
/// Adds the count of each type of card to a message.
void list_cards(Emitter& emitter, Saying& message, const Typed& pile);

Typed lower_holds(Emitter& emitter, const syntax::Expr& expr);
/// Takes one card out of a pile, gives it, and puts it on the discards.
Typed lower_draw(Emitter& emitter, const syntax::Expr& expr);
void lower_draw_cards(Emitter& emitter, const syntax::Statement& statement);
void lower_move_cards(Emitter& emitter, const syntax::Statement& statement);

}  // namespace muster
