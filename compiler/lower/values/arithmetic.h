// Sums and units.
#pragma once

#include "compiler/lower/emitter/emitter.h"

namespace muster {

Typed lower_quantity(Emitter& emitter, const syntax::Expr& expr, const Type* hint);
Typed lower_negation(Emitter& emitter, const syntax::Expr& expr);
/// `a` and `b` are the operands of `expr`, already lowered.
Typed lower_arithmetic(Emitter& emitter, const syntax::Expr& expr, const Typed& a, const Typed& b);

/// What is left when a is divided by b, which is positive. It lies from 0 to b - 1.
ir::Value remainder_of(Emitter& emitter, ir::Value a, ir::Value b);

/// With a fault if it has left the language's numbers.
ir::Value within_limit(Emitter& emitter, ir::Value value, Span span);

}  // namespace muster
