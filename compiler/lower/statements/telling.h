// Who gets to know what.
#pragma once

#include "compiler/lower/emitter/emitter.h"

namespace muster {

void lower_tell(Emitter& emitter, const syntax::Statement& statement);
void lower_in_secret(Emitter& emitter, const syntax::Statement& statement);
/// Makes a field, or a value named by `let`, public for the rest of the block.
void lower_reveal(Emitter& emitter, const syntax::Statement& statement);

}  // namespace muster
