// `odds` and `diff`.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "compiler/source/text.h"
#include "runtime/ir/describe.h"
#include "tools/cli/analysis.h"
#include "tools/cli/workspace.h"
#include "tools/results/difference.h"
#include "tools/results/layout.h"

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
  std::string command = "muster simulate " + quoted_for_shell(request.ruleset);
  const auto add = [&](std::string_view flag, const std::vector<std::string>& values) {
    for (const std::string& value : values) {
      command += fmt::format(" {} {}", flag, quoted_for_shell(value));
    }
  };
  add("--path", options.search_path);
  add("--mod", request.mods);
  add("--set", request.settings);
  add("--roster", request.rosters);
  add("--event", request.events);
  add("--fact", request.facts);
  add("--choose", request.choices);
  if (!request.given.empty()) add("--given", {request.given});
  return command;
}

/// One message for each measure and cause, however many subjects they hold up.
std::vector<Diagnostic> explain_unsolved(const Compilation& compilation, const ir::Program& program,
                                         const Odds& odds, uint64_t most_states) {
  std::map<std::pair<int32_t, Span>, std::vector<std::string>> subjects;
  for (const Odds::Unsolved& left : odds.unsolved) {
    std::vector<std::string>& names = subjects[{left.measure, left.cause}];
    const int32_t kind =
        left.measure == ir::kNoId ? ir::kNoId : program.measures[left.measure].kind;
    if (kind != ir::kNoId) names.push_back(program.kinds[kind].entities[left.subject]);
  }
  std::vector<Diagnostic> messages;
  for (const auto& [key, names] : subjects) {
    const auto& [measure, cause] = key;
    // One such doubt is enough to qualify the results.
    if (measure == ir::kNoId && !messages.empty()) continue;
    std::string message = "A fault here cannot be ruled out";
    if (measure != ir::kNoId) {
      message = "The measure " + program.measures[measure].name;
      if (!names.empty()) {
        message += names.size() > 2
                       ? fmt::format(" of {} and {} others", names.front(), names.size() - 1)
                       : " of " + listed(names, "and");
      }
      message += " cannot be solved";
    }
    message += fmt::format(" within {} positions.", with_commas(most_states));
    for (const auto& [span, name] : compilation.rules) {
      const bool holds_cause =
          span.file == cause.file && span.begin <= cause.begin && cause.end <= span.end;
      if (holds_cause && measure != ir::kNoId) {
        message += fmt::format(" Its parts are tied together here, in '{}'.", name);
      }
    }
    messages.push_back({.span = cause, .message = message});
  }
  return messages;
}

Analysis solve_exactly(const Options& options, const Request& request, Library& library) {
  const Compilation compilation = compile_to_play(request, library);
  if (!compilation.program) return {};
  const Odds odds = solve(*compilation.program, options.solver);
  if (odds.fault) {
    const std::string when = ir::describe_turn(*compilation.program, odds.fault->turn);
    print_diagnostics(
        library, {{.span = odds.fault->span,
                   .message = fmt::format("In some games, in {}: {}", when, odds.fault->message)}});
    return {};
  }
  if (odds.given && (odds.given->fraction ? *odds.given->fraction == 0 : odds.given->value == 0)) {
    print_diagnostics(library, {{.span = library.sources().add("--given", request.given),
                                 .message = "This condition is impossible: no game meets it."}});
    return {};
  }
  if (!odds.unsolved.empty()) {
    print_diagnostics(library, explain_unsolved(compilation, *compilation.program, odds,
                                                options.solver.most_states));
    fmt::print(stderr, "Raise --max-states, or estimate the odds with:\n  {}\n",
               printable(simulate_command_for(options, request)));
  }
  return {Results(compilation, odds), odds.unsolved.empty() ? kDone : kFailed};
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
  Library library = open_library(options);
  const Analysis before = solve_exactly(options, plain, library);
  if (!before.results) return kFailed;
  const Analysis after = solve_exactly(options, changed, library);
  if (!after.results) return kFailed;

  const Comparison comparison(*before.results, *after.results);
  if (options.format == OutputFormat::Text) write_output(options, comparison.as_text());
  if (options.format == OutputFormat::Json) write_output(options, comparison.as_json());
  if (options.format == OutputFormat::Csv) write_output(options, comparison.as_csv());
  return std::max(before.status, after.status);
}

}  // namespace muster
