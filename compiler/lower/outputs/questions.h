// What a request asks of some rules: measures in place of their own, and a condition.
#pragma once

#include <vector>

#include "compiler/lower/emitter/steps.h"
#include "compiler/lower/outputs/deadlines.h"

namespace muster {

struct Questions {
  std::vector<Span> asks;
  /// It is in no file if there is no condition.
  Span given;
  /// With no ruleset to ask about, the questions roll their own dice.
  bool roll_dice = false;
  bool keep_own_measures = false;
};

/// This follows the ruleset's own measures, and reports its own mistakes. The condition becomes the
/// last measure. Gives what each `by` waits for.
std::vector<Deadline> lower_questions(Model& model, Steps& steps, const Questions& questions);

}  // namespace muster
