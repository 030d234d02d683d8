#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/strategy/positions.h"

namespace muster::strategy {

/// Finds best choices that one side can make from what it sees.
///
/// The values of the graph are for sides that see everything. A side can have them all the same if
/// it has a best answer that is the same in all the positions that it cannot tell apart. Only the
/// positions that it can come to matter, whatever the dice and the other sides do.
class Adviser {
 public:
  Adviser(const Scene& scene, int32_t side, std::vector<NodeId> starts,
          std::vector<bool> best_edges, Pace& pace);

  /// Steers round the positions that look alike and need different answers. Gives the first of them
  /// if that cannot be done.
  std::optional<Unknowable> find_obstacle();

  struct Advice {
    DecisionTable table;
    /// The positions that the side comes to by following its tables.
    std::vector<NodeId> nodes;
  };
  /// By choice. It is for after no obstacle has been found.
  std::map<std::string, Advice> advise();

 private:
  using ByChoice = std::map<std::string, std::vector<NodeId>>;
  /// The edges that the side takes at one of its decisions.
  using Conduct = std::function<std::vector<const Graph::Edge*>(NodeId)>;
  struct Draft;
  using Drafts = std::map<std::string, Draft>;

  ByChoice reach(const Conduct& conduct) const;
  std::vector<const Graph::Edge*> allowed_at(NodeId node) const;
  /// The edges that the game can take at a node that is not the side's to decide.
  std::span<const Graph::Edge> possible_at(NodeId node) const;
  void shun(std::vector<bool>& is_lost);
  Drafts draft(ByChoice nodes) const;
  /// Nothing if the drafts leave some position without a best answer.
  std::optional<ByChoice> reach_by(Drafts& drafts) const;

  const Scene* scene_;
  const Graph* graph_;
  int32_t side_;
  std::vector<NodeId> starts_;
  std::vector<bool> allowed_;
  Pace* pace_;
};

}  // namespace muster::strategy
