// The exact odds of several things about one game, together.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "runtime/solver/explore.h"
#include "runtime/solver/slice.h"

namespace muster::solver {

/// One thing to know of a game.
struct Gauge {
  enum class Sort : uint8_t {
    /// A measure of one subject.
    Result,
    /// What a slot holds when the game is over.
    LastValue,
    /// What it holds after each function.
    Course,
  };

  Sort sort = Sort::Result;
  /// The measure, or the slot, which is neither scratch nor part of a pile.
  int32_t of = 0;
  int32_t subject = 0;
};

struct Change {
  int32_t turn;
  /// The place in `Program::sequence` of the function that made it.
  int32_t place;
  int32_t value;

  auto operator<=>(const Change&) const = default;
};

/// The changes of a slot in order, starting from none.
using Course = std::vector<Change>;

struct JointOdds {
  /// A row has a value for each gauge, or one for each turn of a measure of each turn. The rows
  /// ascend, so they are the same however they were found.
  Outcomes<mpq_class> rows;
  /// These ascend too, and a row has the number of one.
  std::vector<Course> courses;
};

/// The values that a gauge has in a row.
int32_t width_of(const ir::Program& program, const Gauge& gauge);

/// For an unattended program. Anything here can throw `TooManyStates`, `ReachesFault` for a fault
/// in the code that a gauge rests on, and whatever `pulse` does.
class JointSolver {
 public:
  JointSolver(const ir::Program& program, uint64_t most_states, std::function<void()> pulse);
  JointSolver(const JointSolver&) = delete;
  JointSolver& operator=(const JointSolver&) = delete;
  ~JointSolver() = default;

  /// Parts of a game that are alike get the same object, which lasts as long as the solver.
  const JointOdds& solve(std::span<const Gauge> gauges);
  /// Whether the slots can take no more than this many courses together.
  bool has_few_courses(std::span<const int32_t> slots, size_t most);

 private:
  Question::Observer observer_of(const Gauge& gauge);
  const JointOdds& solve(std::span<const Gauge> gauges, uint64_t most_states, Histories& histories);

  ir::Program program_;
  uint64_t most_states_;
  std::function<void()> pulse_;
  std::unique_ptr<Grounder> grounder_;
  std::unique_ptr<Slicer> slicer_;
  std::map<std::vector<int32_t>, JointOdds> answers_;
  uint64_t bytes_held_ = 0;
};

}  // namespace muster::solver
