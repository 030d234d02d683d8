// A small game played out in the interpreter in every way, which shares nothing with the search for
// best choices.
#pragma once

#include <gmpxx.h>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/interpreter/game.h"

namespace muster::testing {

class GameTree {
 public:
  /// Is given a game that waits at a choice, and the names in force that its side knows. It gives
  /// the options that are advised.
  using Advice =
      std::function<std::vector<int32_t>(const Game&, const std::map<std::string, int32_t>& names)>;

  struct Terms {
    int32_t side = 0;
    bool maximises = true;
    bool has_replies = false;
    int32_t none_counts_as = 0;
    /// The rules' dice, cards and answers with which every game starts.
    std::vector<int32_t> past;
    /// For the side, and for any that replies.
    Advice advice;
  };

  /// The goal is the first measure. It gives nothing for a game that is too large or can fault.
  static std::optional<GameTree> of(const ir::Program& compiled, Terms terms, size_t most_nodes);

  mpq_class under_policies() const;
  /// The best for sides that see everything.
  mpq_class with_all_in_view() const;
  /// The same after each option of the side's first choice.
  std::map<int32_t, mpq_class> first_options() const;
  /// The least that `player` gets by taking any advised options, whatever a replying side does.
  mpq_class by_advice(int32_t player) const;
  /// The most that `player` can make sure of, by any rule that answers from what it has been told.
  /// It gives nothing if there are too many to try.
  std::optional<mpq_class> by_every_policy(int32_t player, size_t most_policies) const;

 private:
  struct Node {
    /// For a choice.
    int32_t side = ir::kNone;
    size_t policy = 0;
    /// The same for nodes at which the side has heard the same.
    size_t knowledge = 0;
    std::vector<size_t> advised;
    std::vector<int32_t> outcomes;
    std::vector<int32_t> ways;
    std::vector<size_t> next;
    std::optional<int32_t> ending;
  };
  class Playing;
  /// Gives the places of the options that a side may take, or none to leave it free.
  using Conduct = std::function<std::vector<size_t>(const Node&)>;

  bool is_player(int32_t side) const { return side == terms_.side || terms_.has_replies; }
  bool wants_more(int32_t side) const { return (side == terms_.side) == terms_.maximises; }
  mpq_class value(size_t node, const Conduct& conduct) const;

  Terms terms_;
  std::vector<Node> nodes_;
};

}  // namespace muster::testing
