#pragma once

#include "compiler/lower/emitter/emitter.h"

namespace muster {

/// A text with its values put in.
Saying lower_message(Emitter& emitter, const syntax::Expr& text);
/// Says the message if the condition fails, and gives the condition.
ir::Value refuse_unless(Emitter& emitter, const syntax::Expr& condition,
                        const syntax::Expr& message, Span span);

}  // namespace muster
