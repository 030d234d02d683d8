#include "runtime/strategy/valuation.h"

#include <algorithm>
#include <cmath>

#include "runtime/solver/outcomes.h"

namespace muster::strategy {
namespace {

constexpr double kRoundingError = 1e-13;

int32_t worth_of(int32_t ending, const Problem& problem) {
  if (ending == ir::kNone && problem.none_counts_as) return *problem.none_counts_as;
  if (!is_quantity(ending)) throw NoNumber(ending);
  return ending;
}

template <class Number>
Number ways_of(const Graph& graph, const Graph::Edge& edge) {
  if constexpr (std::is_same_v<Number, double>) {
    return edge.ways;
  } else {
    return graph.exact_ways(edge);
  }
}

uint64_t words_held_by(double /*value*/) { return 0; }
uint64_t words_held_by(const mpq_class& value) {
  return solver::words_filled_by(value.get_num()) + solver::words_filled_by(value.get_den());
}

}  // namespace

Valuation::Valuation(const Graph& graph, const Problem& problem, Pace& pace)
    : best_edges_(graph.edge_count()) {
  int32_t lowest = 0;
  int32_t highest = 0;
  for (NodeId node = 0; node < graph.size(); ++node) {
    if (graph[node].kind != Graph::Kind::End) continue;
    lowest = std::min(lowest, worth_of(graph[node].row, problem));
    highest = std::max(highest, worth_of(graph[node].row, problem));
  }
  cancelling_ = std::min(-lowest, highest);
  if (problem.options.fractions) {
    work_back(fractions_, graph, problem, pace);
  } else {
    work_back(numbers_, graph, problem, pace);
  }
}

template <class Number>
void Valuation::work_back(std::vector<Number>& values, const Graph& graph, const Problem& problem,
                          Pace& pace) {
  values.resize(graph.size());
  uint64_t words = 0;
  for (const NodeId id : graph.last_first()) {
    const Graph::Node& node = graph[id];
    const std::span<const Graph::Edge> edges = graph.edges(id);
    Number& value = values[id];
    if (node.kind == Graph::Kind::End) {
      value = worth_of(node.row, problem);
    } else if (node.kind == Graph::Kind::Chance && edges.size() > 1) {
      Number ways = 0;
      for (const Graph::Edge& edge : edges) {
        const auto share = ways_of<Number>(graph, edge);
        value += values[edge.to] * share;
        ways += share;
      }
      value /= ways;
    } else if (node.role == Role::Free) {
      const auto [low, high] = std::ranges::minmax_element(
          edges,
          [&](const auto& one, const auto& other) { return values[one.to] < values[other.to]; });
      value = values[((node.side == problem.side) == problem.maximises ? high : low)->to];
      for (const Graph::Edge& edge : edges)
        best_edges_[graph.number_of(edge)] = ties(values[edge.to], value);
    } else {
      value = values[edges.front().to];
    }
    words += words_held_by(value);
    pace.tick(edges.size() * (1 + (100 * words_held_by(value))));
    if (words * sizeof(uint64_t) > problem.options.most_states * solver::kBytesPerState / 2)
      throw solver::TooManyStates();
  }
}

bool Valuation::ties(double one, double other) const {
  return std::abs(one - other) <=
         kRoundingError * std::max({std::abs(one), std::abs(other), cancelling_});
}

bool Valuation::are_equal(const mpq_class& one, const mpq_class& other) const {
  return fractions_.empty() ? ties(one.get_d(), other.get_d()) : one == other;
}

Chance Valuation::as_chance(const mpq_class& value) const {
  return {value.get_d(), fractions_.empty() ? std::nullopt : std::optional(value)};
}

}  // namespace muster::strategy
