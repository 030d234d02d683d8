#include "runtime/solver/joint.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "runtime/pools/by_counts.h"
#include "runtime/solver/merge_cards.h"

namespace muster::solver {
namespace {

/// Courses are counted under a lower limit first, which is soon met where they are very many.
constexpr uint64_t kStatesPerCourse = 5;

/// Turns the histories of a joint question into its rows.
class HistoryReader {
 public:
  HistoryReader(const ir::Program& program, const Question& question, const Histories& histories)
      : turns_(program.turns), observers_(&question.joint), notes_(histories.size() + 1) {
    for (const auto& [note, number] : histories) notes_[number] = &note;
  }

  /// Throws `TooManyStates`.
  JointOdds read(const Observations<mpq_class>& observations, uint64_t most_bytes) {
    JointOdds joint;
    for (const auto& [observation, chance] : observations) {
      mpz_class& total = joint.rows.total;
      if (mpz_divisible_p(total.get_mpz_t(), chance.get_den_mpz_t()) == 0) {
        total = lcm(total, chance.get_den());
      }
      gather(observation.history);
      for (size_t at = 0; at < changes_.size(); ++at) {
        if ((*observers_)[at].is_course) courses_.try_emplace(changes_[at]);
      }
    }
    for (auto& [course, number] : courses_) number = ir::append(joint.courses, course);

    std::map<std::vector<int32_t>, mpz_class> rows;
    for (const auto& [observation, chance] : observations) {
      const std::vector<int32_t> row = row_of(observation.history);
      rows[row] += chance.get_num() * (joint.rows.total / chance.get_den());
      bytes += (row.size() * sizeof(int32_t)) + (words_in(joint.rows.total) * sizeof(int64_t));
      if (bytes > most_bytes) throw TooManyStates();
    }
    for (auto& [row, ways] : rows) {
      joint.rows.width = row.size();
      joint.rows.values.insert(joint.rows.values.end(), row.begin(), row.end());
      joint.rows.ways.push_back(std::move(ways));
    }
    return joint;
  }

  uint64_t bytes = 0;

 private:
  /// A note starts with the number of the one before.
  void gather(int32_t history) {
    changes_.assign(observers_->size(), {});
    for (int32_t at = notes_[history]->front(); at != 0; at = notes_[at]->front()) {
      const std::vector<int32_t>& note = *notes_[at];
      changes_[note[1]].push_back({note[2], note[3], note[4]});
    }
    for (Course& course : changes_) std::ranges::reverse(course);
  }

  std::vector<int32_t> row_of(int32_t history) {
    gather(history);
    const int32_t last_turn = (*notes_[history])[2];
    auto single = notes_[history]->begin() + 3;
    std::vector<int32_t> row;
    for (size_t at = 0; at < changes_.size(); ++at) {
      const Question::Observer& observer = (*observers_)[at];
      if (observer.is_course) {
        row.push_back(courses_.at(changes_[at]));
      } else if (observer.timing != ir::Measure::Timing::EachTurn) {
        row.push_back(*single++);
      } else {
        row.resize(row.size() + turns_, ir::kNone);
        const std::span<int32_t> played = std::span(row).last(turns_).first(last_turn);
        for (const Change& change : changes_[at]) {
          std::ranges::fill(played.subspan(change.turn - 1), change.value);
        }
      }
    }
    return row;
  }

