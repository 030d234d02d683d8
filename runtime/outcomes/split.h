// Splits a game into parts that are independent, given what they share.
#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <span>
#include <vector>

#include "runtime/outcomes/dependence.h"

namespace muster::outcomes {

/// Sets of numbers, each of which is known by its lowest.
class DisjointSets {
 public:
  explicit DisjointSets(size_t size);

  int32_t first_of(int32_t number) const;
  void join(int32_t a, int32_t b);

 private:
  /// A search shortens the way for the next.
  mutable std::vector<int32_t> towards_;
};

/// What is shared, and which of the ruleset's own measures are worked out, is settled before any
/// question is looked at. A question can only join parts, which leaves their results as they were.
class Split {
 public:
  /// Whether some slots can take few enough courses together for those to be drawn.
  using HasFewCourses = std::function<bool(std::span<const int32_t> slots)>;

  /// This finds only what is `shared`, and the rest waits for `find_parts`.
  Split(const Dependence& dependence, HasFewCourses has_few_courses);
  void find_parts();

  /// Whether a node reads several parts and affects none. It is worked out from what they drew.
  bool is_worked_out(int32_t node) const { return is_worked_out_[node]; }
  int32_t part_of(int32_t node) const { return parts_.first_of(node); }
  /// The numbers of the `shared` that a part is drawn within.
  const std::set<int32_t>& shared_by(int32_t part) const { return shared_by_[part]; }
  /// Whether the part is several that share something, which takes too many courses.
  bool shares_too_much(int32_t part) const;

  /// Sets of slots that are independent of each other, and through which alone some parts are tied.
  /// Each ascends.
  std::vector<std::vector<int32_t>> shared;

 private:
  using Node = Dependence::Node;
  using Input = Dependence::Input;

  const Node& operator[](int32_t node) const { return dependence_->nodes[node]; }
  bool is_own_play(int32_t node) const;
  DisjointSets group_by_entity() const;
  std::vector<bool> find_common_causes() const;
  void find_shared();
  void share(const std::vector<int32_t>& members, const std::vector<bool>& is_common);
  bool should_work_out(const std::vector<int32_t>& circle) const;
  void tie_to_inputs(int32_t node);

  const Dependence* dependence_;
  HasFewCourses has_few_courses_;
  DisjointSets parts_;
  std::vector<bool> is_worked_out_;
  /// For a node that is one of the `shared`, the number of its set.
  std::vector<int32_t> shared_in_;
  std::vector<std::set<int32_t>> shared_by_;
  std::vector<int32_t> sharing_too_much_;
};

}  // namespace muster::outcomes
