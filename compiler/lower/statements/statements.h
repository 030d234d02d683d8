#pragma once

#include "compiler/lower/emitter/emitter.h"

namespace muster {

/// Reports each statement's mistake, and goes on to the next.
void lower_block(Emitter& emitter, const syntax::Block& block);

}  // namespace muster