  int32_t turns_;
  const std::vector<Question::Observer>* observers_;
  std::vector<const std::vector<int32_t>*> notes_;
  std::vector<Course> changes_;
  std::map<Course, int32_t> courses_;
};

/// Each history that no other goes on from leads to courses of its own.
size_t fewest_courses_in(const Histories& histories) {
  std::vector<bool> is_last(histories.size() + 1);
  for (const auto& [note, number] : histories) is_last[number] = note[1] != ir::kNoId;
  for (const auto& [note, number] : histories) {
    if (note[1] != ir::kNoId) is_last[note.front()] = false;
  }
  return std::ranges::count(is_last, true);
}

}  // namespace

int32_t width_of(const ir::Program& program, const Gauge& gauge) {
  const bool is_of_each_turn = gauge.sort == Gauge::Sort::Result &&
                               program.measures[gauge.of].timing == ir::Measure::Timing::EachTurn;
  return is_of_each_turn ? program.turns : 1;
}

JointSolver::JointSolver(const ir::Program& program, uint64_t most_states,
                         std::function<void()> pulse)
    : program_(program), most_states_(most_states), pulse_(std::move(pulse)) {
  const auto ground = [&](bool is_by_counts) {
    grounder_ = std::make_unique<Grounder>(program_);
    grounder_->leaves_cards = is_by_counts;
    slicer_ = std::make_unique<Slicer>(program_, grounder_->ground_sequence());
  };
  const bool is_by_counts = take_by_counts(program_);
  try {
    ground(is_by_counts);
  } catch (const TooManyStates&) {
    if (!is_by_counts) throw;
    program_ = program;
    ground(false);
  }
}

Question::Observer JointSolver::observer_of(const Gauge& gauge) {
  if (gauge.sort == Gauge::Sort::Result) {
    const ir::Measure& measure = program_.measures[gauge.of];
    return {measure.timing, grounder_->ground(measure.function, std::array{gauge.subject})};
  }
  const int32_t variable = variable_of(slicer_->layout(), gauge.of);
  ir::Builder builder(program_, "gauge");
  const ir::Value index = builder.constant(gauge.of - slicer_->layout().first_slot[variable]);
  const ir::Value held = builder.emit({.op = ir::Op::Load,
                                       .operands = {index},
                                       .subject = variable,
                                       .range = program_.variables[variable].range});
  return {ir::Measure::Timing::AtEnd, builder.finish(held), gauge.sort == Gauge::Sort::Course};
}

const JointOdds& JointSolver::solve(std::span<const Gauge> gauges) {
  Histories histories;
  return solve(gauges, most_states_, histories);
}

const JointOdds& JointSolver::solve(std::span<const Gauge> gauges, uint64_t most_states,
                                    Histories& histories) {
  pulse_();
  Question question{.wants_only_odds = true};
  std::vector<int32_t> slots;
  for (const Gauge& gauge : gauges) {
    const ir::Function& function = question.joint.emplace_back(observer_of(gauge)).function;
    std::ranges::copy(slicer_->slots_read_by(function), std::back_inserter(slots));
  }
  Effort effort(most_states);
  const Slice slice = slicer_->slice(effort, std::move(slots));
  question.parts = slicer_->extract(slice);
  if (grounder_->leaves_cards && slicer_->has_cards(slice)) merge_cards(program_, question, effort);
  question.symmetry = find_symmetry(program_, question.functions());

  const Machine machine(program_, slicer_->layout(), question, effort);
  std::vector<int32_t> key = machine.key();
  if (const auto known = answers_.find(key); known != answers_.end()) return known->second;
  const Observations<mpq_class> found =
      explore<mpq_class>(program_, machine, effort, histories, pulse_);
  const uint64_t most_bytes = most_states_ * kBytesPerState;
  HistoryReader reader(program_, question, histories);
  JointOdds joint = reader.read(found, most_bytes - std::min(bytes_held_, most_bytes));
  bytes_held_ += reader.bytes + (key.size() * sizeof(int32_t));
  return answers_.emplace(std::move(key), std::move(joint)).first->second;
}

bool JointSolver::has_few_courses(std::span<const int32_t> slots, size_t most) {
  std::vector<Gauge> gauges;
  gauges.reserve(slots.size());
  for (const int32_t slot : slots) gauges.push_back({Gauge::Sort::Course, slot});
  // The answer must not depend on a limit, so a failure counts only if it has met too many.
  for (const uint64_t states :
       {std::min<uint64_t>(most * kStatesPerCourse, most_states_), most_states_}) {
    Histories histories;
    try {
      return solve(gauges, states, histories).rows.size() <= most;
    } catch (const TooManyStates&) {
      if (fewest_courses_in(histories) > most) return false;
    }
  }
  throw TooManyStates();
}

}  // namespace muster::solver
