#pragma once

#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "runtime/ir/builder.h"
#include "runtime/ir/layout.h"
#include "runtime/solver/effort.h"

namespace muster::solver {

/// Unrolls the loops over entities, so that nearly every access names one slot and can be traced.
/// Each turn of such a loop stays a block of its own, as `Builder::turn_of_loop` describes.
class Grounder {
 public:
  /// About a second's work, and a few hundred megabytes.
  static constexpr int64_t kMostInstructions = 1'200'000;

  /// By a loop's kind, its column of owners and its last owner.
  using Memberships = std::map<std::tuple<int32_t, int32_t, int32_t>, ir::Membership>;

  /// The instructions are for all calls together.
  explicit Grounder(const ir::Program& program, int64_t most_instructions = kMostInstructions)
      : program_(&program), instructions_left_(most_instructions) {}

  /// For each kind, the entities that its loops visit. A kind with no entry has them all.
  std::vector<std::vector<bool>> visited;

  /// `only`, if it is given, limits the loop that `only_in` opens to one entity.
  ir::Function ground(const ir::Function& function, std::span<const int32_t> arguments = {},
                      int32_t only_in = ir::kNoId, int32_t only = 0);

 private:
  const ir::Program* program_;
  int32_t loops_ = 0;
  int64_t instructions_left_;
  Memberships memberships_;
};

/// The values that an index can have, which are often far fewer than its range allows.
class IndexValues {
 public:
  IndexValues(const ir::Program& program, const ir::Function& function)
      : program_(&program), function_(&function) {}

  /// In ascending order. Throws `TooManyStates`.
  const std::vector<int32_t>& of(ir::Value value);

 private:
  std::vector<int32_t> find(ir::Value value);
  std::vector<int32_t> combinations(const ir::Instruction& instruction);

  const ir::Program* program_;
  const ir::Function* function_;
  std::map<ir::Value, std::vector<int32_t>> known_;
  size_t values_held_ = 0;
};

}  // namespace muster::solver
