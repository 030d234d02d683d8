// Sums, units and comparisons.
#pragma once

#include "compiler/lower/emitter/emitter.h"

namespace muster {

Typed lower_quantity(Emitter& emitter, const syntax::Expr& expr);
Typed lower_negation(Emitter& emitter, const syntax::Expr& expr);
/// `a` and `b` are the operands of `expr`, already lowered.
Typed lower_arithmetic(Emitter& emitter, const syntax::Expr& expr, const Typed& a, const Typed& b);
Typed lower_between(Emitter& emitter, const form::Between& parts);
Typed lower_comparison(Emitter& emitter, const syntax::Expr& expr);
Typed lower_extreme(Emitter& emitter, const syntax::Expr& call);
/// With a fault if it has left the language's numbers.
ir::Value within_limit(Emitter& emitter, ir::Value value, Span span);

}  // namespace muster
