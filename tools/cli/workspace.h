// What every command needs: the ruleset in, and messages and results out.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/compilation.h"
#include "runtime/game/fault.h"
#include "tools/cli/options.h"

namespace muster {

/// Searches `--path`, then `MUSTER_PATH`, then the rulesets that come with the program.
Library open_library(const Options& options);

void print_diagnostics(Library& library, const std::vector<Diagnostic>& diagnostics);

/// Compiles the ruleset and prints its problems. It has a program only if games can be played.
Compilation compile_to_play(const Request& request, Library& library);

/// Prints a fault, or the refusals that stand for it, with the game and the turn.
void print_fault(Library& library, const ir::Program& program, std::vector<Diagnostic> reasons,
                 const Fault& fault, uint64_t seed);

/// To standard output, or to `--output`, whose earlier contents stay whole if writing fails.
/// Throws `std::system_error`.
void write_output(const Options& options, const std::string& text);

}  // namespace muster
