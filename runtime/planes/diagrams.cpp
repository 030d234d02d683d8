#include "runtime/planes/diagrams.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace muster::planes {
namespace {

/// The most values of a source that are taken one by one, which is the throws of 4d6.
constexpr int64_t kMostSpeltOut = 1296;

}  // namespace

Diagrams::Diagrams(int64_t& budget) : budget_(&budget) {
  number(0);
  number(1);
}

void Diagrams::spend(int64_t steps) {
  *budget_ -= steps;
  if (*budget_ < 0) throw Unsliceable();
}

Diagrams::Id Diagrams::intern(Node node) {
  const auto [entry, is_new] = ids_.try_emplace(std::move(node), nodes_.size());
  if (is_new) nodes_.push_back(&entry->first);
  return entry->second;
}

std::optional<int32_t> Diagrams::known(Id id) const {
  return nodes_[id]->source == kNoSource ? std::optional(nodes_[id]->number) : std::nullopt;
}

std::set<Diagrams::Id> Diagrams::leaves(Id id) const {
  std::set<Id> seen{id};
  for (std::vector<Id> pending{id}; !pending.empty();) {
    const Node& node = *nodes_[pending.back()];
    pending.pop_back();
    for (const Edge edge : node.edges) {
      if (seen.insert(edge.to).second) pending.push_back(edge.to);
    }
  }
  std::erase_if(seen, [&](Id each) { return !nodes_[each]->edges.empty(); });
  return seen;
}

Diagrams::Id Diagrams::value_of(const Source& source) {
  if (source.range.is_single()) return number(source.range.low);
  const auto [entry, is_new] =
      source_leaves_.try_emplace({static_cast<int32_t>(source.sort), source.subject, source.slot});
  if (is_new) {
    entry->second = intern({.source = static_cast<int32_t>(sources_.size())});
    sources_.push_back(source);
  }
  return entry->second;
}

/// A field that is read later goes on top, where it does not divide what the earlier ones decide.
bool Diagrams::asks_before(int32_t source, int32_t other) const {
  const Source::Sort sort = sources_[source].sort;
  if (sort != sources_[other].sort) return sort < sources_[other].sort;
  return sort == Source::Sort::Field ? source > other : source < other;
}

Diagrams::Id Diagrams::branch(int32_t source, std::vector<int32_t> steps,
                              const std::function<Id(int32_t)>& child) {
  const ir::Range range = sources_[source].range;
  std::erase_if(steps, [&](int32_t step) { return !range.contains(step); });
  steps.insert(steps.end(), {range.lowest(), range.low});
  std::ranges::sort(steps);
  steps.erase(std::ranges::unique(steps).begin(), steps.end());
  spend(std::ssize(steps));
  Node node{.source = source};
  for (const int32_t step : steps) {
    const Id to = child(step);
    if (node.edges.empty() || node.edges.back().to != to) node.edges.push_back({step, to});
  }
  return node.edges.size() == 1 ? node.edges.front().to : intern(std::move(node));
}

Diagrams::Id Diagrams::merge(Operands operands, const AtLeaves& at_leaves) {
  std::map<Operands, Id> done;
  return merge(operands, at_leaves, done);
}

Diagrams::Id Diagrams::merge(Operands operands, const AtLeaves& at_leaves,
                             std::map<Operands, Id>& done) {
  int32_t top = kNoSource;
  for (const Id id : operands) {
    const Node& node = *nodes_[id];
    if (!node.edges.empty() && (top == kNoSource || asks_before(node.source, top)))
      top = node.source;
  }
  if (top == kNoSource) return at_leaves(operands);
  if (const auto found = done.find(operands); found != done.end()) return found->second;

  std::vector<int32_t> steps;
  for (const Id id : operands) {
    if (nodes_[id]->source != top) continue;
    for (const Edge edge : nodes_[id]->edges) steps.push_back(edge.from);
  }
  const Id merged = branch(top, std::move(steps), [&](int32_t value) {
    Operands below = operands;
    for (Id& id : below) id = after(id, top, value);
    return merge(below, at_leaves, done);
  });
  done.emplace(operands, merged);
  return merged;
}

