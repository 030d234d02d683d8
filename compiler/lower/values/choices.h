// Decisions that a side makes, and the policies that stand in for the players.
#pragma once

#include "compiler/lower/values/lists.h"

namespace muster {

/// One option, or yes or no. It is none if there are no options, or if the side declines.
Typed lower_choice(Emitter& emitter, const syntax::Expr& expr);

/// Different options, one after another, so that it also serves for choosing an order.
List lower_several_choices(Emitter& emitter, const syntax::Expr& expr);

}  // namespace muster
