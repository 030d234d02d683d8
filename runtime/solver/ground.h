#pragma once

#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "runtime/ir/builder.h"
#include "runtime/ir/layout.h"
#include "runtime/solver/effort.h"
#include "runtime/solver/index_values.h"

namespace muster::solver {

/// For a deck in which types of card have been merged, the type that now stands for each.
using MergedCards = std::map<int32_t, std::vector<int32_t>>;

/// In place of a kind, for the blocks that each deal one type of card. They can come in any order.
inline constexpr int32_t kPartOfDeal = -2;

inline bool are_turns_of_one_loop(const ir::Instruction& first, const ir::Instruction& later) {
  return later.op == ir::Op::Each && later.subject == first.subject && later.detail == first.detail;
}

/// Unrolls the loops over entities, so that nearly every access names one slot and can be traced.
/// Each turn of such a loop stays a block of its own, as `Builder::turn_of_loop` describes. Small
/// scratch variables become locals, so that entities are not tied by using the same one.
class Grounder {
 public:
  /// About a second's work, and a few hundred megabytes.
  static constexpr int64_t kMostInstructions = 1'200'000;

  /// The instructions are for all calls together.
  explicit Grounder(const ir::Program& program, int64_t most_instructions = kMostInstructions)
      : program_(&program), instructions_left_(most_instructions) {}

  /// For each kind, the entities that its loops visit. A kind with no entry has them all.
  std::vector<std::vector<bool>> visited;
  /// Whether loops through a deck's types are left for `unroll_cards`.
  bool leaves_cards = false;

  /// `only`, if it is given, limits the loop that `only_in` opens to one entity.
  ir::Function ground(const ir::Function& function, std::span<const int32_t> arguments = {},
                      int32_t only_in = ir::kNoId, int32_t only = 0);
  /// Each function of `Program::sequence`.
  std::vector<ir::Function> ground_sequence();
  /// For a function that is grounded in all else. It leaves out the types that are no more.
  ir::Function unroll_cards(const ir::Function& function, const MergedCards& merged);

 private:
  friend class Unroller;

  /// Whether the variable is scratch that is small, and that one function only loads and stores.
  bool can_be_locals(int32_t variable);

  const ir::Program* program_;
  int32_t loops_ = 0;
  int64_t instructions_left_;
  /// By a loop's kind, its column of owners and its last owner.
  std::map<std::tuple<int32_t, int32_t, int32_t>, ir::Membership> memberships_;
  std::vector<bool> can_be_locals_;
};

}  // namespace muster::solver
