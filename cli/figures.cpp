#include "cli/figures.h"

#include "cli/output.h"
#include "cli/workspace.h"
#include "compiler/source/text.h"
#include "services/results/write.h"

namespace muster {
namespace {

std::string quoted_for_shell(const std::string& word) {
  if (!word.empty() &&
      word.find_first_not_of(
          "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:") ==
          std::string::npos) {
    return word;
  }
  std::string quoted = "'";
  for (const char byte : word) quoted += byte == '\'' ? std::string("'\\''") : std::string(1, byte);
  return quoted + "'";
}

/// The command that estimates what this request could not solve.
std::string simulate_command_for(const Options& options, const Request& request) {
  std::string command = "muster simulate";
  if (!options.from.empty()) {
    command += " --from " + quoted_for_shell(options.from);
  } else if (!request.ruleset.empty()) {
    command += " " + quoted_for_shell(request.ruleset);
  }
  const auto add = [&](std::string_view flag, const std::vector<std::string>& values) {
    for (const std::string& value : values) {
      command += fmt::format(" {} {}", flag, quoted_for_shell(value));
    }
  };
  add("--path", options.search_path);
  if (!options.as_side.empty()) add("--as", {options.as_side});
  add("--mod", request.mods);
  add("--set", request.settings);
  add("--roster", request.rosters);
  add("--event", request.events);
  add("--fact", request.facts);
  add("--choose", request.choices);
  add("--ask", request.asks);
  if (!request.given.empty()) add("--given", {request.given});
  return command;
}

}  // namespace

void print_obstacles(const Options& options, const Sweep::Obstacles& obstacles) {
  print_diagnostics(*obstacles.remarks.sources, obstacles.remarks.diagnostics);
  fmt::print(stderr,
             "Raise --max-states, add --or-sample to sample just these, or estimate the odds "
             "with:\n  {}\n",
             printable(simulate_command_for(
                 options, options.from.empty() ? obstacles.request : options.request)));
}

bool can_be_written(const Options& options, const std::vector<Results>& runs) {
  // A shard in which no game meets a rare condition still counts towards the whole.
  const bool is_shard = options.format == OutputFormat::AsJson;
  for (const Results& run : runs) {
    if (run.is_exact || run.counted > 0) continue;
    fmt::print(stderr,
               "--given:1:1: {}: This condition was met in none of the {} games. It is "
               "impossible, or too rare: 'muster odds' can tell which.\n",
               is_shard ? "warning" : "error", with_commas(run.games));
    if (!is_shard) return false;
  }
  return !runs.empty();
}

void print_troubles(const Options& options, const RunTroubles& troubles) {
  for (const auto* list : {&troubles.warnings, &troubles.errors}) {
    for (const Remarks& remarks : *list) print_diagnostics(*remarks.sources, remarks.diagnostics);
  }
  if (options.format == OutputFormat::AsCsv) print_message(troubles.as_text());
}

Status write_sweep(const Options& options, const Sweep& sweep) {
  print_troubles(options, sweep.troubles);
  for (const Sweep::Obstacles& obstacles : sweep.obstacles) print_obstacles(options, obstacles);
  print_message(not_run_as_text(sweep.not_run));
  const bool has_results = can_be_written(options, sweep.runs);
  if (has_results) write_output(options, sweep.write(options.format));
  if (sweep.was_stopped) return kInterrupted;
  return has_results && sweep.obstacles.empty() && sweep.troubles.errors.empty() ? kDone : kFailed;
}

}  // namespace muster
