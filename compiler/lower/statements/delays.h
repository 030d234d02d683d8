// Putting things off, by turns or by the clock.
#pragma once

#include "compiler/lower/emitter/emitter.h"

namespace muster {

/// `after 3 turns { ... }`.
void lower_later(Emitter& emitter, const syntax::Statement& statement);

/// A delay is counted in turns or on the clock.
bool is_in_turns(const syntax::Expr& delay);
/// The turn or the time now, to compare with the end of a delay.
ir::Value now_for(Emitter& emitter, const syntax::Expr& delay);
/// The turn or the time at which a delay that starts now is over.
ir::Value end_of_delay(Emitter& emitter, const syntax::Expr& delay);

}  // namespace muster
