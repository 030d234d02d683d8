#pragma once

#include <string>
#include <vector>

#include "runtime/strategy/cases.h"
#include "runtime/strategy/signs.h"

namespace muster::strategy {

/// Some of the positions in which one side makes one choice, and the answers that it could be
/// given.
class Positions {
 public:
  Positions(const Scene& scene, int32_t side, std::vector<NodeId> nodes);

  const std::vector<NodeId>& nodes() const { return nodes_; }
  Signs& signs() { return signs_; }
  /// `Any`, then those that name options, and from `plain_answers` on the rest.
  const std::vector<Answer>& answers() const { return answers_; }
  size_t plain_answers() const { return plain_answers_; }
  /// In ascending order, with none last.
  const std::vector<int32_t>& options() const { return options_; }

  /// A case for each node. An answer is wrong if it stands for an edge that is not allowed. Throws
  /// `solver::TooManyStates`.
  Cases as_cases(const std::vector<bool>& allowed, Pace& pace);
  /// The edges that a player who follows the rows might take at any node of the choice. It is empty
  /// if they can leave the player without an answer.
  std::vector<const Graph::Edge*> follow(const std::vector<Row>& rows, NodeId node);
  /// The names of what the side does not see, and differs among those of its cases.
  std::vector<std::string> secrets_among(const std::vector<uint32_t>& cases);

 private:
  void add_answers_by_fields(int32_t kind);
  /// It gives nothing if the node does not keep what the answer goes by.
  std::optional<std::vector<const Graph::Edge*>> edges_for(const Answer& answer, NodeId node,
                                                           std::span<const int32_t> row) const;
  std::vector<Cases::Column> varying_columns(Pace& pace);
  void mark_answers(Cases& cases, NodeId node, std::span<const int32_t> row,
                    const std::vector<bool>& allowed) const;

  const Scene* scene_;
  const Graph* graph_;
  int32_t side_;
  std::vector<NodeId> nodes_;
  Signs signs_;
  std::vector<int32_t> options_;
  std::vector<Answer> answers_{{}};
  size_t plain_answers_ = 0;
  std::map<int32_t, size_t> answers_by_option_;
};

}  // namespace muster::strategy
