// Decision diagrams, which give a value in a loop as a function of what the loop reads.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <exception>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "runtime/ir/range.h"

namespace muster::planes {

/// The loop cannot be done on planes, or it would take too long to find out how.
struct Unsliceable : std::exception {};

/// Something that a loop reads.
struct Source {
  /// A diagram asks in this order, which lets fields share what follows from a roll.
  enum class Sort : uint8_t {
    /// The entity's own slot of the variable `subject`, as it was before the loop.
    Field,
    /// The instruction `subject`, whose value is the same for every entity.
    Shared,
    /// One slot of the variable `subject`, which the loop does not change.
    Slot,
    /// The entity's throw at the instruction `subject`.
    Throw,
  };

  Sort sort;
  int32_t subject;
  int32_t slot = 0;
  ir::Range range;
};

/// Equal functions have equal ids, as long as neither has a source itself for a leaf.
class Diagrams {
 public:
  using Id = int32_t;
  using Operands = std::array<Id, 3>;
  static constexpr Id kNo = 0;
  static constexpr Id kYes = 1;
  static constexpr int32_t kNoSource = -1;

  /// For the source's values from this one up to the next edge's.
  struct Edge {
    int32_t from;
    Id to;

    auto operator<=>(const Edge&) const = default;
  };

  /// A leaf has no edges, and is a number or the value of its source.
  struct Node {
    int32_t source = kNoSource;
    int32_t number = 0;
    std::vector<Edge> edges;

    auto operator<=>(const Node&) const = default;
  };

  /// Work is paid for from the budget, and throws `Unsliceable` once that is spent.
  explicit Diagrams(int64_t& budget);

  const Node& operator[](Id id) const { return *nodes_[id]; }
  const Source& source_of(Id id) const { return sources_[nodes_[id]->source]; }
  std::optional<int32_t> known(Id id) const;
  std::set<Id> leaves(Id id) const;
  void spend(int64_t steps);

  Id number(int32_t value) { return intern({.number = value}); }
  Id value_of(const Source& source);

  /// Takes each value of every source in turn, so it throws for one that has very many.
  Id compute(Operands operands, const std::function<int32_t(std::array<int32_t, 3>)>& function);
  /// For a function that changes only at the steps, which a source of any size can take.
  Id compute_in_steps(Id operand, const std::vector<int32_t>& steps,
                      const std::function<int32_t(int32_t)>& function);
  Id choose(Id condition, Id yes, Id no);
  Id both(Id a, Id b) { return choose(a, b, kNo); }
  Id either(Id a, Id b) { return choose(a, kYes, b); }
  Id negate(Id condition) { return choose(condition, kNo, kYes); }
  bool implies(Id a, Id b) { return both(a, negate(b)) == kNo; }
  /// A diagram that is the same wherever the fact holds, and that asks less.
  Id given(Id id, Id fact);
  /// Whether the diagram ends at a leaf that passes the test.
  Id where(Id id, const std::function<bool(Id leaf)>& test);
  /// With numbers in place of one leaf that is a source.
  Id spelt_out(Id id, Id leaf);

 private:
  using AtLeaves = std::function<Id(Operands)>;

  Id intern(Node node);
  Id branch(int32_t source, std::vector<int32_t> steps, const std::function<Id(int32_t)>& child);
  Id merge(Operands operands, const AtLeaves& at_leaves);
  Id merge(Operands operands, const AtLeaves& at_leaves, std::map<Operands, Id>& done);
  /// What is left of the diagram once the source, which it asks of first or never, has the value.
  Id after(Id id, int32_t source, int32_t value) const;
  Id given(Id id, Id fact, std::map<Operands, Id>& done);
  bool asks_before(int32_t source, int32_t other) const;

  int64_t* budget_;
  std::vector<Source> sources_;
  std::map<std::array<int32_t, 3>, Id> source_leaves_;
  std::map<Node, Id> ids_;
  std::vector<const Node*> nodes_;
  std::map<Id, Id> spellings_;
};

}  // namespace muster::planes
