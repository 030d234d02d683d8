#include "runtime/solver/odds.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <memory>
#include <set>

#include "runtime/passes/prepare.h"
#include "runtime/solver/totals.h"

namespace muster {
namespace solver {
namespace {

using Timing = ir::Measure::Timing;
using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kProgressInterval{40};

Chance chance_of(double number) { return {number, std::nullopt}; }
Chance chance_of(const mpq_class& number) { return {number.get_d(), number}; }

template <class Number>
class Solver {
 public:
  Solver(const ir::Program& program, const SolverOptions& options, Odds& odds)
      : program_(&program),
        options_(&options),
        odds_(&odds),
        grounder_(program),
        most_states_(options.most_states) {}

  void solve() {
    slicer_ = std::make_unique<Slicer>(*program_, ground_sequence());
    try {
      solve_slices();
    } catch (const ReachesFault&) {
      look_for_earlier_fault();
      throw;
    }
  }

 private:
  /// A slice knows nothing of the checks outside it, which may stop every game before its own.
  void look_for_earlier_fault() {
    most_states_ = small_effort();
    try {
      answer(slicer_->slice({}, slicer_->checks()), {});
    } catch (const TooManyStates&) {
      return;
    }
  }

  uint64_t small_effort() const { return std::max<uint64_t>(options_->most_states / 20, 1); }

  void solve_slices() {
    if (program_->has_given && !solve_given()) return;
    for (int32_t measure = 0; measure < std::ssize(odds_->measures); ++measure) {
      for (int32_t subject = 0; subject < std::ssize(odds_->measures[measure]); ++subject) {
        const bool is_wanted = !options_->only || *options_->only == std::pair(measure, subject);
        if (is_wanted && odds_->of(measure, subject).empty()) solve_measure(measure, subject);
      }
    }
    for (const Site check : slicer_->checks()) {
      if (checked_.contains(check)) continue;
      // Once there is a doubt the results are qualified anyway, so a further one gets little
      // effort.
      if (!odds_->unsolved.empty()) most_states_ = small_effort();
      try {
        answer(slice_for(check), {});
      } catch (const TooManyStates&) {
        const ir::Span span = (*slicer_)[check].span;
        if (std::ranges::count(odds_->unsolved, span, &Odds::Unsolved::cause) == 0) {
          odds_->unsolved.push_back({ir::kNoId, 0, span});
        }
      }
    }
  }

  void report_progress() {
    if (!options_->progress || Clock::now() < next_report_) return;
    uint64_t settled = odds_->unsolved.size();
    uint64_t all = 0;
    for (const std::vector<size_t>& subjects : odds_->measures) {
      all += subjects.size();
      settled += subjects.size() - std::ranges::count(subjects, 0);
    }
    if (!options_->progress(std::min(settled, all), all)) throw Cancelled();
    next_report_ = Clock::now() + kProgressInterval;
  }

  /// Of entities that keep to themselves, only the first of each sort is unrolled.
  std::vector<ir::Function> ground_sequence() {
    for (int32_t kind = 0; kind < std::ssize(program_->kinds); ++kind) {
      equals_.push_back(first_equals(*program_, kind).value_or(std::vector<int32_t>{}));
      std::vector<bool>& visited = grounder_.visited.emplace_back(equals_.back().size());
      for (const int32_t first : equals_.back()) visited[first] = true;
    }
    std::vector<ir::Function> grounded;
    for (const ir::Function* function : program_->sequence()) {
      grounded.push_back(grounder_.ground(*function));
    }
    return grounded;
  }

  /// Nothing that happens in the turns can reach back to the set-up.
  Slice slice_for(Site check) {
    Slice slice = slicer_->slice({}, {check});
    if (check.place > 0) return slice;
    std::erase_if(slice.sites, [](Site site) { return site.place > 0; });
    return {{}, slice.sites};
  }

  Question::Observer observer_of(const ir::Measure& measure, int32_t subject) {
    return {measure.timing, grounder_.ground(measure.function, std::array{subject})};
  }

