// What every command needs: the ruleset in, and messages and results out.
#pragma once

#include <string>
#include <vector>

#include "services/compiled_rules.h"
#include "tools/cli/options.h"

namespace muster {

/// Searches `--path`, then `MUSTER_PATH`, then the rulesets that come with the program.
Library open_library(const Options& options);

void print_diagnostics(const Sources& sources, const std::vector<Diagnostic>& diagnostics);
/// For a mistake in the value of an option, or of a word of the command.
void print_mistake(const std::string& option, const std::string& value, const Mistake& mistake);

/// These compile the ruleset and print its problems. They give null unless it is sound, and for the
/// second unless it can be played too.
SharedRules compile_rules(const Options& options, const Request& request);
SharedRules compile_to_play(const Options& options, const Request& request);

/// Adds a file that is not a ruleset to the sources. Throws `Mistake`.
Span read_whole(Sources& sources, const std::string& path);

/// To standard output or to `--output`. Throws `std::system_error`.
void write_output(const Options& options, const std::string& text);

}  // namespace muster
