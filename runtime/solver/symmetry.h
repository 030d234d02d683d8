// Finds entities that can be swapped without changing any odds.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runtime/ir/program.h"

namespace muster::solver {

/// If a kind's entities never touch anything but themselves, each one's first equal, and otherwise
/// nothing. The equals of an entity need not even be unrolled.
std::optional<std::vector<int32_t>> first_equals(const ir::Program& program, int32_t kind);

/// Entities of one kind that do affect each other, but only by how many are in each condition.
struct Symmetry {
  int32_t kind = ir::kNoId;
  /// For each entity, a number that it shares with those that it can be swapped with.
  std::vector<int32_t> classes;
};

/// For grounded functions. Swapping is safe only if the order of every loop over the kind is
/// provably of no account, and it is tried on the kind with the most to gain.
Symmetry find_symmetry(const ir::Program& program, std::span<const ir::Function* const> functions);

/// Some grounded code, in a form that is the same for any entity of the kind that it could be
/// about.
std::vector<int32_t> signature_of(const ir::Program& program, const ir::Function& function,
                                  int32_t from, int32_t to, int32_t kind, int32_t entity);

}  // namespace muster::solver
