#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "runtime/passes/answer_sheet.h"
#include "runtime/passes/slot_sets.h"
#include "runtime/passes/standing.h"

namespace muster::ir {

/// A program for batches whose games start from a position that is given as data. They are the very
/// games that `resumed` would give for that position.
///
/// Its steps are those of any batch, and cost as little. Its entries do what a position needs
/// besides: they play an unfinished step or event with its answers, and take the measures.
class OpenProgram {
 public:
  /// It is specialised for the examples, and for all that play can make of them with any answers.
  /// With no examples it takes any position, and is slower.
  OpenProgram(Program compiled, std::span<const Standing> examples);

  const Program& program() const { return program_; }
  /// Nothing if it was not made for such a position, or has no room for its answers.
  std::optional<Start> start_from(const Standing& standing) const;

 private:
  /// A copy of a function that takes its answers and its arguments from variables.
  struct Replay {
    /// Its place among the `batch_functions`.
    int32_t function;
    AnswerSheet sheet;
    /// The variable for each parameter that it reads.
    std::map<int32_t, int32_t> arguments;
  };

  /// The values that the code relies on, for one slot.
  struct Limit {
    int32_t variable;
    int32_t slot;
    std::vector<int32_t> values;
  };

  int32_t add_input(std::string name, Range range, int32_t size = 1);
  int32_t add_entry(Entry::Role role, Function function);
  void add_withholding();
  void add_replays(std::span<const Standing> examples);
  Replay add_replay(const Function& function);
  /// It takes the range of each measure as it was compiled.
  void add_measures(const std::vector<Range>& results);
  void fold_idle_state(std::span<const Standing> examples);
  SlotSets first_values(std::span<const Standing> examples) const;
  void specialise_for(const SlotSets& first);

  bool add_unfinished(Start& start, const Unfinished& unfinished, int32_t place) const;
  void add_course(Start& start, const Standing& standing) const;
  void put(Start& start, int32_t variable, std::span<const int32_t> values, int32_t from = 0) const;

  Program program_;
  /// The variables from this one on are not the rules' own.
  int32_t first_input_;
  /// Slots for all of a program's answer sheets, which take at most 16 MB of a thread's frame.
  int64_t room_for_answers_ = 1 << 16;
  bool has_setup_;
  std::map<int32_t, Replay> entry_replays_;
  std::map<int32_t, Replay> place_replays_;
  /// For each timing, the function that takes those measures.
  std::map<Measure::Timing, int32_t> judges_;
  std::vector<Limit> limits_;

  /// All variables here are numbered as they were before the unused ones were dropped.
  std::vector<int32_t> measured_;
  std::map<size_t, int32_t> withheld_;
  /// For each that is kept, its new number and its first slot.
  std::map<int32_t, std::pair<int32_t, int32_t>> kept_;
  std::vector<int32_t> initial_;
};

}  // namespace muster::ir
