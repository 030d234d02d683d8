// All that is worked out once, so that a game's results take only a draw each.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "runtime/batch/player.h"
#include "runtime/outcomes/alias_tree.h"
#include "runtime/outcomes/outcome_tables.h"
#include "runtime/outcomes/replay.h"

namespace muster::outcomes {

/// A game's values are numbered: first those of the wanted measures, as in `GameRows`, and then
/// those that are drawn only for others' sake.
struct Plan {
  /// A game's streams of words, in the order of drawing. Each number is the third part of Philox's
  /// counter.
  enum class Source : uint8_t { Shared = 4, Measures, Questions };

  struct Part {
    const AliasTree* tree;
    /// The parts that it is drawn within, each with its number of rows.
    std::vector<std::pair<int32_t, uint32_t>> within;
    /// Whether other parts are drawn within it.
    bool is_shared = false;
  };

  /// One value of a part.
  struct Draw {
    Source source;
    /// Which word of the stream it takes, from 0.
    uint32_t word;
    int32_t part;
    bool is_first;
    int32_t value;
  };

  /// Throws `Undrawable`, and whatever `pulse` does.
  Plan(const ir::Program& compiled, const OutcomeTables::Measures& measures, uint64_t most_states,
       const std::function<void()>& pulse);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;
  ~Plan() = default;

  ir::Program program;
  /// A variable for each wanted measure.
  std::vector<ir::Variable> measured;
  int32_t values = 0;
  std::deque<AliasTree> trees;
  std::vector<Part> parts;
  /// By source and word.
  std::vector<Draw> draws;

  /// The values that are worked out, and those that they are worked out from.
  std::optional<Replay> replay;
  std::vector<int32_t> replay_inputs;
  std::vector<int32_t> replay_results;
  std::deque<std::vector<solver::Course>> courses;
};

/// The plan has to outlive it.
std::unique_ptr<Player> make_drawing_player(const Plan& plan);

}  // namespace muster::outcomes
