// Dice that are thrown again: re-rolled, or exploding.
#pragma once

#include "compiler/lower/values/lists.h"

namespace muster {

/// Each die is finished with before the next is thrown, which lets the solver work out one die and
/// raise it to a power.
List lower_thrown_again(Emitter& emitter, const syntax::Expr& expr);

}  // namespace muster
