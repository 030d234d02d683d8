#include "cli/figures.h"
#include "cli/output.h"
#include "cli/progress_bar.h"
#include "cli/signals.h"
#include "cli/workspace.h"
#include "compiler/source/text.h"
#include "services/tuning/tuned_mod.h"

namespace muster {
namespace {

/// The search can be long, so a mod that could not be written is refused first.
void demand_place_for_mod(const Options& options, const Files& files, const Bundle& read) {
  const std::string& path = options.mod_to_write;
  const auto is_there = [&](const std::string& other) {
    return !other.empty() && files.identity_of(other) == files.identity_of(path);
  };
  if (is_there(options.output) || std::ranges::any_of(read.files, is_there, &Bundle::File::path)) {
    throw Mistake(
        Code::Unwritable, {},
        "'{}' is {}, and has been left as it is. Give --write-mod another name.", path,
        is_there(options.output) ? "where the results go" : "one of the files that this reads");
  }
  demand_writable(path);
}

Tuning tune_with_bar(const Options& options, const SharedRules& rules) {
  defer_interrupt();
  ProgressBar bar;
  const TuningRequest request{
      .ranges = options.sweeps,
      .target = options.target,
      .top = options.top,
      .how = {options.solver, {options.game, options.games, options.engine, options.threads}}};
  return tune_rules(rules, request, [&](uint64_t done, uint64_t total) {
    bar.update_share(done, total);
    return !was_interrupted();
  });
}

}  // namespace

Status tune_command(const Options& options) {
  const SharedRules rules = rules_to_play(options, options.request);
  const Platform platform = platform_for(options);
  const std::string& mod = options.mod_to_write;
  demand_writable(options.output);
  if (!mod.empty()) demand_place_for_mod(options, *platform.files, rules->bundle());

  const Tuning tuning = tune_with_bar(options, rules);
  print_troubles(options, tuning.troubles);
  write_output(options, tuning.write(options.format));
  if (!mod.empty() && !tuning.runs.empty()) {
    write_whole(mod, tuned_mod(tuning, *platform.files, mod));
    print_message(
        fmt::format("The nearest has been written as '{}', for --mod.\n", printable(mod)));
  }
  return tuning.was_stopped ? kInterrupted : kDone;
}

}  // namespace muster
