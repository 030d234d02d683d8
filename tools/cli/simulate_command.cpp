// `simulate` and `merge`.
#include <fmt/format.h>

#include "compiler/source/text.h"
#include "services/analysis.h"
#include "services/results/game_columns.h"
#include "services/results/json.h"
#include "services/results/layout.h"
#include "services/results/merge.h"
#include "services/results/write.h"
#include "tools/cli/analysis.h"
#include "tools/cli/output.h"
#include "tools/cli/progress.h"
#include "tools/cli/workspace.h"

namespace muster {
namespace {

Analysis simulate(const Options& options, const CompiledRules& rules,
                  const std::function<bool(const GameRows&)>& take_rows) {
  std::optional<Results> results;
  {
    Progress progress(options.games);
    results =
        simulate_rules(rules, {options.game, options.games, options.engine,
                               options.threads > 0 ? options.threads : usable_cores(),
                               [&](uint64_t done) { return progress.update(done); }, take_rows});
  }
  const uint64_t games = results ? results->games : 0;
  if (games < options.games) {
    fmt::print(stderr, "Stopped after {} of {} games. The rest are --first-game {} --games {}\n",
               with_commas(games), with_commas(options.games), options.game.number + games,
               options.games - games);
  }
  return {std::move(results), games < options.games ? kInterrupted : kDone};
}

/// A line of CSV or of JSON for each game.
class GameWriter {
 public:
  GameWriter(const Options& options, const ir::Program& program)
      : program_(&program),
        columns_(game_columns(program)),
        is_json_(options.format == OutputFormat::AsJson),
        output_(options.output) {
    std::string header = "game";
    for (const GameColumn& column : columns_) {
      header += "," + csv_text(column.title);
      prefixes_.push_back(is_json_ ? "," + json_line(column.title) + ":" : ",");
    }
    if (!is_json_) output_.write(header + "\n");
  }

  bool write(const GameRows& rows) {
    std::string text;
    for (const size_t game : games_that_count(*program_, rows)) {
      text += fmt::format("{}{}", is_json_ ? "{\"game\":" : "", rows.first_game + game);
      for (size_t at = 0; at < columns_.size(); ++at) {
        const ir::Format& format =
            program_->formats[program_->measures[columns_[at].measure].format];
        const int32_t value = rows.column(at)[game];
        text += prefixes_[at];
        text += is_json_ ? json_line(value_as_json(*program_, format, value))
                         : value_as_csv(*program_, format, value);
      }
      text += is_json_ ? "}\n" : "\n";
    }
    output_.write(text);
    return true;
  }

  void finish() { output_.finish(); }

 private:
  const ir::Program* program_;
  std::vector<GameColumn> columns_;
  std::vector<std::string> prefixes_;
  bool is_json_;
  Output output_;
};

Analysis write_each_game(const Options& options, const CompiledRules& rules) {
  GameWriter writer(options, rules.program());
  Analysis analysis =
      simulate(options, rules, [&](const GameRows& rows) { return writer.write(rows); });
  writer.finish();
  return analysis;
}

}  // namespace

Status simulate_command(const Options& options) {
  if (options.each_game) return analyse_request(options, options.request, write_each_game).status;
  return analyse_and_write(options, [](const Options& own, const CompiledRules& rules) {
    return simulate(own, rules, {});
  });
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
  return write_results(options, merged);
}

}  // namespace muster
