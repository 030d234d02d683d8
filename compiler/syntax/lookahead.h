#pragma once

#include <antlr4-runtime.h>

#include "compiler/syntax/tokens.h"

namespace muster::syntax {

/// Has the parser settle a decision by its next few tokens where they leave only one way on.
/// ANTLR's own prediction gives the same answers, but is slow until its caches are warm, and a
/// command ends before they are. The caller holds the lock on ANTLR while the parser runs.
void use_short_lookahead(antlr4::Parser& parser, const Tokens& tokens);

}  // namespace muster::syntax
