#include "runtime/outcomes/dependence.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

namespace muster::outcomes {

using ir::Op;
using solver::Site;

namespace {

/// A second or two.
constexpr uint64_t kStepsToTrace = 400'000'000;

std::vector<int32_t> outermost_repeats(const ir::Function& function) {
  std::vector<int32_t> outermost(function.code.size());
  for (int32_t at = 0, repeat = 0, end = ir::kNoId; at < function.size(); ++at) {
    if (at > end) {
      repeat = at;
      if (function.code[at].op == Op::Repeat) end = function.code[at].end;
    }
    outermost[at] = repeat;
  }
  return outermost;
}

std::vector<Dependence::Input> listed(const std::map<int32_t, Dependence::Input>& by_node) {
  std::vector<Dependence::Input> inputs;
  inputs.reserve(by_node.size());
  for (const auto& [node, input] : by_node) inputs.emplace_back(input).node = node;
  return inputs;
}

}  // namespace

Dependence::Dependence(const ir::Program& program, size_t own_measures)
    : program_(&program),
      grounder_(program),
      slicer_(program, grounder_.ground_sequence()),
      effort_(0, kStepsToTrace) {
  std::ranges::transform(slicer_.functions(), std::back_inserter(outermost_), outermost_repeats);
  for (int32_t number = 0; number < std::ssize(program.measures); ++number) {
    const ir::Measure& measure = program.measures[number];
    for (int32_t subject = 0; subject < program.subject_count(measure); ++subject) {
      nodes.push_back({.of = number,
                       .kind = measure.kind,
                       .entity = subject,
                       .is_own = std::cmp_less(number, own_measures)});
      results.push_back(grounder_.ground(measure.function, std::array{subject}));
    }
  }
  // Each result is traced to the end before the next, so that no question alters the order of the
  // ruleset's own nodes.
  for (size_t result = 0, traced = nodes.size(); result < results.size(); ++result) {
    std::vector<Input> inputs = inputs_of_result(result);
    nodes[result].inputs = std::move(inputs);
    for (; traced < nodes.size(); ++traced) {
      nodes[traced].is_own = nodes[result].is_own;
      if (nodes[traced].sort == Node::Sort::Chance) continue;
      inputs = inputs_of_slot(nodes[traced].of);
      nodes[traced].inputs = std::move(inputs);
    }
  }
  std::vector<int32_t> numbers(nodes.size(), ir::kNoId);
  for (int32_t result = 0; result < std::ssize(results); ++result) {
    find_circles_from(result, numbers);
  }
  mark_circles();
}

solver::Slice Dependence::slice(std::vector<int32_t> slots,
                                const std::function<bool(int32_t)>& is_given) {
  return slicer_.slice(effort_, std::move(slots), {}, is_given);
}

bool Dependence::is_scratch(int32_t slot) const {
  return slicer_.variable_at(slot).role == ir::Variable::Role::Scratch;
}

int32_t Dependence::node_of(int32_t slot) {
  const auto [entry, is_new] = slot_nodes_.try_emplace(slot, nodes.size());
  if (!is_new) return entry->second;
  const int32_t id = solver::variable_of(slicer_.layout(), slot);
  const ir::Variable& variable = program_->variables[id];
  const int32_t entity = (slot - slicer_.layout().first_slot[id]) / std::max(variable.width, 1);
  const auto can_go_elsewhere = [&](Site store) { return slicer_.slots_of(store).size() > 1; };
  nodes.push_back({.sort = Node::Sort::Slot,
                   .of = slot,
                   .kind = variable.kind,
                   .entity = entity,
                   .is_pile = variable.deck != ir::kNoId,
                   .shares_stores = std::ranges::any_of(slicer_.stores_of(slot), can_go_elsewhere),
                   .is_played = id == program_->over});
  return entry->second;
}

std::vector<Dependence::Input> Dependence::inputs_of_result(size_t result) {
  const bool is_in_play = program_->measures[nodes[result].of].timing != ir::Measure::Timing::AtEnd;
  const ir::Span span = results[result].code.back().span;
  std::map<int32_t, Input> inputs;
  for (const int32_t slot : slicer_.slots_read_by(results[result])) {
    effort_.spend(1);
    if (!is_scratch(slot)) inputs[node_of(slot)] = {.is_in_play = is_in_play, .span = span};
  }
  if (program_->over != ir::kNoId) {
    inputs[node_of(slicer_.layout().first_slot[program_->over])].is_in_play = true;
  }
  return listed(inputs);
}

std::vector<Dependence::Input> Dependence::inputs_of_slot(int32_t slot) {
  const solver::Slice direct = slicer_.slice(effort_, {}, slicer_.stores_of(slot),
                                             [&](int32_t other) { return !is_scratch(other); });
  std::map<int32_t, Input> inputs;
  for (const Site site : direct.sites) {
    const ir::Instruction& instruction = slicer_[site];
    if (ir::is_chance(instruction.op)) {
      const auto [entry, is_new] = chance_nodes_.try_emplace(site, nodes.size());
      if (is_new) {
        nodes.push_back(
            {.sort = Node::Sort::Chance, .is_draw = instruction.op == Op::Draw, .is_random = true});
      }
      inputs[entry->second].span = instruction.span;
    }
    if (instruction.op == Op::Store) continue;
    for (const int32_t read : slicer_.slots_of(site)) {
      if (!is_scratch(read)) note_reading(site, read, inputs[node_of(read)]);
    }
  }
  if (program_->over != ir::kNoId) {
    inputs[node_of(slicer_.layout().first_slot[program_->over])].is_in_play = true;
  }
  return listed(inputs);
}

void Dependence::note_reading(Site site, int32_t slot, Input& input) const {
  const int32_t first = outermost_[site.place][site.index];
  const ir::Instruction& opener = slicer_[{site.place, first}];
  const int32_t last = opener.op == Op::Repeat ? opener.end : first;
  const auto stores =
      std::ranges::equal_range(slicer_.stores_of(slot), site.place, {}, &Site::place);
  const bool is_early = !stores.empty() && stores.back().index > first;
  input.is_in_play |= site.place + 1 < std::ssize(outermost_);
  input.is_early |= is_early;
  input.is_midway |= is_early && stores.front().index < last;
  if (input.span.file < 0) input.span = slicer_[site].span;
}

/// The path-based search for strong components, with no recursion, since a chain can be long.
void Dependence::find_circles_from(int32_t root, std::vector<int32_t>& numbers) {
  std::vector<int32_t> open;
  std::vector<int32_t> starts;
  std::vector<std::pair<int32_t, size_t>> path;
  const auto enter = [&](int32_t node) {
    starts.push_back(numbers[node] = ir::append(open, node));
    path.emplace_back(node, 0);
  };
  enter(root);
  while (!path.empty()) {
    const int32_t node = path.back().first;
    if (const size_t next = path.back().second++; next < nodes[node].inputs.size()) {
      const int32_t input = nodes[node].inputs[next].node;
      if (numbers[input] == ir::kNoId) enter(input);
      while (nodes[input].circle == ir::kNoId && starts.back() > numbers[input]) starts.pop_back();
      continue;
    }
    path.pop_back();
    if (starts.back() != numbers[node]) continue;
    const int32_t circle = ir::append(circles, {open.begin() + starts.back(), open.end()});
    for (const int32_t member : circles.back()) nodes[member].circle = circle;
    open.resize(starts.back());
    starts.pop_back();
  }
}

void Dependence::mark_circles() {
  for (const std::vector<int32_t>& circle : circles) {
    bool is_random = false;
    for (const int32_t member : circle) {
      is_random |= nodes[member].is_random;
      for (const Input& input : nodes[member].inputs) {
        is_random |= nodes[input.node].is_random;
        nodes[member].is_played |= nodes[input.node].sort == Node::Sort::Chance;
      }
    }
    for (const int32_t member : circle) nodes[member].is_random = is_random;
  }
  for (const std::vector<int32_t>& circle : std::views::reverse(circles)) {
    if (std::ranges::none_of(circle, [&](int32_t member) { return nodes[member].is_played; })) {
      continue;
    }
    for (const int32_t member : circle) {
      for (const Input& input : nodes[member].inputs) {
        nodes[input.node].is_played |= nodes[input.node].is_own == nodes[member].is_own;
      }
    }
  }
}

}  // namespace muster::outcomes
