#pragma once

#include "compiler/lower/emitter/emitter.h"

namespace muster {

Typed lower_comparison(Emitter& emitter, const syntax::Expr& expr);
Typed lower_between(Emitter& emitter, const form::Between& parts);
Typed lower_contains(Emitter& emitter, const form::Contains& parts, Span span);
/// `min` or `max`.
Typed lower_extreme(Emitter& emitter, const syntax::Expr& call);

}  // namespace muster
