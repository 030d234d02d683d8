#pragma once

#include <string>
#include <vector>

#include "compiler/compilation.h"

namespace muster {

struct TestResult {
  /// Empty if the test passed.
  std::vector<Diagnostic> problems;
  /// The game as far as it went, roll by roll.
  std::string journal;
};

/// Runs one of the tests that are written in a ruleset. The request says which.
TestResult run_rule_test(const Request& request, Library& library);

}  // namespace muster
