// `simulate` and `merge`.

#include <functional>

#include "cli/figures.h"
#include "cli/output.h"
#include "cli/progress_bar.h"
#include "cli/workspace.h"
#include "compiler/source/text.h"
#include "services/results/game_lines.h"
#include "services/results/merge.h"

namespace muster {
namespace {

Sweep simulate(const Options& options, const SharedRules& rules,
               const std::function<bool(const GameRows&)>& take_rows) {
  Sweep sweep;
  {
    ProgressBar bar;
    const Batch batch{options.game, options.games, options.engine, options.threads, {}, take_rows};
    sweep = sweep_rules(rules, options.sweeps, batch,
                        [&](uint64_t done, uint64_t total) { return bar.update(done, total); });
  }
  if (sweep.was_stopped) {
    const uint64_t games =
        !sweep.runs.empty() && sweep.runs.back().interrupted ? sweep.runs.back().games : 0;
    fmt::print(stderr, "Stopped after {} of {} games. The rest are --first-game {} --games {}\n",
               with_commas(games), with_commas(options.games), options.game.number + games,
               options.games - games);
  }
  return sweep;
}

Status write_each_game(const Options& options, const SharedRules& rules) {
  const GameLines games(rules->program(), options.format);
  Output output(options.output);
  output.write(games.header());
  const Sweep sweep = simulate(options, rules, [&](const GameRows& rows) {
    output.write(games.lines(rows));
    return true;
  });
  output.finish();
  return sweep.was_stopped ? kInterrupted : kDone;
}

}  // namespace

Status simulate_command(const Options& options) try {
  const SharedRules rules = rules_to_play(options, options.request);
  return options.each_game ? write_each_game(options, rules)
                           : write_sweep(options, simulate(options, rules, {}));
} catch (const GameStopped& stopped) {
  print_diagnostics(*stopped.sources, stopped.reasons);
  if (options.from.empty()) {
    fmt::print(stderr,
               "To see that game roll by roll, use 'muster run' on the same rules with --seed {} "
               "--game {}\n",
               options.game.seed, stopped.game);
  }
  return kFailed;
}

Status merge_command(const Options& options) {
  Sources sources;
  std::vector<Results> merged;
  try {
    std::vector<Span> texts;
    texts.reserve(options.paths.size());
    for (const std::string& path : options.paths) texts.push_back(read_whole(sources, path));
    merged = merge_shards(sources, texts);
  } catch (const Mistake& mistake) {
    print_diagnostics(sources, {mistake.diagnostic});
    return kFailed;
  }
  print_diagnostics(sources, warn_of_gaps(merged.front()));
  return write_runs(options, merged);
}

}  // namespace muster
