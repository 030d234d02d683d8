#include "services/tuning/tuning.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "compiler/compose/table_edits.h"
#include "compiler/source/text.h"
#include "services/analysis/value_lists.h"

namespace muster {
namespace {

constexpr double kUnbounded = std::numeric_limits<double>::infinity();

/// Floating point can leave two equal figures this far apart.
double rounding_at(double figure) { return 1e-11 * std::max(std::abs(figure), 1e-3); }

/// Nothing for a mean that no game has, or for a sample in which no game met the condition.
std::optional<Figure> figure_of(const Results& results, const Target& target) {
  if (!results.is_exact && results.counted == 0) return std::nullopt;
  if (results.distributions.size() != 1) {
    throw Stopped(
        std::make_shared<Sources>(),
        {{.code = Code::BadOption, .message = "The question then has no single answer."}});
  }
  const Distribution& answer = results.distributions.front();
  Figure figure{.games = results.is_exact ? 0 : results.games, .may_fault = results.may_fault};
  if (target.is_chance) {
    figure.value = answer.chance_of(1);
    const auto [low, high] = results.interval(figure.value);
    figure.margin = std::max(figure.value - low, high - figure.value);
    for (const Outcome& outcome : answer.outcomes) {
      if (outcome.fraction && (outcome.value == 1 || figure.fraction.empty()))
        figure.fraction = outcome.value == 1 ? outcome.fraction->get_str() : "0";
    }
    return figure;
  }

  const std::optional<double> mean = answer.mean();
  if (!mean) return std::nullopt;
  const int32_t scale = results.format_of(answer).scale;
  figure.value = *mean / scale;
  double with_number = 0;
  for (const Outcome& outcome : answer.outcomes) {
    const bool is_number = outcome.value != ir::kNone && outcome.value < ir::kFirstWord;
    figure.share_left_out += is_number ? 0 : outcome.probability;
    with_number += is_number ? static_cast<double>(outcome.count) : 0;
  }
  if (const auto exact = answer.exact_mean()) figure.fraction = mpq_class(*exact / scale).get_str();
  if (results.is_exact) return figure;
  // A few games understate their own spread, by about this much. Games that all agree can still
  // have missed a value that comes up three times in as many.
  const double spread = answer.standard_deviation() / scale;
  const double allowance =
      kStandardErrors + (11 / ((with_number - 1) * std::sqrt(with_number - 1)));
  figure.margin = with_number < 2
                      ? kUnbounded
                      : std::max(allowance * spread / std::sqrt(with_number - 1), 3 / with_number);
  return figure;
}

/// How far each value of a variation is from the present one, from 0 to 1.
std::map<std::string, double> sizes_of_change(const CompiledRules& rules,
                                              const Variation& variation) {
  const auto size_of = [&](const std::string& value) {
    if (loosely(value) == loosely(variation.present)) return 0.0;
    if (const std::optional<Type>& type = variation.type) {
      const auto now = value_if_any(rules, variation.present, *type);
      const auto then = value_if_any(rules, value, *type);
      if (now && now == then) return 0.0;
      const auto is_amount = [](int32_t each) {
        return each != ir::kNone && each < ir::kFirstWord;
      };
      const bool are_amounts =
          type->is_quantity() && now && then && is_amount(*now) && is_amount(*then);
      return are_amounts ? std::abs(static_cast<double>(*now) - *then) : kUnbounded;
    }
    const std::vector<int64_t> now = numbers_in(variation.present);
    const std::vector<int64_t> then = numbers_in(value);
    // Two spellings of one band, such as 8-12 and 8+, are as near as can be without being the same.
    double size = now.empty() || then.empty() ? kUnbounded : 0.5;
    for (size_t at = 0; at < std::min(now.size(), then.size()); ++at)
      size += static_cast<double>(std::abs(now[at] - then[at]));
    return size;
  };
  std::map<std::string, double> sizes;
  double largest = 0;
  for (const std::string& value : variation.values) {
    const double size = sizes[value] = size_of(value);
    if (size != kUnbounded) largest = std::max(largest, size);
  }
  for (auto& [value, size] : sizes) size = size == 0 ? 0 : std::min(size / largest, 1.0);
  return sizes;
}

class Tuner {
 public:
  Tuner(Tuning& tuning, const SolveOrSample& how, const Progress& progress)
      : tuning_(&tuning), how_(how), progress_(&progress), most_states_(how.solver.most_states) {
    for (SweptValues& swept : combinations_of(tuning.variations))
      trials_.push_back({{std::move(swept)}});
    for (const uint64_t divisor : {100, 10, 1}) {
      if (divisor == 1 || how.batch.games / divisor >= kFewestGames)
        rounds_.push_back(how.batch.games / divisor);
    }
  }

