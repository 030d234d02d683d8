#include "services/rule_tests/test_run.h"

#include <algorithm>

#include "compiler/source/text.h"
#include "runtime/solver/odds.h"
#include "services/formats/json.h"

namespace muster {
namespace {

/// A failure shows this much of the game that led up to it.
constexpr size_t kJournalLines = 40;

std::string describe_failure(const Sources& sources, const syntax::Name& title,
                             const TestResult& result) {
  std::string text =
      printable(fmt::format("{}: failed: {}", sources.position(title.span), title.text)) + "\n";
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

std::string TestRun::as_text() const {
  std::string text;
  for (const Test& test : tests) {
    if (!test.result.problems.empty()) text += describe_failure(*sources, test.title, test.result);
  }
  return fmt::format("{}{} passed, {} failed\n", text, passed, failed);
}

std::string TestRun::as_json() const {
  const auto listed = [&](const std::vector<Diagnostic>& all) {
    Json list = Json::array();
    for (const Diagnostic& each : all) list.push_back(diagnostic_as_json(*sources, each));
    return list;
  };
  Json document{{"format", kJsonFormat},
                {"passed", passed},
                {"failed", failed},
                {"diagnostics", listed(diagnostics)},
                {"tests", Json::array()}};
  for (const auto& [title, result] : tests) {
    document["tests"].push_back({{"title", title.text},
                                 {"position", position_as_json(*sources, title.span)},
                                 {"passed", result.problems.empty()},
                                 {"problems", listed(result.problems)}});
  }
  return json_text(document);
}

TestRun run_tests(const Platform& platform, const std::vector<std::string>& paths, Request request,
                  const Progress& progress) {
  Library library = platform.library();
  TestRun run{.sources = library.shared_sources()};
  for (const std::string& path : paths) {
    request.ruleset = path;
    request.test.reset();
    const Compilation compilation = compile(request, library);
    std::ranges::copy(compilation.diagnostics, std::back_inserter(run.diagnostics));
    if (!compilation.program) {
      run.failed += std::max<size_t>(compilation.tests.size(), 1);
      continue;
    }
    for (size_t number = 0; number < compilation.tests.size(); ++number) {
      if (progress && !progress(number, compilation.tests.size())) throw Cancelled();
      request.test = number;
      TestResult result = run_rule_test(request, library);
      ++(result.problems.empty() ? run.passed : run.failed);
      if (result.problems.empty()) result.journal = {};
      run.tests.push_back({compilation.tests[number].title, std::move(result)});
    }
  }
  run.bundle = library.bundle();
  return run;
}

}  // namespace muster