Diagrams::Id Diagrams::after(Id id, int32_t source, int32_t value) const {
  const Node& node = *nodes_[id];
  if (node.source != source || node.edges.empty()) return id;
  return std::prev(std::ranges::upper_bound(node.edges, value, {}, &Edge::from))->to;
}

Diagrams::Id Diagrams::given(Id id, Id fact) {
  std::map<Operands, Id> done;
  return given(id, fact, done);
}

Diagrams::Id Diagrams::given(Id id, Id fact, std::map<Operands, Id>& done) {
  const Node& node = *nodes_[id];
  const Node& known = *nodes_[fact];
  if (node.edges.empty() || known.edges.empty()) return id;
  if (const auto found = done.find({id, fact}); found != done.end()) return found->second;
  if (asks_before(known.source, node.source)) {
    Id somehow = kNo;
    for (const Edge edge : known.edges) somehow = either(somehow, edge.to);
    return given(id, somehow, done);
  }
  std::vector<int32_t> steps;
  steps.reserve(node.edges.size() + known.edges.size());
  for (const Edge edge : node.edges) steps.push_back(edge.from);
  for (const Edge edge : known.edges) {
    if (known.source == node.source) steps.push_back(edge.from);
  }
  // A value that the fact rules out goes the way of the last that it does not, or else of the
  // first.
  const auto is_possible = [&](int32_t value) { return after(fact, node.source, value) != kNo; };
  std::ranges::sort(steps);
  int32_t possible = *std::ranges::find_if(steps, is_possible);
  const Id simpler = branch(node.source, steps, [&](int32_t value) {
    if (is_possible(value)) possible = value;
    return given(after(id, node.source, possible), after(fact, node.source, possible), done);
  });
  done[{id, fact}] = simpler;
  return simpler;
}

Diagrams::Id Diagrams::choose(Id condition, Id yes, Id no) {
  if (condition == kYes || yes == no) return yes;
  if (condition == kNo) return no;
  return merge({condition, yes, no}, [](Operands at) { return at[0] == kYes ? at[1] : at[2]; });
}

Diagrams::Id Diagrams::where(Id id, const std::function<bool(Id)>& test) {
  return merge({id, kNo, kNo}, [&](Operands at) { return test(at[0]) ? kYes : kNo; });
}

Diagrams::Id Diagrams::spelt_out(Id id, Id leaf) {
  const ir::Range range = source_of(leaf).range;
  if (range.width() > kMostSpeltOut) throw Unsliceable();
  if (!spellings_.contains(leaf)) {
    std::vector<int32_t> values(range.width());
    std::iota(values.begin(), values.end(), range.low);
    spellings_[leaf] =
        branch(nodes_[leaf]->source, std::move(values), [&](int32_t at) { return number(at); });
  }
  if (id == leaf) return spellings_[leaf];
  return merge({id, spellings_[leaf], kNo},
               [&](Operands at) { return at[0] == leaf ? at[1] : at[0]; });
}

Diagrams::Id Diagrams::compute(Operands operands,
                               const std::function<int32_t(std::array<int32_t, 3>)>& function) {
  for (Id& operand : operands) {
    if (known(operand)) continue;
    for (const Id leaf : leaves(operand)) {
      if (!known(leaf)) operand = spelt_out(operand, leaf);
    }
  }
  return merge(operands, [&](Operands at) {
    return number(function({nodes_[at[0]]->number, nodes_[at[1]]->number, nodes_[at[2]]->number}));
  });
}

Diagrams::Id Diagrams::compute_in_steps(Id operand, const std::vector<int32_t>& steps,
                                        const std::function<int32_t(int32_t)>& function) {
  for (const Id leaf : leaves(operand)) {
    if (known(leaf)) continue;
    // One value stands for all of those up to the next step.
    const Id samples = branch(nodes_[leaf]->source, steps, [&](int32_t at) { return number(at); });
    operand =
        merge({operand, samples, kNo}, [&](Operands at) { return at[0] == leaf ? at[1] : at[0]; });
  }
  return compute({operand, kNo, kNo}, [&](auto values) { return function(values[0]); });
}

}  // namespace muster::planes
