#include "runtime/outcomes/split.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <ranges>
#include <utility>

namespace muster::outcomes {

DisjointSets::DisjointSets(size_t size) : towards_(size) {
  std::iota(towards_.begin(), towards_.end(), 0);
}

int32_t DisjointSets::first_of(int32_t number) const {
  while (towards_[number] != number) number = towards_[number] = towards_[towards_[number]];
  return number;
}

void DisjointSets::join(int32_t a, int32_t b) {
  a = first_of(a);
  b = first_of(b);
  towards_[std::max(a, b)] = std::min(a, b);
}

Split::Split(const Dependence& dependence, HasFewCourses has_few_courses)
    : dependence_(&dependence),
      has_few_courses_(std::move(has_few_courses)),
      parts_(dependence.nodes.size()),
      is_worked_out_(dependence.nodes.size()),
      shared_in_(dependence.nodes.size(), ir::kNoId),
      shared_by_(dependence.nodes.size()) {
  find_shared();
}

void Split::find_parts() {
  // Play decides the parts, so it goes before whatever looks on.
  for (const auto& [is_own, is_played] : {std::pair(true, true), std::pair(true, false),
                                          std::pair(false, true), std::pair(false, false)}) {
    for (const std::vector<int32_t>& circle : dependence_->circles) {
      const Node& first = (*this)[circle.front()];
      if (!first.is_random || first.is_own != is_own || first.is_played != is_played) continue;
      const bool works_out = !is_played && should_work_out(circle);
      for (const int32_t member : circle) {
        is_worked_out_[member] = works_out;
        if (!works_out) tie_to_inputs(member);
      }
    }
  }
  for (int32_t node = 0; node < std::ssize(shared_by_); ++node) {
    if (part_of(node) != node) shared_by_[part_of(node)].merge(shared_by_[node]);
  }
}

bool Split::is_own_play(int32_t node) const {
  return (*this)[node].is_own && (*this)[node].is_played && (*this)[node].is_random;
}

/// An entity's slots go together, and with all that they cannot be parted from.
DisjointSets Split::group_by_entity() const {
  DisjointSets groups(dependence_->nodes.size());
  std::map<std::pair<int32_t, int32_t>, int32_t> firsts;
  for (int32_t node = 0; node < std::ssize(dependence_->nodes); ++node) {
    if (!is_own_play(node)) continue;
    const Node& own = (*this)[node];
    groups.join(node, dependence_->circles[own.circle].front());
    if (own.kind != ir::kNoId) {
      groups.join(node, firsts.try_emplace({own.kind, own.entity}, node).first->second);
    }
    for (const Input& input : own.inputs) {
      if ((*this)[input.node].sort == Node::Sort::Chance) groups.join(node, input.node);
    }
  }
  return groups;
}

/// For each circle, whether it reaches two groups besides its own, or a circle that does.
std::vector<bool> Split::find_common_causes() const {
  constexpr size_t kEnough = 3;
  const std::vector<std::vector<int32_t>>& circles = dependence_->circles;
  const DisjointSets groups = group_by_entity();
  std::vector<std::set<int32_t>> reached(circles.size());
  std::vector<bool> is_common(circles.size());
  for (auto circle = static_cast<int32_t>(circles.size()) - 1; circle >= 0; --circle) {
    if (!is_own_play(circles[circle].front())) continue;
    reached[circle].insert(groups.first_of(circles[circle].front()));
    if (reached[circle].size() >= kEnough) is_common[circle] = true;
    for (const int32_t member : circles[circle]) {
      for (const Input& input : (*this)[member].inputs) {
        const int32_t cause = (*this)[input.node].circle;
        if (is_common[circle]) {
          is_common[cause] = true;
        } else if (cause != circle && reached[cause].size() < kEnough) {
          reached[cause].insert(reached[circle].begin(), reached[circle].end());
        }
      }
    }
  }
  return is_common;
}

void Split::find_shared() {
  const auto size = static_cast<int32_t>(dependence_->nodes.size());
  DisjointSets connected(size);
  for (int32_t node = 0; node < size; ++node) {
    for (const Input& input : (*this)[node].inputs) {
      if (is_own_play(node) && is_own_play(input.node)) connected.join(node, input.node);
    }
  }
  std::map<int32_t, std::vector<int32_t>> members;
  for (int32_t node = 0; node < size; ++node) {
    if (is_own_play(node)) members[connected.first_of(node)].push_back(node);
  }
  const std::vector<bool> is_common = find_common_causes();
  for (const auto& [first, nodes] : members) share(nodes, is_common);
}

/// Takes nodes that are all connected, and parts them if they are so only by common causes.
void Split::share(const std::vector<int32_t>& members, const std::vector<bool>& is_common) {
  const auto is_cause = [&](int32_t node) { return is_common[(*this)[node].circle]; };
  const auto cause = std::ranges::find_if(members, is_cause);
  if (cause == members.end()) return;
  std::map<int32_t, int32_t> passed_on;
  for (const int32_t node : members) {
    if (is_cause(node)) parts_.join(node, *cause);
    for (const Input& input : (*this)[node].inputs) {
      const Node& source = (*this)[input.node];
      if (!source.is_random) continue;
      const bool has_course = source.sort == Node::Sort::Slot && !source.is_pile;
      if (is_cause(input.node) && !is_cause(node) && has_course && !input.is_midway) {
        passed_on[source.of] = input.node;
      } else {
        parts_.join(node, input.node);
      }
    }
  }
  std::set<int32_t> parts;
  for (const int32_t node : members) parts.insert(part_of(node));
  // One of them holds the causes, and a single other is as well drawn with those.
  if (parts.size() <= 2) return;
  const auto keys = std::views::keys(passed_on);
  std::vector<int32_t> slots(keys.begin(), keys.end());
  if (!has_few_courses_(slots)) {
    sharing_too_much_.push_back(*cause);
    return;
  }
  const int32_t number = ir::append(shared, std::move(slots));
  for (const auto& [slot, node] : passed_on) shared_in_[node] = number;
  shared_by_[*cause].insert(number);
}

bool Split::should_work_out(const std::vector<int32_t>& circle) const {
  std::set<int32_t> parts;
  bool reads_worked_out = false;
  std::set<int32_t> courses;
  for (const int32_t member : circle) {
    if ((*this)[member].shares_stores) return false;
    for (const Input& input : (*this)[member].inputs) {
      const Node& source = (*this)[input.node];
      reads_worked_out |= is_worked_out_[input.node];
      if (source.circle == (*this)[member].circle || is_worked_out_[input.node]) continue;
      if (source.is_pile || input.is_early) return false;
      if (!source.is_random || shared_in_[input.node] != ir::kNoId) continue;
      parts.insert(part_of(input.node));
      if (input.is_in_play) courses.insert(source.of);
    }
  }
  return (reads_worked_out || parts.size() > 1) && std::ranges::all_of(courses, [&](int32_t slot) {
           return has_few_courses_(std::array{slot});
         });
}

void Split::tie_to_inputs(int32_t node) {
  std::set<int32_t> seen;
  for (std::vector<int32_t> readers{node}; !readers.empty();) {
    const Node& reader = (*this)[readers.back()];
    readers.pop_back();
    for (const Input& input : reader.inputs) {
      if (!(*this)[input.node].is_random) continue;
      if (is_worked_out_[input.node]) {
        if (seen.insert(input.node).second) readers.push_back(input.node);
      } else if (shared_in_[input.node] != ir::kNoId && !input.is_midway) {
        shared_by_[node].insert(shared_in_[input.node]);
      } else {
        parts_.join(node, input.node);
      }
    }
  }
}

bool Split::shares_too_much(int32_t part) const {
  return std::ranges::any_of(sharing_too_much_,
                             [&](int32_t node) { return part_of(node) == part; });
}

}  // namespace muster::outcomes