  bool solve_given() {
    given_ = observer_of(program_->measures.back(), 0);
    for (const auto& [observation, chance] :
         answer(slicer_->slice(slicer_->slots_read_by(given_->function)), {.measure = given_})) {
      if (ir::meets_given(observation.value)) given_chance_ += chance;
    }
    odds_->given = chance_of(given_chance_);
    return given_chance_ > 0;
  }

  void solve_measure(int32_t number, int32_t subject) {
    const ir::Measure& measure = program_->measures[number];
    auto& subjects = odds_->measures[number];
    const bool has_equal = measure.kind != ir::kNoId && !equals_[measure.kind].empty();
    const int32_t first = has_equal ? equals_[measure.kind][subject] : subject;
    twins_.clear();
    tie_ = {};
    try {
      if (subjects[first] == 0) {
        subjects[first] = ir::append(odds_->tables, tabulate(measure, observe(measure, first)));
      }
      subjects[subject] = subjects[first];
      for (const int32_t twin : twins_) subjects[twin] = subjects[first];
    } catch (const TooManyStates&) {
      odds_->unsolved.push_back({number, subject, tie_});
    }
  }

  Observations<Number> observe(const ir::Measure& measure, int32_t subject) {
    const auto total = Total::in(*program_, measure, subject);
    if (auto terms = total ? total->questions(grounder_, *slicer_) : std::nullopt;
        total && terms && !terms->empty()) {
      std::vector<const Observations<Number>*> answers;
      for (auto& [slice, question] : *terms) answers.push_back(&answer(slice, std::move(question)));
      return total->combine(answers, options_->most_states);
    }

    Question question{.measure = observer_of(measure, subject), .given = given_};
    std::vector<int32_t> slots = slicer_->slots_read_by(question.measure->function);
    if (given_) {
      std::ranges::copy(slicer_->slots_read_by(given_->function), std::back_inserter(slots));
    }
    const Slice slice = slicer_->slice(slots);
    find_twins(measure, subject, slice, question);
    if (!given_) return answer(slice, question);

    Observations<Number> observations;
    const bool of_each_turn = measure.timing == Timing::EachTurn;
    for (question.turn = of_each_turn ? 1 : 0;
         question.turn <= (of_each_turn ? program_->turns : 0); ++question.turn) {
      for (const auto& [observation, chance] : answer(slice, question)) {
        observations[{question.turn, 0, observation.value}] = chance / given_chance_;
      }
    }
    return observations;
  }

  static std::vector<const ir::Function*> functions_of(const Question& question,
                                                       bool with_measure) {
    std::vector<const ir::Function*> functions;
    functions.reserve(question.parts.size() + 2);
    for (const ir::Function& part : question.parts) functions.push_back(&part);
    if (question.given) functions.push_back(&question.given->function);
    if (question.measure && with_measure) functions.push_back(&question.measure->function);
    return functions;
  }

  /// The other subjects that could be swapped with this one, and so have its odds.
  void find_twins(const ir::Measure& measure, int32_t subject, const Slice& slice,
                  Question question) {
    if (measure.kind == ir::kNoId || !question.measure) return;
    question.parts = slicer_->extract(slice);
    const Symmetry symmetry = find_symmetry(*program_, functions_of(question, false));
    if (symmetry.kind != measure.kind) return;
    const auto signature = [&](const ir::Function& function, int32_t entity) {
      return signature_of(*program_, function, 0, function.size(), measure.kind, entity);
    };
    const ir::Function& own = question.measure->function;
    const auto is_about_another = [&](const ir::Instruction& instruction) {
      return instruction.op == ir::Op::Load &&
             program_->variables[instruction.subject].kind == measure.kind &&
             own[instruction.operands[0]].range != ir::Range::exactly(subject);
    };
    if (std::ranges::any_of(own.code, is_about_another)) return;
    const std::vector<int32_t> own_signature = signature(own, subject);
    for (int32_t other = subject + 1; other < std::ssize(symmetry.classes); ++other) {
      if (symmetry.classes[other] != symmetry.classes[subject]) continue;
      const ir::Function theirs = observer_of(measure, other).function;
      if (signature(theirs, other) == own_signature &&
          std::ranges::includes(slice.slots, sorted(slicer_->slots_read_by(theirs)))) {
        twins_.push_back(other);
      }
    }
  }

