#include <fmt/format.h>

#include <algorithm>

#include "compiler/source/text.h"
#include "tools/cli/workspace.h"
#include "tools/rule_tests/runner.h"

namespace muster {
namespace {

/// A failure shows this much of the game that led up to it.
constexpr size_t kJournalLines = 40;

std::string describe_failure(const Sources& sources, const syntax::Test& test,
                             const TestResult& result) {
  std::string text =
      printable(fmt::format("{}: failed: {}", sources.position(test.title.span), test.title.text)) +
      "\n";
  for (const Diagnostic& problem : result.problems) text += render(sources, problem);
  if (result.journal.empty()) return text + "\n";
  const size_t lines = std::ranges::count(result.journal, '\n');
  size_t start = 0;
  for (size_t skipped = kJournalLines; skipped < lines; ++skipped) {
    start = result.journal.find('\n', start) + 1;
  }
  return fmt::format("{}The game {}:\n{}\n", text, start == 0 ? "so far" : "so far ends",
                     result.journal.substr(start));
}

}  // namespace

Status test_command(const Options& options) {
  Library library = open_library(options);
  std::string text;
  size_t passed = 0;
  size_t failed = 0;
  for (const std::string& file : rulesets_under(options.paths)) {
    Request request = options.request;
    request.ruleset = file;
    const Compilation compilation = compile(request, library);
    print_diagnostics(library.sources(), compilation.diagnostics);
    demand_output_apart(options, library.bundle());
    if (!compilation.program) {
      failed += std::max<size_t>(compilation.tests.size(), 1);
      continue;
    }
    for (size_t number = 0; number < compilation.tests.size(); ++number) {
      request.test = number;
      const TestResult result = run_rule_test(request, library);
      ++(result.problems.empty() ? passed : failed);
      if (!result.problems.empty()) {
        text += describe_failure(library.sources(), compilation.tests[number], result);
      }
    }
  }
  if (passed + failed == 0) {
    fmt::print(
        stderr,
        "muster: error: There are no tests here. One starts with: test \"what it shows\" {{\n");
  }
  write_output(options, fmt::format("{}{} passed, {} failed\n", text, passed, failed));
  return failed == 0 && passed > 0 ? kDone : kFailed;
}

}  // namespace muster
