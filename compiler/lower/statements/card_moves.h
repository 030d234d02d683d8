// Taking cards from one pile to another.
#pragma once

#include "compiler/lower/emitter/emitter.h"

namespace muster {

void lower_draw_cards(Emitter& emitter, const syntax::Statement& statement);
void lower_move_cards(Emitter& emitter, const syntax::Statement& statement);

}  // namespace muster
