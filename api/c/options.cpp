#include "api/c/options.h"

#include <array>
#include <memory>

#include "api/c/host_files.h"
#include "native/platform.h"
#include "services/analysis/analysis.h"

namespace muster::api {

Request request_of(const muster_compile_options& options) {
  Request request{options.ruleset == nullptr ? "ruleset.rules" : options.ruleset,
                  list_of(options.mods),
                  list_of(options.settings),
                  list_of(options.rosters),
                  list_of(options.events),
                  list_of(options.facts),
                  list_of(options.choices),
                  options.given == nullptr ? "" : options.given,
                  list_of(options.asks)};
  if (options.ruleset == nullptr && options.text == nullptr && !request.asks.empty())
    request.ruleset.clear();
  if (options.text != nullptr && !request.ruleset.ends_with(".rules")) request.ruleset += ".rules";
  return request;
}

jit::Options jit_options_of(const muster_compile_options& options) {
  const uint32_t width = options.vector_width;
  demand(width == 0 || width == 4 || width == 8 || width == 16, "vector_width",
         "is not 4, 8 or 16");
  return width == 0 ? jit::Options{} : jit::Options{static_cast<int32_t>(width)};
}

Platform platform_of(const muster_compile_options& options) {
  demand(options.packed == nullptr, "packed", "is only for muster_compile");
  const std::vector<std::string> folders = list_of(options.search_path);
  Platform platform = native::platform(folders, jit_options_of(options));
  demand(options.ruleset != nullptr || options.text != nullptr || !list_of(options.asks).empty(),
         "options", "has no ruleset, text or packed rules");
  if (options.only_search_path != 0) platform.search_path = folders;
  if (options.loader == nullptr && options.text == nullptr) return platform;
  const auto files =
      std::make_shared<HostFiles>(platform.search_path, options.loader, options.user);
  if (options.text != nullptr) files->provide(request_of(options).ruleset, options.text);
  platform.files = files;
  return platform;
}

Engine engine_of(muster_engine engine) {
  demand(engine >= MUSTER_AUTO && engine <= MUSTER_INTERPRETER, "engine", "is not an engine");
  return std::array{Engine::Auto, Engine::Jit, Engine::Interpreter}.at(engine);
}

GameId game_after(uint64_t seed, uint64_t skip) {
  demand(skip < kLastFirstGame, "skip", "is too large");
  return {seed, skip + 1};
}

Progress progress_of(muster_progress progress, void* user) {
  if (progress == nullptr) return {};
  return
      [progress, user](uint64_t done, uint64_t total) { return progress(user, done, total) != 0; };
}

Batch batch_of(const muster_simulate_options& options) {
  demand(options.games >= 1 && options.games <= kMostGames, "games", "is not from 1 to 10^15");
  demand(options.threads <= kMostThreads, "threads", "is over 1,024");
  demand(options.method == MUSTER_ROLLS || options.method == MUSTER_OUTCOMES, "method",
         "is not a method");
  return {.first = game_after(options.seed, options.skip),
          .games = options.games,
          .engine = engine_of(options.engine),
          .threads = static_cast<int32_t>(options.threads),
          .drawn = options.method == MUSTER_ROLLS ? Drawn::Rolls : Drawn::Outcomes};
}

SolverOptions solver_options_of(const muster_odds_options* options) {
  const muster_odds_options asked =
      options == nullptr ? muster_odds_options{} : read_options(options, "options");
  demand(asked.max_states <= kMostStates, "max_states", "is over 10^9");
  SolverOptions solver{.fractions = asked.fractions != 0,
                       .progress = progress_of(asked.progress, asked.user)};
  if (asked.max_states > 0) solver.most_states = asked.max_states;
  return solver;
}

SolveOrSample solve_or_sample_of(const muster_odds_options* options) {
  const muster_odds_options asked =
      options == nullptr ? muster_odds_options{} : read_options(options, "options");
  demand(asked.games <= kMostGames, "games", "is over 10^15");
  SolveOrSample how{solver_options_of(options)};
  how.batch.first = game_after(asked.seed, 0);
  if (asked.games > 0) how.batch.games = asked.games;
  return how;
}

bool may_sample(const muster_odds_options* options) {
  return options != nullptr && read_options(options, "options").or_sample != 0;
}

}  // namespace muster::api
