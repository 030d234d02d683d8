#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/compilation.h"
#include "runtime/batch/simulator.h"

namespace muster {

struct Outcome {
  int32_t value = ir::kNone;
  double probability = 0;
  uint64_t count = 0;
};

/// One measure of one subject.
struct Distribution {
  const ir::Measure* measure = nullptr;
  /// An entity of the measure's kind, or 0 for the game.
  int32_t subject = 0;
  /// Only for a measure that is taken each turn.
  int32_t turn = 0;
  /// In ascending order, with `ir::kNone` last: what never happens is later than any turn.
  std::vector<Outcome> outcomes;

  double chance_of(int32_t value) const;
  double chance_up_to(int32_t value) const;
  /// The lowest value that at least this share of games do not exceed.
  int32_t quantile(double share) const;
  /// Over the games that have a number, if any do.
  std::optional<double> mean() const;
  double standard_deviation() const;
};

struct Results {
  /// From a simulation with no fault.
  Results(const ir::Program& prepared, const Simulation& simulation, std::vector<Premise> rests_on);

  const ir::Format& format_of(const Distribution& distribution) const {
    return program->formats[distribution.measure->format];
  }
  /// Nothing for a measure of the whole game.
  std::optional<std::string> subject_of(const Distribution& distribution) const;
  std::optional<std::string> side_of(const Distribution& distribution) const;

  /// Half the width of the 95% Wilson interval of a chance, which is not zero even at 0% or 100%.
  double margin(double chance) const;

  const ir::Program* program;
  GameId first;
  uint64_t games = 0;
  Engine engine = Engine::Interpreter;
  bool interrupted = false;
  std::vector<Distribution> distributions;
  std::vector<Premise> premises;
};

/// A result is within this many standard errors of the truth 19 times in 20.
inline constexpr double kStandardErrors = 1.96;

}  // namespace muster
