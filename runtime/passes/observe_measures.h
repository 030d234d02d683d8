#pragma once

#include <cstdint>

#include "runtime/ir/builder.h"

namespace muster::ir {

enum class Judging : uint8_t {
  /// Tests every `first turn when` after every phase, as the language defines it.
  EveryPhase,
  /// Tests it only where it can have become true, with the same results.
  WhereInputsChange,
  /// The same, with a `Judge` entry for the changes that a host makes.
  WhereRulesChangeInputs,
};

/// Gives each measure a variable, and adds the code that fills it to the steps and the finish.
void observe_measures(Program& program, Judging judging);

/// After that, writes code that takes each measure of one timing, here and now.
void judge_measures(Builder& builder, const Program& program, Measure::Timing timing);

}  // namespace muster::ir