  void run() {
    try {
      try_each();
      for (round_ = 1; round_ < rounds_.size(); ++round_) sample_contenders();
    } catch (const Cancelled&) {
      tuning_->was_stopped = true;
    }
    tuning_->present = present_.figure;
    if (!present_.figure && present_.is_tried && tuning_->why_no_present.empty())
      tuning_->why_no_present = why_no_figure(present_);
    collect_runs();
  }

 private:
  static constexpr uint64_t kFewestGames = 1'000;
  /// A round plays no more games in all than would give this many runs the most.
  static constexpr uint64_t kMostFullRuns = 32;

  struct Trial {
    Tuning::Run run;
    std::optional<Figure> figure;
    /// 0 unless it has been sampled.
    uint64_t games = 0;
    bool is_tried = false;
    bool has_failed = false;
    /// They are kept for a contender, since they hold its machine code.
    SharedRules rules;
    double size_of_change = 0;
  };

  /// The first round is most of the work, unless the rules as they are have had to be sampled.
  Progress progress_at(size_t place, size_t count) const {
    const uint64_t first_shares = present_.games > 0 || !present_.is_tried ? 1 : 8;
    const uint64_t shares = first_shares + rounds_.size() - 1;
    const uint64_t before = round_ == 0 ? 0 : first_shares + round_ - 1;
    const uint64_t own = round_ == 0 ? first_shares : 1;
    return [=, this](uint64_t done, uint64_t total) {
      constexpr uint64_t kWhole = 1'000'000;
      const double of_run =
          static_cast<double>(done) / static_cast<double>(std::max<uint64_t>(total, 1));
      const double of_round = (static_cast<double>(place) + of_run) / static_cast<double>(count);
      const double share = (static_cast<double>(before) + (static_cast<double>(own) * of_round)) /
                           static_cast<double>(shares);
      furthest_ = std::max(furthest_, static_cast<uint64_t>(share * kWhole));
      return !*progress_ || (*progress_)(furthest_, kWhole);
    };
  }

  const CompiledRules& rules_of(Trial& trial) {
    if (trial.rules == nullptr) {
      const SharedRules& base = tuning_->rules;
      trial.rules =
          &trial == &present_
              ? base
              : base->with(request_with(base->request(), tuning_->variations, trial.run.swept));
      trial.rules->demand_sound();
    }
    return *trial.rules;
  }

  /// A short run is over before its first report, so this makes one after it.
  void attempt(Trial& trial, const Progress& progress, const std::function<void()>& work) {
    RunTroubles of_present;
    RunTroubles& troubles = &trial == &present_ ? of_present : tuning_->troubles;
    trial.has_failed = !troubles.attempt(trial.run.swept, work);
    trial.is_tried = true;
    if (trial.has_failed) trial.figure.reset();
    if (!of_present.left_out.empty()) tuning_->why_no_present = of_present.left_out.front().reason;
    if (!progress(1, 1)) throw Cancelled();
  }

  /// Every run plays the same games, from the first.
  void sample(Trial& trial, uint64_t games, const Progress& progress) {
    Batch batch = how_.batch;
    batch.games = games;
    trial.figure =
        figure_of(simulate_to_the_end(rules_of(trial), batch, progress), tuning_->target);
    trial.games = games;
  }

