// `simulate` and `merge`.

#include <functional>

#include "cli/figures.h"
#include "cli/output.h"
#include "cli/progress_bar.h"
#include "cli/signals.h"
#include "cli/workspace.h"
#include "compiler/source/text.h"
#include "services/results/game_lines.h"
#include "services/results/merge.h"
#include "services/results/write.h"

namespace muster {
namespace {

Sweep simulate(const Options& options, const SharedRules& rules,
               const std::function<bool(const GameRows&)>& take_rows) {
  defer_interrupt();
  ProgressBar bar;
  const Batch batch{.first = options.game,
                    .games = options.games,
                    .engine = options.engine,
                    .threads = options.threads,
                    .take_rows = take_rows,
                    .drawn = options.drawn};
  return sweep_rules(rules, options.sweeps, batch, [&](uint64_t done, uint64_t total) {
    bar.update(done, total);
    return !was_interrupted();
  });
}

/// Says how to finish the run that was cut short, if one was.
void print_games_left(const Options& options, const Sweep& sweep) {
  const Results* last = sweep.runs.empty() ? nullptr : &sweep.runs.back();
  const bool is_cut_short = last != nullptr && last->interrupted;
  if (!is_cut_short && (!sweep.was_stopped || !options.sweeps.empty())) return;
  const uint64_t games = is_cut_short ? last->games : 0;
  print_message(
      fmt::format("Stopped after {} of {} games{}. The rest are --first-game {} --games {}\n",
                  with_commas(games), with_commas(options.games),
                  is_cut_short && !last->swept.empty() ? " of " + swept_as_text(last->swept) : "",
                  options.game.number + games, options.games - games));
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
  if (options.drawn == Drawn::Outcomes) {
    print_message(
        "These games were drawn as outcomes. They have no rolls to show, and 'muster run --game' "
        "plays other games.\n");
  }
  print_games_left(options, sweep);
  return sweep.was_stopped ? kInterrupted : kDone;
}

}  // namespace

Status simulate_command(const Options& options) try {
  const SharedRules rules = rules_to_play(options, options.request);
  if (options.each_game) return write_each_game(options, rules);
  demand_writable(options.output);
  const Sweep sweep = simulate(options, rules, {});
  print_games_left(options, sweep);
  return write_sweep(options, sweep);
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
  // Only JSON can take a shard's place, since only it can be merged again.
  if (options.format != OutputFormat::AsJson) {
    for (const std::string& path : options.paths) demand_output_is_not(options, path);
  }
  Sources sources;
  std::vector<Results> merged;
  try {
    std::vector<Span> texts;
    texts.reserve(options.paths.size());
    for (const std::string& path : options.paths)
      texts.push_back(read_whole(sources, path == "-" ? "/dev/stdin" : path));
    merged = merge_shards(sources, texts);
  } catch (const Mistake& mistake) {
    print_diagnostics(sources, {mistake.diagnostic});
    return kFailed;
  }
  print_diagnostics(sources, warn_of_gaps(merged.front()));
  if (!can_be_written(options, merged)) return kFailed;
  write_output(options, write_results(merged, options.format));
  return kDone;
}

}  // namespace muster
