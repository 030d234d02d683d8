// Statements that steer the game as a whole: its events, its order, its end and its requirements.
#pragma once

#include "compiler/lower/emitter/emitter.h"

namespace muster {

void lower_report(Emitter& emitter, const syntax::Statement& statement);
void lower_end(Emitter& emitter, const syntax::Statement& statement);
void lower_moves_first(Emitter& emitter, const syntax::Statement& statement);
/// The rest of the step still runs, so that every violation is reported.
void lower_requirement(Emitter& emitter, const syntax::Expr& condition, const syntax::Expr& message,
                       Span span);

}  // namespace muster