  /// Each failure leaves the solver an eighth of what it had, so all of them together cost little
  /// more than the first, and a run that is far smaller is still solved.
  void solve_or_sample(Trial& trial, const Progress& progress) {
    constexpr uint64_t kFewestStates = 1'000;
    SolverOptions solver = how_.solver;
    solver.most_states = most_states_;
    solver.progress = part_of(progress, 0, 2);
    const Results solved = solve_rules(rules_of(trial), solver).results;
    if (!solved.unsolved.empty() || solved.may_fault)
      most_states_ = std::max(most_states_ / 8, std::min(most_states_, kFewestStates));
    if (!solved.unsolved.empty() || solved.may_fault)
      sample(trial, rounds_.front(), part_of(progress, 1, 2));
    if (!solved.unsolved.empty()) return;
    // Any games were played only to look for the fault that could not be ruled out.
    trial.figure = figure_of(solved, tuning_->target);
    trial.games = 0;
  }

  void try_each() {
    for (size_t place = 0; place <= trials_.size(); ++place) {
      Trial& trial = place == 0 ? present_ : trials_[place - 1];
      const Progress progress = progress_at(place, trials_.size() + 1);
      attempt(trial, progress, [&] {
        const CompiledRules& rules = rules_of(trial);
        tuning_->troubles.note_warnings(rules);
        for (const Adjustment& each : rules.compilation().adjustments) {
          if (each.is_neighbour) trial.run.moved.emplace_back(each.part.label, each.value.text);
        }
        solve_or_sample(trial, progress);
      });
      if (trial.games == 0 || trials_.size() > kMostFullRuns) trial.rules.reset();
    }
  }

  /// The sampled runs that could still be among the nearest few, and have had fewer games.
  std::vector<Trial*> contenders(uint64_t games) {
    // With so many margins, a run is wrongly dropped less than one time in a thousand.
    constexpr double kMargins = 1.75;
    const auto off_by = [&](const Trial& trial, double margins) {
      return std::abs(tuning_->off_by(*trial.figure)) + (margins * trial.figure->margin);
    };
    std::vector<double> furthest;
    for (const Trial& trial : trials_) {
      if (trial.figure) furthest.push_back(off_by(trial, kMargins));
    }
    std::ranges::sort(furthest);
    const uint64_t places = tuning_->top == 0 ? Tuning::kUsualTop : tuning_->top;
    const double bar = furthest.size() < places ? kUnbounded : furthest[places - 1];
    std::vector<Trial*> found;
    for (Trial& trial : trials_) {
      const bool can_have_more = !trial.has_failed && trial.games > 0 && trial.games < games;
      if (can_have_more && (!trial.figure || off_by(trial, -kMargins) <= bar))
        found.push_back(&trial);
    }
    return found;
  }

  void sample_contenders() {
    uint64_t spare = kMostFullRuns * how_.batch.games;
    const uint64_t wanted = rounds_[round_];
    // One that faults, or turns out to be further off, lets another back in.
    for (bool is_first = true;; is_first = false) {
      std::vector<Trial*> chosen = contenders(wanted);
      const uint64_t games = std::min(wanted, spare / std::max<size_t>(chosen.size(), 1));
      std::erase_if(chosen, [&](const Trial* trial) { return trial->games * 2 > games; });
      spare -= games * chosen.size();
      if (is_first && present_.games > 0 && !present_.has_failed) chosen.push_back(&present_);
      if (chosen.empty()) return;
      for (size_t place = 0; place < chosen.size(); ++place) {
        Trial& trial = *chosen[place];
        const Progress progress = progress_at(place, chosen.size());
        attempt(trial, progress,
                [&] { sample(trial, &trial == &present_ ? wanted : games, progress); });
        if (chosen.size() > kMostFullRuns) trial.rules.reset();
      }
    }
  }

  std::string why_no_figure(const Trial& trial) const {
    const std::string games =
        trial.games == 0 ? "No game" : fmt::format("None of {} games", with_commas(trial.games));
    if (tuning_->target.is_chance) return games + " met the condition.";
    return games + (tuning_->rules->request().given.empty() ? "" : " that meets the condition") +
           " gives the question a number, so it has no mean.";
  }

