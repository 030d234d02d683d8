#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <iostream>

#include "cli/save_file.h"
#include "cli/terminal.h"
#include "cli/workspace.h"
#include "compiler/source/text.h"
#include "services/formats/layout.h"
#include "services/play/saved_game.h"
#include "services/umpire/umpire.h"

namespace muster {
namespace {

bool is_saved_game(const std::string& path) {
  return path.ends_with(".json") || std::ifstream(path).peek() == '{';
}

bool changes_the_rules(const Request& request) {
  return !request.mods.empty() || !request.settings.empty() || !request.rosters.empty() ||
         !request.choices.empty();
}

/// A save is of the whole game, so saving after each line of a long script would take for ever.
void converse(Umpire& umpire, const Session& session, const std::function<void()>& save) {
  Terminal terminal;
  bool is_unsaved = false;
  size_t moves_saved = session.moves().size();
  for (;;) {
    is_unsaved |= umpire.has_changed_game();
    const bool can_wait =
        script_has_more() && session.moves().size() < moves_saved + (moves_saved / 8);
    if (is_unsaved && !can_wait) {
      save();
      is_unsaved = false;
      moves_saved = session.moves().size();
    }
    const std::optional<std::string> line = terminal.ask(umpire.page());
    if (!line) break;
    umpire.take(*line);
  }
  if (is_unsaved) save();
}

Status refuse(std::string_view message) {
  fmt::print(stderr, "muster: {}\n", printable(message));
  return kWrongUsage;
}

}  // namespace

Status play_command(const Options& options) {
  // Only then can the stream tell whether more input is waiting.
  std::ios::sync_with_stdio(false);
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
    throw Mistake(
        Code::Unwritable, {},
        "'{0}' is there already. Go on with 'muster play {0}', or name another file with --save.",
        path);
  }

  SaveFile file(path);
  const std::unique_ptr<Session> session =
      resumes ? open_saved_game(options, request.ruleset)
              : std::make_unique<Session>(rules_to_play(options, request),
                                          game_for_players(options), options.players_roll);
  const CompiledRules& rules = *session->rules();
  const Viewer viewer = usual_viewer(rules, viewer_of(options, rules), options.is_umpire);

  const auto save = [&] { file.write(save_game(*session)); };
  if (!resumes || path != request.ruleset) save();
  std::cout << wrapped("", session->program().title);
  std::cout << wrapped(
      "",
      fmt::format(
          "The game is saved in {} after every step. Enter plays on, and 'help' lists the rest.",
          path));
  Umpire umpire(*session, viewer);
  converse(umpire, *session, save);
  std::cout << "\n";
  return kDone;
}

}  // namespace muster
