// What every command needs: the ruleset in, and messages and results out.
#pragma once

#include <string>
#include <vector>

#include "cli/options.h"
#include "services/play/session.h"

namespace muster {

/// Searches `--path`, then `MUSTER_PATH`, then the rulesets that come with the program.
Platform platform_for(const Options& options);

void print_diagnostics(const Sources& sources, const std::vector<Diagnostic>& diagnostics);
/// For a mistake in the value of an option, or of a word of the command.
JobFailure in_option(const std::string& option, const std::string& value, const Mistake& mistake);

/// These compile the ruleset and print its warnings. They throw `JobFailure` unless it is sound,
/// and for the second unless it can be played too.
SharedRules sound_rules(const Options& options, const Request& request);
SharedRules rules_to_play(const Options& options, const Request& request);

/// The paths, with each folder replaced by the rulesets in it.
std::vector<std::string> rulesets_under(const std::vector<std::string>& paths);

/// Adds a file that is not a ruleset to the sources. Throws `Mistake`.
Span read_whole(Sources& sources, const std::string& path);

/// With no `--seed`, it has new dice: players who saw the same in every game would soon know them.
GameId game_for_players(const Options& options);
/// These throw `JobFailure`.
std::unique_ptr<Session> open_saved_game(const Options& options, const std::string& path);
/// The side of `--as`.
Viewer viewer_of(const Options& options, const CompiledRules& rules);

/// These throw `Mistake` if `--output` would replace the file, or one of the files.
void demand_output_is_not(const Options& options, const std::string& input);
void demand_output_apart(const Options& options, const Bundle& read);
/// To standard output or to `--output`. Throws `Unwritable`.
void write_output(const Options& options, const std::string& text);

}  // namespace muster
