#include "runtime/outcomes/blame.h"

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>
#include <utility>

namespace muster::outcomes {
namespace {

using Tie = Undrawable::Tie;

/// Takes the links among some nodes, and keeps the first tie of each sort.
class TieFinder {
 public:
  explicit TieFinder(const Dependence& dependence) : nodes_(&dependence.nodes) {}

  void note_link(int32_t from, const Dependence::Input& input) {
    const Node& reader = (*nodes_)[from];
    const Node& source = (*nodes_)[input.node];
    if (!source.is_random) return;
    const bool is_chance = source.sort == Node::Sort::Chance;
    if (!is_chance && source.kind != ir::kNoId && source.kind == reader.kind) {
      if (source.entity != reader.entity) note(Tie::Sort::Dependence, input, source);
      return;
    }
    if (reader.kind != ir::kNoId && meets_another(users_, input.node, reader)) {
      const Tie::Sort otherwise = is_chance ? Tie::Sort::Roll : Tie::Sort::Value;
      note(source.is_pile || source.is_draw ? Tie::Sort::Draw : otherwise, input, reader);
    }
    if (source.kind != ir::kNoId && meets_another(sources_, from, source)) {
      note(Tie::Sort::Summary, input, source);
    }
  }

  std::optional<Tie> likeliest() const {
    return ties_.empty() ? std::nullopt : std::optional(ties_.begin()->second);
  }

 private:
  using Node = Dependence::Node;
  /// For a node and a kind, the first entity that it has met.
  using Firsts = std::map<std::pair<int32_t, int32_t>, int32_t>;

  static bool meets_another(Firsts& firsts, int32_t node, const Node& met) {
    return firsts.try_emplace({node, met.kind}, met.entity).first->second != met.entity;
  }

  void note(Tie::Sort sort, const Dependence::Input& input, const Node& entity) {
    if (input.span.file >= 0) ties_.try_emplace(sort, Tie{sort, input.span, entity.kind});
  }

  const std::vector<Node>* nodes_;
  Firsts users_;
  Firsts sources_;
  std::map<Tie::Sort, Tie> ties_;
};

std::optional<Tie> find_tie(const Dependence& dependence, const std::vector<bool>& is_member) {
  TieFinder finder(dependence);
  for (int32_t node = 0; node < std::ssize(is_member); ++node) {
    if (!is_member[node]) continue;
    for (const Dependence::Input& input : dependence.nodes[node].inputs)
      finder.note_link(node, input);
  }
  return finder.likeliest();
}

std::vector<std::pair<int32_t, int32_t>> results_resting_on(
    const Dependence& dependence, std::vector<bool> is_marked,
    const std::function<bool(int32_t)>& passes_on) {
  for (const std::vector<int32_t>& circle : dependence.circles) {
    const bool rests_on_one = std::ranges::any_of(circle, [&](int32_t member) {
      return std::ranges::any_of(dependence.nodes[member].inputs,
                                 [&](const auto& input) { return is_marked[input.node]; });
    });
    for (const int32_t member : circle) {
      if (rests_on_one && passes_on(member)) is_marked[member] = true;
    }
  }
  std::vector<std::pair<int32_t, int32_t>> results;
  for (size_t result = 0; result < dependence.results.size(); ++result) {
    const Dependence::Node& node = dependence.nodes[result];
    if (is_marked[result]) results.emplace_back(node.of, node.entity);
  }
  return results;
}

}  // namespace

Undrawable blame_part(const Dependence& dependence, std::vector<bool> is_member,
                      const std::function<bool(int32_t)>& passes_on) {
  Undrawable refusal(Undrawable::Reason::LargePart);
  refusal.tie = find_tie(dependence, is_member);
  refusal.results = results_resting_on(dependence, std::move(is_member), passes_on);
  return refusal;
}

Undrawable blame_slots(const Dependence& dependence, std::span<const int32_t> slots) {
  std::vector<bool> is_behind(dependence.nodes.size());
  for (size_t at = 0; at < is_behind.size(); ++at) {
    const Dependence::Node& node = dependence.nodes[at];
    is_behind[at] =
        node.sort == Dependence::Node::Sort::Slot && std::ranges::count(slots, node.of) > 0;
  }
  Undrawable refusal(Undrawable::Reason::LargePart);
  refusal.results = results_resting_on(dependence, is_behind, [](int32_t) { return true; });
  for (const std::vector<int32_t>& circle : std::views::reverse(dependence.circles)) {
    if (std::ranges::none_of(circle, [&](int32_t member) { return is_behind[member]; })) continue;
    for (const int32_t member : circle) {
      for (const Dependence::Input& input : dependence.nodes[member].inputs)
        is_behind[input.node] = true;
    }
  }
  refusal.tie = find_tie(dependence, is_behind);
  return refusal;
}

}  // namespace muster::outcomes
