// Finding the values that bring a chance or a mean nearest to a target.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "services/analysis/answer.h"
#include "services/analysis/variations.h"
#include "services/formats/output_format.h"
#include "services/tuning/target.h"

namespace muster {

struct TuningRequest {
  /// Each is NAME=VALUES, as in a sweep.
  std::vector<std::string> ranges;
  /// The question. If it is empty, the rules have been compiled with one.
  std::string ask;
  std::string target;
  /// How many of the nearest to give. With 0 it is five in text, and all of them otherwise.
  uint64_t top = 0;
  /// Its games are the most that one run is sampled with.
  SolveOrSample how;
};

/// A chance or a mean.
struct Figure {
  double value = 0;
  /// How far it is from the truth at most, 19 times in 20. It is infinite if one game gave it.
  double margin = 0;
  /// 0 if it is exact.
  uint64_t games = 0;
  /// The share of games that a mean leaves out, since they have no number.
  double share_left_out = 0;
  /// Only if fractions were asked for.
  std::string fraction;
  /// Whether it is exact, but it was too much to rule out every fault.
  bool may_fault = false;

  bool is_exact() const { return games == 0; }
};

struct Tuning {
  static constexpr uint64_t kUsualTop = 5;

  struct Run {
    SweptValues swept;
    Figure figure;
    /// How many of its values differ from the present ones.
    int32_t changes = 0;
    /// The bands that have moved to fit them.
    SweptValues moved;
  };

  /// Below the target, it is negative.
  double off_by(const Figure& figure) const { return figure.value - target.figure; }
  /// Whether either could be the nearer, for all that the games show, or both are exactly as near.
  bool are_as_near(const Figure& first, const Figure& second) const;
  /// Whether the target lies beyond every run's figure and its margin, on one side.
  bool is_out_of_reach() const;
  std::string write(OutputFormat format) const;

  /// With the question as their measure.
  SharedRules rules;
  /// The same with the values of the nearest run, if there is one.
  SharedRules best;
  std::vector<Variation> variations;
  Target target;
  uint64_t top = 0;
  uint64_t seed = 0;

  /// The nearest first, and among equals the one that changes least. Only a tuning that was stopped
  /// can have none.
  std::vector<Run> runs;
  /// That of the rules as they are, or else why they have none.
  std::optional<Figure> present;
  std::string why_no_present;
  RunTroubles troubles;
  bool was_stopped = false;
  /// How many combinations it was stopped before.
  uint64_t not_run = 0;
};

/// Progress is in millionths, and stopping it gives the best so far. Throws `JobFailure` if the
/// request is wrong, or no run has a figure.
Tuning tune_rules(const SharedRules& rules, const TuningRequest& request,
                  const Progress& progress = {});

/// Such as "49.87%", "12.5cm" or "turn 12.250".
std::string figure_as_text(const Tuning& tuning, double value);

}  // namespace muster
