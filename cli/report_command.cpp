// `report` and `schedule`.

#include "cli/output.h"
#include "cli/progress_bar.h"
#include "cli/workspace.h"
#include "services/report/arrival_sheets.h"
#include "services/report/report.h"

namespace muster {

Status report_command(const Options& options) {
  const SharedRules rules = rules_to_play(options, options.request);
  demand_writable(options.output);
  std::string page;
  {
    ProgressBar bar;
    page = make_report(rules, {options.game, options.games, bar.as_progress()});
  }
  write_output(options, page);
  return kDone;
}

Status schedule_command(const Options& options) {
  const SharedRules rules = rules_to_play(options, options.request);
  const GameId id = game_for_players(options);
  const ArrivalSheets sheets = roll_schedule(*rules, id, viewer_of(options, *rules));
  if (!options.has_seed) fmt::print(stderr, "To roll the same again: --seed {}\n", id.seed);
  write_output(options, sheets.write(options.output.ends_with(".html") ? OutputFormat::AsHtml
                                                                       : OutputFormat::AsText));
  return kDone;
}

}  // namespace muster
