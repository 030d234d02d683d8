#include "runtime/solver/odds.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <memory>
#include <numeric>
#include <set>

#include "runtime/passes/prepare.h"
#include "runtime/pools/by_counts.h"
#include "runtime/solver/merge_cards.h"
#include "runtime/solver/totals.h"

namespace muster {
namespace solver {
namespace {

using Timing = ir::Measure::Timing;
using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kProgressInterval{40};
/// For each instruction of a slice: to copy it out, to look for symmetry and to assemble it.
constexpr uint64_t kStepsToPrepareSite = 200;
/// What putting one measure's subjects in order may take, in instructions unrolled and in steps.
constexpr int64_t kInstructionsToRank = 100'000;
constexpr uint64_t kStepsToRank = 40'000'000;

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
        effort_(options.most_states) {}

  /// Throws `TooManyStates`.
  void ground(bool is_by_counts) {
    grounder_.leaves_cards = is_by_counts;
    slicer_ = std::make_unique<Slicer>(*program_, ground_sequence());
  }

  void solve() {
    try {
      solve_slices();
    } catch (const ReachesFault&) {
      look_for_earlier_fault();
      throw;
    }
  }

  /// A slice knows nothing of the checks outside it, which may stop every game before its own.
  void look_for_earlier_fault() {
    effort_ = Effort(fewer_states());
    try {
      answer(slicer_->slice(effort_, {}, slicer_->checks()), {});
    } catch (const TooManyStates&) {
      return;
    }
  }

 private:
  uint64_t fewer_states() const { return std::max<uint64_t>(options_->most_states / 20, 1); }

  void solve_slices() {
    if (program_->has_given && !solve_given()) return;
    for (int32_t measure = 0; measure < std::ssize(odds_->measures); ++measure) {
      if (!options_->only || options_->only->first == measure) solve_measure(measure);
    }
    rule_out_faults();
  }

