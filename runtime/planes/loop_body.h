#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/ir/program.h"

namespace muster::planes {

/// A loop over entities, or an `If` that works on one that each game has picked for itself. That is
/// done as a loop over them all, for which only the one qualifies.
struct EntityBlock {
  static std::optional<EntityBlock> at(const ir::Program& program, const ir::Function& function,
                                       int32_t opener);

  bool is_for_one() const { return entity.index != opener; }

  int32_t opener;
  int32_t kind;
  ir::Value entity;
};

/// What part each instruction plays in the body of a loop over entities.
class LoopBody {
 public:
  enum class Part : uint8_t {
    /// It can differ from one entity to the next.
    Own,
    /// It gives every entity the same value.
    Shared,
    /// It is a `Set` or a `Store` that does the same for any entity that reaches it.
    Once,
    /// It is the `If` that keeps the first entity to reach it, or the test for that.
    First,
    TestOfFirst,
  };

  /// Throws `Unsliceable` if one turn of the loop could see what another did, or overwrite it.
  LoopBody(const ir::Function& function, const EntityBlock& block);

  /// Whatever comes before the loop is shared.
  Part part(ir::Value value) const {
    return value.index < opener_ ? Part::Shared : parts_[value.index - opener_];
  }

 private:
  void mark_firsts();
  Part part_of(int32_t at) const;
  /// Whether the two read or write the same variable, or the same local from outside the loop.
  bool meet(const ir::Instruction& a, const ir::Instruction& b) const;
  bool can_share(int32_t write, int32_t other) const;

  const ir::Function* function_;
  int32_t opener_;
  ir::Value entity_;
  int32_t end_;
  std::vector<Part> parts_;
  std::vector<int32_t> writes_;
};

}  // namespace muster::planes
