// Words that say something of a value, and are not values themselves.
#pragma once

#include "compiler/lower/emitter/emitter.h"

namespace muster {

/// Whether the value is `empty`, `odd` or `even`, or is an entity in a state such as `arrived`. It
/// gives nothing if the word means something else. After "are", a state comes before other
/// meanings.
ir::Value fits_description(Emitter& emitter, const Typed& value, const syntax::Expr& word,
                           bool is_plural);

/// The word after or before another in its type, which is none at the end.
Typed lower_neighbour(Emitter& emitter, const syntax::Name& which, const syntax::Expr& word);

}  // namespace muster