  void rule_out_faults() {
    const std::vector<Site> checks = slicer_->checks();
    std::set<ir::Span> causes;
    for (const Odds::Unsolved& left : odds_->unsolved) causes.insert(left.cause);
    Ration ration(options_->most_states, checks.size());
    for (const Site check : checks) {
      if (checked_.contains(check)) continue;
      // Once there is a doubt the results are qualified anyway, so a further one gets little
      // effort.
      effort_ = ration.next(causes.empty() ? options_->most_states : fewer_states());
      try {
        answer(slice_for(check), {});
      } catch (const TooManyStates&) {
        ration.note_failure(effort_);
        const ir::Span span = (*slicer_)[check].span;
        if (causes.insert(span).second) odds_->unsolved.push_back({ir::kNoId, 0, span});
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
    return grounder_.ground_sequence();
  }

  /// Nothing that happens in the turns can reach back to the set-up.
  Slice slice_for(Site check) {
    Slice slice = slicer_->slice(effort_, {}, {check});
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
         answer(slicer_->slice(effort_, slicer_->slots_read_by(given_->function)),
                {.measure = given_})) {
      if (ir::meets_given(observation.value)) given_chance_ += chance;
    }
    odds_->given = chance_of(given_chance_);
    return given_chance_ > 0;
  }

  int32_t first_equal(const ir::Measure& measure, int32_t subject) const {
    const bool has_equal = measure.kind != ir::kNoId && !equals_[measure.kind].empty();
    return has_equal ? equals_[measure.kind][subject] : subject;
  }

  void solve_measure(int32_t number) {
    const ir::Measure& measure = program_->measures[number];
    std::vector<size_t>& tables = odds_->measures[number];
    std::vector<int32_t> wanted(tables.size());
    std::iota(wanted.begin(), wanted.end(), 0);
    if (options_->only) wanted = {options_->only->second};
    std::set<int32_t> firsts;
    for (const int32_t subject : wanted) firsts.insert(first_equal(measure, subject));

    std::map<int32_t, ir::Span> causes;
    Ration ration(options_->most_states, firsts.size());
    ir::Span cause;
    for (const int32_t subject : smallest_first(measure, firsts)) {
      if (tables[subject] != 0 || causes.contains(subject)) continue;
      effort_ = ration.next(options_->most_states);
      alike_ = {subject};
      tie_ = cause;
      try {
        const size_t table =
            ir::append(odds_->tables, tabulate(measure, observe(measure, subject)));
        for (const int32_t each : alike_) tables[each] = table;
      } catch (const TooManyStates&) {
        ration.note_failure(effort_);
        cause = tie_;
        for (const int32_t each : alike_) causes[each] = cause;
      }
    }
    for (const int32_t subject : wanted) {
      const int32_t first = first_equal(measure, subject);
      tables[subject] = tables[first];
      if (tables[subject] == 0) odds_->unsolved.push_back({number, subject, causes.at(first)});
    }
  }

  /// Effort is rationed after a failure, so those that are likeliest to fail are left until last.
  std::vector<int32_t> smallest_first(const ir::Measure& measure,
                                      const std::set<int32_t>& subjects) {
    std::vector<int32_t> ordered(subjects.begin(), subjects.end());
    if (ordered.size() < 2) return ordered;
    Grounder grounder(*program_, kInstructionsToRank);
    std::vector<uint64_t> sizes(ordered.back() + 1, UINT64_MAX);
    for (const int32_t subject : ordered) {
      Effort effort(0, kStepsToRank / ordered.size());
      std::optional<std::vector<int32_t>> slots;
      try {
        slots = slicer_->slots_read_by(grounder.ground(measure.function, std::array{subject}));
        sizes[subject] = slicer_->slice(effort, *slots).slots.size();
      } catch (const TooManyStates&) {
        if (!slots) break;
      }
    }
    std::ranges::sort(ordered, {},
                      [&](int32_t subject) { return std::pair(sizes[subject], subject); });
    return ordered;
  }

  Observations<Number> observe(const ir::Measure& measure, int32_t subject) {
    const auto total = Total::in(*program_, measure, subject);
    if (auto terms = total ? total->questions(grounder_, *slicer_, effort_) : std::nullopt;
        total && terms && !terms->empty()) {
      std::vector<const Observations<Number>*> answers;
      for (auto& [slice, question] : *terms) answers.push_back(&answer(slice, std::move(question)));
      return total->combine(answers, effort_);
    }

    Question question{.measure = observer_of(measure, subject), .given = given_};
    std::vector<int32_t> slots = slicer_->slots_read_by(question.measure->function);
    if (given_) {
      std::ranges::copy(slicer_->slots_read_by(given_->function), std::back_inserter(slots));
    }
    const Slice slice = slicer_->slice(effort_, slots);
    if (!has_cards(slice)) demand_untried(slice, slice.slots);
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

  /// The other subjects that could be swapped with this one, and so have its odds.
  void find_twins(const ir::Measure& measure, int32_t subject, const Slice& slice,
                  Question question) {
    if (measure.kind == ir::kNoId || !question.measure) return;
    const ir::Function& own = question.measure->function;
    effort_.spend(slice.sites.size() * kStepsToPrepareSite);
    question.parts = slicer_->extract(slice);
    std::vector<ir::Function*> all_but_measure = question.functions();
    all_but_measure.pop_back();
    const Symmetry symmetry = find_symmetry(*program_, all_but_measure);
    if (symmetry.kind != measure.kind) return;
    const auto signature = [&](const ir::Function& function, int32_t entity) {
      return signature_of(*program_, function, 0, function.size(), measure.kind, entity);
    };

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
        alike_.push_back(other);
      }
    }
  }

  static std::vector<int32_t> sorted(const std::vector<int32_t>& slots) {
    const std::set distinct(slots.begin(), slots.end());
    return {distinct.begin(), distinct.end()};
  }

  /// What has proved too large once is not tried again as part of something larger.
  void demand_untried(const Slice& slice, const std::vector<int32_t>& held) {
    for (const std::vector<int32_t>& slots : too_large_) {
      if (!std::ranges::binary_search(held, slots.back()) || !std::ranges::includes(held, slots)) {
        continue;
      }
      tie_ = slicer_->find_tie(slice);
      throw TooManyStates();
    }
  }

  bool has_cards(const Slice& slice) const {
    return grounder_.leaves_cards && slicer_->has_cards(slice);
  }

  /// Gives the question its parts, and says which slots they still hold.
  std::vector<int32_t> cut_out(const Slice& slice, Question& question) {
    std::vector<int32_t> held = slice.slots;
    const bool merges = has_cards(slice);
    if (!merges) demand_untried(slice, held);
    tie_ = slicer_->find_tie(slice);
    effort_.spend(slice.sites.size() * kStepsToPrepareSite);
    question.parts = slicer_->extract(slice);
    if (!merges) return held;
    merge_cards(*program_, question, effort_);
    std::erase_if(held, [&](int32_t slot) {
      const int32_t variable = variable_of(slicer_->layout(), slot);
      const ir::Variable& pile = program_->variables[variable];
      const auto merged = question.merged_cards.find(pile.deck);
      const int32_t type = (slot - slicer_->layout().first_slot[variable]) % pile.width;
      return merged != question.merged_cards.end() && merged->second[type] != type;
    });
    demand_untried(slice, held);
    return held;
  }