  void collect_runs() {
    std::vector<std::map<std::string, double>> sizes;
    sizes.reserve(tuning_->variations.size());
    for (const Variation& variation : tuning_->variations)
      sizes.push_back(sizes_of_change(*tuning_->rules, variation));
    std::vector<Trial*> ranked;
    for (Trial& trial : trials_) {
      if (!trial.is_tried) {
        ++tuning_->not_run;
      } else if (trial.figure) {
        trial.run.figure = *trial.figure;
        ranked.push_back(&trial);
      } else if (!trial.has_failed) {
        tuning_->troubles.left_out.push_back(
            {trial.run.swept, LeftOut::Cause::NoFigure, why_no_figure(trial)});
      }
      for (size_t at = 0; at < sizes.size(); ++at) {
        const double size = sizes[at].at(trial.run.swept[at].second);
        trial.run.changes += size > 0 ? 1 : 0;
        trial.size_of_change += size;
      }
    }
    put_in_order(ranked);
    if (!ranked.empty()) {
      rules_of(*ranked.front());
      tuning_->best = ranked.front()->rules;
    }
    for (Trial* trial : ranked) tuning_->runs.push_back(std::move(trial->run));
  }

  void put_in_order(std::vector<Trial*>& ranked) const {
    const auto distance = [&](const Trial* trial) {
      return std::abs(tuning_->off_by(trial->run.figure));
    };
    std::ranges::sort(ranked, {}, distance);
    for (auto first = ranked.begin(); first != ranked.end();) {
      const double limit = distance(*first) + rounding_at((*first)->run.figure.value);
      const auto last = std::ranges::upper_bound(first, ranked.end(), limit, {}, distance);
      // The trials lie in the order of their values.
      std::ranges::sort(first, last, {}, [](const Trial* trial) {
        return std::tuple(trial->run.changes, trial->size_of_change, trial);
      });
      first = last;
    }
  }

  Tuning* tuning_;
  SolveOrSample how_;
  const Progress* progress_;
  mutable uint64_t furthest_ = 0;
  /// What the solver is allowed for the next run.
  uint64_t most_states_;
  /// The games that a run has in each round.
  std::vector<uint64_t> rounds_;
  size_t round_ = 0;
  Trial present_;
  std::vector<Trial> trials_;
};

SharedRules with_question(const SharedRules& rules, const TuningRequest& request) {
  Request asked = rules->request();
  if (!request.ask.empty()) asked.asks = {request.ask};
  if (asked.asks.size() != 1 || request.ranges.empty()) {
    throw JobFailure(std::make_shared<Sources>(),
                     {{.code = Code::BadOption,
                       .message = "Tuning needs one question, and something to vary."}});
  }
  SharedRules result = asked.asks == rules->request().asks ? rules : rules->with(asked);
  result->demand_sound();
  result->demand_playable();
  return result;
}

}  // namespace

bool Tuning::are_as_near(const Figure& first, const Figure& second) const {
  // The runs share their games, so their errors can add up as well as cancel.
  return std::abs(std::abs(off_by(first)) - std::abs(off_by(second))) <=
         first.margin + second.margin + rounding_at(first.value);
}

bool Tuning::is_out_of_reach() const {
  const auto lie_beyond = [&](double side) {
    return std::ranges::all_of(runs, [&](const Run& run) {
      return side * off_by(run.figure) > run.figure.margin + rounding_at(target.figure);
    });
  };
  return !runs.empty() && (lie_beyond(1) || lie_beyond(-1));
}

Tuning tune_rules(const SharedRules& rules, const TuningRequest& request,
                  const Progress& progress) {
  Tuning tuning{.rules = with_question(rules, request),
                .top = request.top,
                .seed = request.how.batch.first.seed};
  tuning.target = read_target(*tuning.rules, request.target);
  tuning.variations = read_variations(*tuning.rules, request.ranges, "--vary");
  tuning.troubles = RunTroubles(*rules, tuning.variations);
  Tuner(tuning, request.how, progress).run();
  // A search is expected to try values that do not work.
  for (Remarks& error : tuning.troubles.errors)
    error.diagnostics.front().severity = Diagnostic::Severity::Warning;
  if (!tuning.runs.empty() || tuning.was_stopped) return tuning;
  tuning.troubles.rethrow_first();
  throw Stopped(tuning.rules->shared_sources(),
                {{.code = Code::BadOption,
                  .message = "None of these values gives a figure. " +
                             tuning.troubles.left_out.front().reason}});
}

}  // namespace muster
