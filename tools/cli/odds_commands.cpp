// `odds` and `diff`.
#include <fmt/format.h>

#include <algorithm>

#include "compiler/source/text.h"
#include "services/analysis.h"
#include "services/results/difference.h"
#include "tools/cli/analysis.h"
#include "tools/cli/workspace.h"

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
  std::string command =
      "muster simulate " + (options.from.empty() ? quoted_for_shell(request.ruleset)
                                                 : "--from " + quoted_for_shell(options.from));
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
  if (!request.given.empty()) add("--given", {request.given});
  return command;
}

Analysis solve_exactly(const Options& options, const CompiledRules& rules) {
  Solution solution = solve_rules(rules, options.solver);
  if (solution.obstacles.empty()) return {std::move(solution.results), kDone};
  print_diagnostics(rules.sources(), solution.obstacles);
  fmt::print(stderr, "Raise --max-states, or estimate the odds with:\n  {}\n",
             printable(simulate_command_for(
                 options, options.from.empty() ? rules.request() : options.request)));
  return {std::move(solution.results), kFailed};
}

}  // namespace

Status odds_command(const Options& options) { return analyse_and_write(options, solve_exactly); }

Status diff_command(const Options& options) {
  Request changed = options.request;
  changed.ruleset = options.paths.back();
  // These describe the battle that both versions are put to, and so apply to both.
  const Request plain{.ruleset = options.paths.front(),
                      .rosters = changed.rosters,
                      .events = changed.events,
                      .facts = changed.facts,
                      .given = changed.given};
  if (options.paths.size() == 1 && changed.mods.empty() && changed.settings.empty() &&
      changed.choices.empty()) {
    fmt::print(stderr,
               "muster: There is nothing to compare. Give a second ruleset, or --mod, --set or "
               "--choose.\nSee 'muster diff --help'.\n");
    return kWrongUsage;
  }
  const Analysis before = analyse_request(options, plain, solve_exactly);
  if (!before.results) return kFailed;
  const Analysis after = analyse_request(options, changed, solve_exactly);
  if (!after.results) return kFailed;

  const Comparison comparison(*before.results, *after.results);
  if (options.format == OutputFormat::AsText) write_output(options, comparison.as_text());
  if (options.format == OutputFormat::AsJson) write_output(options, comparison.as_json());
  if (options.format == OutputFormat::AsCsv) write_output(options, comparison.as_csv());
  return std::max(before.status, after.status);
}

}  // namespace muster
