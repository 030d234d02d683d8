// `new`, `fmt`, `test` and `ir`.

#include "cli/output.h"
#include "cli/workspace.h"
#include "compiler/source/text.h"
#include "services/authoring/format.h"
#include "services/authoring/listing.h"
#include "services/authoring/new_scenario.h"
#include "services/rule_tests/test_run.h"

namespace muster {

Status new_command(const Options& options) {
  const Platform platform = platform_for(options);
  if (would_replace_file(options.output)) {
    throw Mistake(Code::Unwritable, {}, "'{}' is there already, and has been left as it is.",
                  options.output);
  }
  const NewScenario made =
      new_scenario(platform, *sound_rules(options, {.ruleset = options.from}),
                   options.output.empty() ? "new scenario.rules" : options.output);
  write_output(options, made.text);
  print_diagnostics(made.rules->sources(), made.rules->compilation().diagnostics);
  if (!made.rules->is_sound() && !options.output.empty()) {
    fmt::print(stderr, "'{}' has been written, and needs this put right.\n",
               printable(options.output));
  }
  return made.rules->is_sound() ? kDone : kFailed;
}

Status fmt_command(const Options& options) {
  const Platform platform = platform_for(options);
  Status status = kDone;
  for (const std::string& path : rulesets_under(options.paths)) {
    if (platform.files->sort_of(path) != Files::Sort::File) {
      print_diagnostics(
          {}, {Mistake(Code::MissingFile, {}, "There is no file '{}'.", path).diagnostic});
      status = kFailed;
      continue;
    }
    try {
      const FormattedRules tidy = format_rules(platform, {.ruleset = path});
      if (!tidy.has_changed) continue;
      if (options.only_checks) status = kFailed;
      if (!options.only_checks) write_whole(tidy.path, tidy.text);
      fmt::print("{} {}\n", options.only_checks ? "would format" : "formatted", printable(path));
    } catch (const Unsound& unsound) {
      print_diagnostics(*unsound.sources, unsound.reasons);
      fmt::print(stderr, "{} has errors, and has been left as it is.\n", printable(path));
      status = kFailed;
    }
  }
  return status;
}

Status test_command(const Options& options) {
  const TestRun run =
      run_tests(platform_for(options), rulesets_under(options.paths), options.request);
  print_diagnostics(*run.sources, run.diagnostics);
  demand_output_apart(options, run.bundle);
  if (run.passed + run.failed == 0) {
    fmt::print(
        stderr,
        "muster: error: There are no tests here. One starts with: test \"what it shows\" {{\n");
  }
  write_output(options, run.as_text());
  return run.failed == 0 && run.passed > 0 ? kDone : kFailed;
}

Status ir_command(const Options& options) {
  const Listing of_ir = options.optimised ? Listing::AsBatchesRunIt : Listing::AsLowered;
  write_output(options, list_program(*sound_rules(options, options.request),
                                     options.assembly ? Listing::MachineCode : of_ir));
  return kDone;
}

}  // namespace muster
