#include "cli/workspace.h"
#include "services/analysis/run.h"

namespace muster {

Status run_command(const Options& options) {
  const SharedRules rules = rules_to_play(options, options.request);
  const Viewer viewer = viewer_of(options, *rules);
  const GameRecord record = run_game(*rules, options.game, viewer, options.format);
  write_output(options, record.text);
  print_diagnostics(rules->sources(), record.faults);
  if (!record.is_finished && viewer) {
    print_diagnostics(
        {},
        {{.message =
              "A fault stopped the game. It may show a secret, so run without --as to see it."}});
  }
  return record.is_finished ? kDone : kFailed;
}

}  // namespace muster
