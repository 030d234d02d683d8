// What each result of a game rests on, down to the rolls.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "runtime/solver/joint.h"

namespace muster::outcomes {

/// A graph of results, slots, and places where chance comes in. Scratch is seen through. Anything
/// here can throw `TooManyStates`.
class Dependence {
 public:
  struct Input {
    int32_t node = 0;
    /// Whether it is read before the finish.
    bool is_in_play = false;
    /// Whether it is read where its function may yet store to it.
    bool is_early = false;
    /// Whether that function may also have done so already, which its course does not show.
    bool is_midway = false;
    ir::Span span;
  };

  struct Node {
    enum class Sort : uint8_t { Result, Slot, Chance };

    Sort sort = Sort::Result;
    /// The measure or the slot.
    int32_t of = 0;
    /// The entity that it is about, if any.
    int32_t kind = ir::kNoId;
    int32_t entity = 0;
    bool is_pile = false;
    /// Whether the chance is that of a pick or a card.
    bool is_draw = false;
    /// Whether a store to it can go to another slot instead.
    bool shares_stores = false;
    /// Whether one of the ruleset's own measures rests on it, and not only a question.
    bool is_own = false;
    /// Whether chance can reach it.
    bool is_random = false;
    /// Whether it takes in chance, or leads to something that does. The rest only look on.
    bool is_played = false;
    int32_t circle = ir::kNoId;
    std::vector<Input> inputs;
  };

  /// The first `own_measures` of the program are the ruleset's, and the rest are questions.
  Dependence(const ir::Program& program, size_t own_measures);

  /// The code that fills in some slots, given those that `is_given` picks.
  solver::Slice slice(std::vector<int32_t> slots, const std::function<bool(int32_t)>& is_given);
  const solver::Slicer& slicer() const { return slicer_; }

  /// The results come first, by measure and subject.
  std::vector<Node> nodes;
  /// The grounded function of each result.
  std::vector<ir::Function> results;
  /// Nodes that all rest on each other, or single ones. A circle comes after those that it rests
  /// on, and those of the ruleset's own measures come first.
  std::vector<std::vector<int32_t>> circles;

 private:
  bool is_scratch(int32_t slot) const;
  int32_t node_of(int32_t slot);
  std::vector<Input> inputs_of_result(size_t result);
  std::vector<Input> inputs_of_slot(int32_t slot);
  void note_reading(solver::Site site, int32_t slot, Input& input) const;
  void find_circles_from(int32_t root, std::vector<int32_t>& numbers);
  void mark_circles();

  const ir::Program* program_;
  solver::Grounder grounder_;
  solver::Slicer slicer_;
  solver::Effort effort_;
  /// For each instruction, the outermost `Repeat` that holds it, or else itself.
  std::vector<std::vector<int32_t>> outermost_;
  std::map<int32_t, int32_t> slot_nodes_;
  std::map<solver::Site, int32_t> chance_nodes_;
};

}  // namespace muster::outcomes
