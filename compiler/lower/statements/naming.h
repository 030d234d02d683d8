// Names for values, lists, throws and odds.
#pragma once

#include <span>
#include <string>

#include "compiler/lower/emitter/emitter.h"

namespace muster {

/// `rest` is the statements after it, which show how the name is used.
void lower_let(Emitter& emitter, const syntax::Statement& statement,
               std::span<const syntax::Statement> rest);

}  // namespace muster
