#pragma once

#include <vector>

#include "compiler/source/diagnostics.h"
#include "compiler/syntax/declarations.h"
#include "runtime/ir/program.h"

namespace muster {

/// Solves for each chance and mean that a test expects, and gives what is wrong with them.
std::vector<Diagnostic> judge_expected_odds(const ir::Program& program, const syntax::Test& test);

}  // namespace muster
