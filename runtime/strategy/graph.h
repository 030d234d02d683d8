// Every position that a slice of a game can reach, and how each leads to the next.
#pragma once

#include <gmpxx.h>

#include <map>
#include <span>
#include <vector>

#include "runtime/solver/machine.h"
#include "runtime/solver/state_set.h"
#include "runtime/strategy/open_game.h"
#include "runtime/strategy/pace.h"

namespace muster::strategy {

using NodeId = uint32_t;

/// A station of the machine, with what its positions hold.
struct Post {
  /// These are only for a choice.
  const ChoiceSite* site = nullptr;
  const ir::Choice* choice = nullptr;
  /// Where each live slot is in a position's row, by variable and slot.
  std::map<std::pair<int32_t, int32_t>, size_t> places;
  const Unknown* guess = nullptr;
};

class Graph {
 public:
  enum class Kind : uint8_t { End, Chance, Guess, Choice };

  struct Node {
    Kind kind = Kind::End;
    /// For a choice. Unless it is free, the first edge is the policy's.
    Role role = Role::Closed;
    int8_t side = -1;
    int32_t turn = 0;
    int32_t post = 0;
    /// The number of its row, or at an end the value of the goal.
    int32_t row = 0;
    uint32_t first_edge = 0;
    uint32_t edges = 0;
  };

  struct Edge {
    NodeId to;
    /// The option or the throw.
    int32_t label;
    /// Its chance is in proportion to this.
    double ways;
  };

  /// Throws `solver::TooManyStates`, `ChoiceFault`, `Unknowable` and `Cancelled`. The machine has
  /// to keep alive at each choice whatever is to be seen there.
  Graph(const OpenGame& game, const solver::Machine& machine, bool has_fractions,
        solver::Effort& effort, Pace& pace);

  size_t size() const { return nodes_.size(); }
  NodeId root() const { return root_; }
  const Node& operator[](NodeId node) const { return nodes_[node]; }
  const Post& post(NodeId node) const { return posts_[nodes_[node].post]; }
  size_t edge_count() const { return edges_.size(); }
  std::span<const Edge> edges(NodeId node) const {
    return std::span(edges_).subspan(nodes_[node].first_edge, nodes_[node].edges);
  }
  size_t number_of(const Edge& edge) const { return &edge - edges_.data(); }
  /// In a graph that has fractions, this is right however large it is.
  mpq_class exact_ways(const Edge& edge) const;
  /// It lasts until the next call.
  std::span<const int32_t> row(NodeId node) const {
    return rows_[nodes_[node].post].row(nodes_[node].row);
  }
  /// Whether the side is free there to take one of several options.
  bool is_decision(NodeId node, int32_t side) const {
    const Node& held = nodes_[node];
    return held.kind == Kind::Choice && held.role == Role::Free && held.side == side &&
           held.edges > 1;
  }
  /// Each comes after all that it leads to.
  const std::vector<NodeId>& last_first() const { return last_first_; }

 private:
  template <class Number>
  friend class Walker;

  void put_in_order(Pace& pace);

  NodeId root_ = 0;
  std::vector<Node> nodes_;
  std::vector<Edge> edges_;
  /// By edge, the ways that a double cannot hold.
  std::map<size_t, mpz_class> large_ways_;
  std::vector<Post> posts_;
  mutable std::vector<solver::StateSet> rows_;
  std::vector<NodeId> last_first_;
};

}  // namespace muster::strategy