  static std::vector<int32_t> sorted(const std::vector<int32_t>& slots) {
    const std::set distinct(slots.begin(), slots.end());
    return {distinct.begin(), distinct.end()};
  }

  const Observations<Number>& answer(const Slice& slice, Question question) {
    question.parts = slicer_->extract(slice);
    tie_ = find_tie(question.parts);
    // What has proved too large once is not tried again as part of something larger.
    if (std::ranges::any_of(too_large_, [&](const auto& slots) {
          return std::ranges::includes(slice.slots, slots);
        })) {
      throw TooManyStates();
    }
    if (question.shared_slots.empty()) {
      question.symmetry = find_symmetry(*program_, functions_of(question, true));
    }
    const Machine machine(*program_, slicer_->layout(), question);
    const std::vector<int32_t> key = machine.key();
    auto known = answers_.find(key);
    if (known == answers_.end()) {
      try {
        known = answers_
                    .emplace(key, explore<Number>(*program_, machine, most_states_, histories_,
                                                  [this] { report_progress(); }))
                    .first;
      } catch (const TooManyStates&) {
        if (slice.slots.size() > kFewSlots) too_large_.push_back(slice.slots);
        throw;
      }
    }
    checked_.insert(slice.sites.begin(), slice.sites.end());
    return known->second;
  }

  std::vector<Chances> tabulate(const ir::Measure& measure,
                                const Observations<Number>& observations) const {
    const bool of_each_turn = measure.timing == Timing::EachTurn;
    std::vector<std::map<int32_t, Number>> turns(of_each_turn ? program_->turns : 1);
    for (const auto& [observation, chance] : observations) {
      if (!of_each_turn || observation.turn > 0) {
        turns[std::max(observation.turn - 1, 0)][observation.value] += chance;
        continue;
      }
      for (int32_t later = observation.value; later < program_->turns; ++later) {
        turns[later][ir::kNone] += chance;
      }
    }
    std::vector<Chances> tables(turns.size());
    for (size_t turn = 0; turn < turns.size(); ++turn) {
      for (const auto& [value, chance] : turns[turn]) {
        tables[turn].emplace_hint(tables[turn].end(), value, chance_of(chance));
      }
    }
    return tables;
  }

  /// With no more slots than this, it was the question and not the slice that was too large.
  static constexpr size_t kFewSlots = 4;

  const ir::Program* program_;
  const SolverOptions* options_;
  Odds* odds_;
  Grounder grounder_;
  uint64_t most_states_;
  Clock::time_point next_report_;
  std::unique_ptr<Slicer> slicer_;
  std::vector<std::vector<int32_t>> equals_;
  std::optional<Question::Observer> given_;
  Number given_chance_ = 0;

  Histories histories_;
  std::map<std::vector<int32_t>, Observations<Number>> answers_;
  std::vector<std::vector<int32_t>> too_large_;
  std::set<Site> checked_;
  /// Of the measure in hand.
  std::vector<int32_t> twins_;
  ir::Span tie_;
};

}  // namespace
}  // namespace solver

Odds solve(const ir::Program& compiled, const SolverOptions& options) {
  const ir::Program program = ir::prepare_unattended(compiled);
  Odds odds;
  for (size_t measure = 0; measure < program.result_count(); ++measure) {
    odds.measures.emplace_back(program.subject_count(program.measures[measure]));
  }
  try {
    if (options.fractions) {
      solver::Solver<mpq_class>(program, options, odds).solve();
    } else {
      solver::Solver<double>(program, options, odds).solve();
    }
  } catch (const solver::ReachesFault& reached) {
    odds.measures.clear();
    odds.fault = reached.fault;
  } catch (const solver::TooManyStates&) {
    // It was too large to unroll, or its `given` was, so nothing has been solved.
    for (int32_t measure = 0; measure < std::ssize(odds.measures); ++measure) {
      for (int32_t subject = 0; subject < std::ssize(odds.measures[measure]); ++subject) {
        odds.unsolved.push_back({measure, subject, {}});
      }
    }
  }
  return odds;
}

}  // namespace muster