  const Observations<Number>& answer(const Slice& slice, Question question) {
    const std::vector<int32_t> held = cut_out(slice, question);
    if (question.shared_slots.empty()) {
      question.symmetry = find_symmetry(*program_, question.functions());
    }
    question.wants_only_odds = true;
    const Machine machine(*program_, slicer_->layout(), question, effort_);
    std::vector<int32_t> key = machine.key();
    auto known = answers_.find(key);
    if (known == answers_.end()) {
      if (unanswered_.contains(key)) throw TooManyStates();
      try {
        Observations<Number> found =
            explore<Number>(*program_, machine, effort_, histories_, [this] { report_progress(); });
        known = answers_.emplace(std::move(key), std::move(found)).first;
      } catch (const TooManyStates&) {
        if (effort_.was_cut_short()) throw;
        if (held.size() > kFewSlots) too_large_.push_back(held);
        if (key.size() <= kLongestKeptKey) unanswered_.insert(std::move(key));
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
    // Turn 0 says when the game ends, after which the measure is none.
    std::optional<Number> over;
    auto next = observations.begin();
    for (size_t turn = 0; of_each_turn && turn < turns.size(); ++turn) {
      for (; next != observations.end() && next->first.turn == 0 &&
             std::cmp_less_equal(next->first.value, turn);
           ++next) {
        over = over.value_or(0) + next->second;
      }
      if (over) turns[turn][ir::kNone] = *over;
    }
    for (const auto& [observation, chance] : observations) {
      if (!of_each_turn || observation.turn > 0) {
        turns[std::max(observation.turn - 1, 0)][observation.value] += chance;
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
  /// A longer machine has many slots, by which its failure is remembered.
  static constexpr size_t kLongestKeptKey = 100'000;

  const ir::Program* program_;
  const SolverOptions* options_;
  Odds* odds_;
  Grounder grounder_;
  /// For the question in hand.
  Effort effort_;
  Clock::time_point next_report_;
  std::unique_ptr<Slicer> slicer_;
  std::vector<std::vector<int32_t>> equals_;
  std::optional<Question::Observer> given_;
  Number given_chance_ = 0;

  Histories histories_;
  std::map<std::vector<int32_t>, Observations<Number>> answers_;
  std::set<std::vector<int32_t>> unanswered_;
  std::vector<std::vector<int32_t>> too_large_;
  std::set<Site> checked_;
  /// The subject in hand, and those found to have its odds.
  std::vector<int32_t> alike_;
  ir::Span tie_;
};

/// Pools and decks are taken by their counts. The rules as they are written serve if that is too
/// much to unroll, and to find the very value that a fault has.
template <class Number>
void solve_with(const ir::Program& compiled, const SolverOptions& options, Odds& odds) {
  ir::Program program = ir::prepare_unattended(compiled);
  std::unique_ptr<Solver<Number>> solver;
  const auto start = [&](bool is_by_counts) {
    solver = std::make_unique<Solver<Number>>(program, options, odds);
    solver->ground(is_by_counts);
  };
  const auto start_as_written = [&] {
    program = ir::prepare_unattended(compiled);
    start(false);
  };
  const bool is_by_counts = take_by_counts(program);
  try {
    start(is_by_counts);
  } catch (const TooManyStates&) {
    if (!is_by_counts) throw;
    start_as_written();
  }
  try {
    solver->solve();
  } catch (const ReachesFault& reached) {
    if (!is_by_counts) throw;
    try {
      start_as_written();
    } catch (const TooManyStates&) {
      throw ReachesFault(reached.fault);
    }
    solver->look_for_earlier_fault();
    throw;
  }
}

}  // namespace
}  // namespace solver

Odds solve(const ir::Program& compiled, const SolverOptions& options) {
  Odds odds;
  for (size_t measure = 0; measure < compiled.result_count(); ++measure) {
    odds.measures.emplace_back(compiled.subject_count(compiled.measures[measure]));
  }
  try {
    if (options.fractions) {
      solver::solve_with<mpq_class>(compiled, options, odds);
    } else {
      solver::solve_with<double>(compiled, options, odds);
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
