// A loop over entities as logic on their planes, which does a whole word of them at once.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "runtime/ir/program.h"
#include "runtime/planes/diagrams.h"
#include "runtime/planes/loop_body.h"

namespace muster::planes {

/// Gives a set of entities. It follows the gates that it takes.
struct Gate {
  using Id = int32_t;
  static constexpr Id kNobody = 0;
  static constexpr Id kEverybody = 1;

  enum class Sort : uint8_t {
    Constant,
    /// The loop's group `number`.
    Group,
    /// Plane `number` of the source, which is a field.
    Plane,
    /// Those for whom the source is at least `number`, or is just that.
    AtLeast,
    Exactly,
    /// `yes` for those in `condition`, and `no` for the rest.
    Choice,
  };

  bool tests_throw() const { return awaits_rolls && sort != Sort::Choice; }

  Sort sort = Sort::Constant;
  Source source{};
  int32_t number = 0;
  Id condition = kNobody;
  Id yes = kNobody;
  Id no = kNobody;
  /// Whether it follows from a throw, and so is not whole until every entity has rolled.
  bool awaits_rolls = false;
};

/// What a loop does for a set of entities.
struct Effect {
  enum class Sort : uint8_t {
    /// They make some roll.
    Walk,
    /// They make the roll at the instruction `subject`.
    Roll,
    /// They fail a check.
    Fail,
    /// Their bits change, in plane `detail` of the variable `subject`.
    Flip,
    /// Their slots of the variable `subject` take the value of the instruction `detail`.
    Fill,
    /// The same, where their slots were all none and the value is not.
    FillBlank,
    /// If there are any, the instruction `subject` is run. Its operands are the same for all.
    Once,
    /// The first of them goes into the local `subject`, if that is none.
    First,
    /// Each gives the number `detail` to the `Fold` at `subject`.
    Fold,
  };

  Sort sort;
  int32_t subject = 0;
  int32_t detail = 0;

  auto operator<=>(const Effect&) const = default;
};

struct SlicedLoop {
  struct Output {
    Effect effect;
    Gate::Id entities;
  };

  EntityBlock block;
  /// The instructions of the body that are the same for every entity, to be run before it.
  std::vector<int32_t> shared;
  /// The variables of which it reads or writes each entity's own slot.
  std::set<int32_t> fields;
  /// The entities for which it can do anything.
  ir::Range reach;
  std::vector<std::vector<int32_t>> groups;
  std::vector<Gate> gates;
  /// In the order of their effects.
  std::vector<Output> outputs;

  bool rolls() const {
    return !outputs.empty() && outputs.front().effect.sort == Effect::Sort::Walk;
  }
};

/// Nothing unless each turn of the loop stands alone, apart from the order of its rolls and what it
/// folds. Each variable's slots are 0 outside its entry in `used`. The work is taken off the
/// budget.
std::optional<SlicedLoop> slice_loop(const ir::Program& program, std::span<const ir::Range> used,
                                     const ir::Function& function, const EntityBlock& block,
                                     int64_t& budget);

}  // namespace muster::planes
