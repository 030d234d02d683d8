#include <fmt/format.h>

#include <fstream>
#include <random>

#include "compiler/source/text.h"
#include "services/play/saved_game.h"
#include "tools/cli/output.h"
#include "tools/cli/workspace.h"
#include "tools/play/umpire.h"

namespace muster {
namespace {

bool is_saved_game(const std::string& path) {
  return path.ends_with(".json") || std::ifstream(path).peek() == '{';
}

bool changes_the_rules(const Request& request) {
  return !request.mods.empty() || !request.settings.empty() || !request.rosters.empty() ||
         !request.choices.empty();
}

Status refuse(std::string_view message) {
  fmt::print(stderr, "muster: {}\n", printable(message));
  return kWrongUsage;
}

}  // namespace

Status play_command(const Options& options) {
  const Request& request = options.request;
  const bool resumes = is_saved_game(request.ruleset);
  if (!request.events.empty() || !request.facts.empty())
    return refuse("In play, events and facts are typed as they happen.");
  if (resumes && (changes_the_rules(request) || options.has_seed || options.players_roll)) {
    return refuse("A saved game keeps its rules, its seed and who rolls the dice.");
  }
  std::string path = options.save;
  if (path.empty()) {
    path = resumes ? request.ruleset
                   : std::filesystem::path(request.ruleset).stem().string() + ".game.json";
  }
  std::error_code error;
  if (std::filesystem::exists(path, error) &&
      !std::filesystem::equivalent(path, resumes ? request.ruleset : "", error)) {
    print_diagnostics({}, {Mistake(Code::Unwritable, {},
                                   "'{0}' is there already. Go on with 'muster play {0}', or name "
                                   "another file with --save.",
                                   path)
                               .diagnostic});
    return kFailed;
  }

  std::unique_ptr<Session> session;
  if (resumes) {
    session = open_saved_game(request.ruleset);
  } else if (const SharedRules rules = compile_to_play(options, request)) {
    // Players who saw the same dice in every game would soon know them.
    const uint64_t seed = options.has_seed ? options.game.seed : std::random_device()();
    session =
        std::make_unique<Session>(rules, GameId{seed, options.game.number}, options.players_roll);
  }
  std::optional<Viewer> viewer = session ? viewer_of(options, *session->rules()) : std::nullopt;
  if (!viewer) return kFailed;
  if (!*viewer && !options.is_umpire && has_secrets(*session->rules())) viewer = ir::kEveryone;

  const auto save = [&] { write_whole(path, save_game(*session)); };
  if (!resumes || path != request.ruleset) save();
  Screen::say(session->program().title);
  Screen::say(fmt::format(
      "The game is saved in {} after every step. Enter plays on, and 'help' lists the rest.",
      path));
  umpire(*session, *viewer, save);
  return kDone;
}

}  // namespace muster
