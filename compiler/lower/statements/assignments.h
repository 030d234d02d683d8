// Setting a name, a field or the clock.
#pragma once

#include "compiler/lower/emitter/emitter.h"

namespace muster {

void lower_assignment(Emitter& emitter, const syntax::Statement& statement);

}  // namespace muster
