#pragma once

#include "compiler/lower/emitter.h"

namespace muster {

/// Reports each statement's mistake, and goes on to the next.
void lower_block(Emitter& emitter, const syntax::Block& block);

/// A text with its values put in.
Saying lower_message(Emitter& emitter, const syntax::Expr& text);

/// Says the message if the condition fails, and gives the condition.
ir::Value refuse_unless(Emitter& emitter, const syntax::Expr& condition,
                        const syntax::Expr& message, Span span);
/// A requirement in play. The rest of the step still runs, so that every violation is reported.
void lower_requirement(Emitter& emitter, const syntax::Expr& condition, const syntax::Expr& message,
                       Span span);

// assignments.cpp

void lower_assignment(Emitter& emitter, const syntax::Statement& statement);
/// `new Kind { ... }`.
Typed lower_creation(Emitter& emitter, const syntax::Expr& expr);

}  // namespace muster
