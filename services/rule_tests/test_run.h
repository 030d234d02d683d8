#pragma once

#include <memory>
#include <string>
#include <vector>

#include "services/rule_tests/runner.h"
#include "services/rules/platform.h"

namespace muster {

struct TestRun {
  struct Test {
    syntax::Name title;
    TestResult result;
  };

  std::vector<Test> tests;
  size_t passed = 0;
  /// A ruleset with errors fails all of its tests, or one if it has none.
  size_t failed = 0;
  /// From compiling the rulesets themselves.
  std::vector<Diagnostic> diagnostics;
  std::shared_ptr<const Sources> sources;
  /// All that was read.
  Bundle bundle;

  /// Each failure with the game that led up to it, and then the count.
  std::string as_text() const;
  std::string as_json() const;
};

/// Runs the tests that are written in each of the rulesets, with the request's changes. Progress is
/// counted within each ruleset. Throws `Cancelled`.
TestRun run_tests(const Platform& platform, const std::vector<std::string>& paths, Request request,
                  const Progress& progress = {});

}  // namespace muster
