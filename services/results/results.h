#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/solver/odds.h"
#include "services/results/outcomes.h"
#include "services/rules/compiled_rules.h"

namespace muster {

/// One measure of one subject.
struct Distribution {
  const ir::Measure* measure = nullptr;
  /// An entity of the measure's kind, or 0 for the game.
  int32_t subject = 0;
  /// Only for a measure that is taken each turn.
  int32_t turn = 0;
  Outcomes outcomes;
  /// Otherwise it is counted from a sample of games.
  bool is_exact = false;

  double chance_of(int32_t value) const;
  double chance_up_to(int32_t value) const;
  /// The lowest value that at least this share of games do not exceed.
  int32_t quantile(double share) const;
  /// Over the games that have a number, if any do.
  std::optional<double> mean() const;
  std::optional<mpq_class> exact_mean() const;
  double standard_deviation() const;
};

/// Every value that any of them has, in the order of their outcomes.
std::vector<int32_t> values_in(std::span<const Distribution> distributions);

/// Whether its values are words or names, which have chances but no mean or percentiles.
bool is_of_words(const ir::Format& format);

/// What shards have to share, to be parts of one simulation.
struct Origin {
  Origin() = default;
  explicit Origin(const CompiledRules& rules);

  /// Of the texts of the files, wherever they lie.
  std::string digest;
  std::vector<std::pair<std::string, std::string>> settings;
  /// The events, facts, policies, questions and condition that were asked for, as options.
  std::vector<std::string> options;
};

/// A place in a sweep, as names and values.
using SweptValues = std::vector<std::pair<std::string, std::string>>;

struct GameRange {
  uint64_t first = 0;
  uint64_t games = 0;

  uint64_t end() const { return first + games; }
};

struct Results {
  /// These take sound rules, and what came of them with no fault.
  Results(const CompiledRules& rules, Simulation simulation);
  Results(const CompiledRules& rules, const Odds& odds);
  /// For shards that have been added up.
  Results(ir::Program measured, std::vector<Premise> assumed, Simulation simulation);

  const ir::Format& format_of(const Distribution& distribution) const {
    return program->formats[distribution.measure->format];
  }
  /// Nothing for a measure of the whole game.
  std::optional<std::string> subject_of(const Distribution& distribution) const;
  std::optional<std::string> side_of(const Distribution& distribution) const;

  /// How far the share of games stays from a true chance, 19 times in 20. It is widest for a half.
  /// Exact odds have none.
  double margin(double chance) const;
  double margin(const Distribution& distribution, double chance) const {
    return distribution.is_exact ? 0 : margin(chance);
  }
  /// The same for a mean, in the steps that its values are stored in.
  double margin_of_mean(const Distribution& distribution) const;
  /// Wilson's interval: the lowest and highest true chances that have the share within their
  /// margin.
  std::pair<double, double> interval(double share) const;

  /// Fills in what could not be solved, from a simulation of the same rules.
  void complete_from(const Results& sample);
  /// Whether some of its distributions are exact and some are not.
  bool is_mixed() const;

  /// For each outcome, the chance of it or an earlier one.
  std::vector<double> running_totals(const Distribution& distribution) const;

  /// Its name, with its kind if another measure has the name too.
  std::string heading_of(const ir::Measure& measure) const;
  /// Such as "arrival of Guards, turn 3".
  std::string title_of(const Distribution& distribution) const;

  std::shared_ptr<const ir::Program> program;
  std::vector<Distribution> distributions;
  std::vector<Premise> premises;
  /// The chance of the condition that the results are limited to, if there is one.
  std::optional<Chance> given;
  SweptValues swept;

  /// The position in a saved game that they start from, if there is one.
  std::string from;
  /// The measures that rest on another side's secrets, with no outcomes.
  std::vector<Distribution> withheld;

  /// Whether the measures are a request's questions, and not the ruleset's own.
  bool is_asked = false;

  /// Whether none of its distributions is sampled. The games below are those of any that are.
  bool is_exact = false;
  /// Whether the chance of the condition is.
  bool has_exact_given = false;
  /// Whether it is from a job that samples what it cannot solve, even if there was no need.
  bool is_completed = false;
  /// The measures that were too large to solve, with no outcomes.
  std::vector<Distribution> unsolved;
  /// Whether it was too much to rule out every fault.
  bool may_fault = false;

  GameId first;
  uint64_t games = 0;
  /// Those of the games that met the condition.
  uint64_t counted = 0;
  /// `Auto` for merged shards, which may each have had another.
  Engine engine = Engine::Auto;
  Drawn drawn = Drawn::Rolls;
  bool interrupted = false;
  Origin origin;
  /// The games between the first and the last that no shard had.
  std::vector<GameRange> gaps;

 private:
  void take_resumption(const Resumption& resumption);
  void add(size_t measure, int32_t subject, int32_t turn, Outcomes outcomes);
  void reserve_distributions();
};

/// A result is within this many standard errors of the truth 19 times in 20.
inline constexpr double kStandardErrors = 1.96;

}  // namespace muster
