#include "runtime/planes/gates.h"

#include <algorithm>

#include "runtime/planes/packing.h"

namespace muster::planes {

GateMaker::GateMaker(const Diagrams& diagrams, SlicedLoop& loop)
    : diagrams_(&diagrams), loop_(&loop) {
  add({.number = 0});
  add({.number = -1});
}

Gate::Id GateMaker::add(const Gate& gate) {
  const auto [entry, is_new] = ids_.try_emplace(
      {static_cast<int32_t>(gate.sort), static_cast<int32_t>(gate.source.sort), gate.source.subject,
       gate.source.slot, gate.number, gate.condition, gate.yes, gate.no},
      loop_->gates.size());
  if (is_new) loop_->gates.push_back(gate);
  return entry->second;
}

Gate::Id GateMaker::choice(Gate::Id condition, Gate::Id yes, Gate::Id no) {
  if (yes == no || condition == Gate::kEverybody) return yes;
  if (yes == Gate::kEverybody && no == Gate::kNobody) return condition;
  const std::vector<Gate>& gates = loop_->gates;
  return add({.sort = Gate::Sort::Choice,
              .condition = condition,
              .yes = yes,
              .no = no,
              .awaits_rolls = gates[condition].awaits_rolls || gates[yes].awaits_rolls ||
                              gates[no].awaits_rolls});
}

Gate::Id GateMaker::meeting(const ByCondition& conditions) {
  Gate::Id met = Gate::kNobody;
  for (const auto& [condition, entities] : conditions) {
    std::vector<std::vector<int32_t>>& groups = loop_->groups;
    const auto group = static_cast<int32_t>(std::ranges::find(groups, entities) - groups.begin());
    if (group == std::ssize(groups)) groups.push_back(entities);
    met = choice(add({.sort = Gate::Sort::Group, .number = group}), gate_for(condition), met);
  }
  return met;
}

Gate::Id GateMaker::meeting(const ByCondition& conditions, Gate::Id among, size_t most) {
  const auto& [first, entities] = *conditions.begin();
  return choice(among, entities.size() == most ? gate_for(first) : meeting(conditions),
                Gate::kNobody);
}

Gate::Id GateMaker::gate_for(Diagrams::Id id) {
  if (const auto found = made_.find(id); found != made_.end()) return found->second;
  const Source& source = diagrams_->source_of(id);
  if (source.sort != Source::Sort::Field) return made_[id] = by_comparing(id);
  const int32_t planes = Coding{source.range}.value_planes();
  Gate::Id gate = by_planes(id, source.range.low, planes);
  // The planes of none are otherwise those of the lowest value.
  const std::vector<Diagrams::Edge>& edges = (*diagrams_)[id].edges;
  if (edges[1].from == source.range.low)
    gate = choice(add({Gate::Sort::Plane, source, planes}), gate_for(edges.front().to), gate);
  return made_[id] = gate;
}

Gate::Id GateMaker::by_comparing(Diagrams::Id id) {
  const Source& source = diagrams_->source_of(id);
  const std::vector<Diagrams::Edge>& edges = (*diagrams_)[id].edges;
  const bool is_throw = source.sort == Source::Sort::Throw;
  Gate::Id gate = gate_for(edges.front().to);
  for (size_t at = 1; at < edges.size(); ++at) {
    // A throw is only ever tested against thresholds, which its word can be compared with.
    const bool is_exception = !is_throw && at + 1 < edges.size() &&
                              edges[at + 1].from == edges[at].from + 1 &&
                              edges[at + 1].to == edges[at - 1].to;
    const Gate::Id test = add({.sort = is_exception ? Gate::Sort::Exactly : Gate::Sort::AtLeast,
                               .source = source,
                               .number = edges[at].from,
                               .awaits_rolls = is_throw});
    gate = choice(test, gate_for(edges[at].to), gate);
    if (is_exception) ++at;
  }
  return gate;
}

Gate::Id GateMaker::by_planes(Diagrams::Id id, int64_t first, int32_t planes) {
  const Source& source = diagrams_->source_of(id);
  const std::vector<Diagrams::Edge>& edges = (*diagrams_)[id].edges;
  const int64_t count = int64_t{1} << planes;
  const auto next = std::ranges::upper_bound(edges, first, {}, &Diagrams::Edge::from);
  if (next == edges.end() || next->from >= first + count) return gate_for(std::prev(next)->to);
  const int64_t middle = first + (count / 2);
  const Gate::Id lower = by_planes(id, first, planes - 1);
  if (middle > source.range.high) return lower;
  const Gate::Id upper = by_planes(id, middle, planes - 1);
  return upper == lower ? lower
                        : choice(add({Gate::Sort::Plane, source, planes - 1}), upper, lower);
}

}  // namespace muster::planes
