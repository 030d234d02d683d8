// Arrangements of a program's data that every engine needs.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/ir/program.h"

namespace muster::ir {

/// All variables laid end to end.
struct SlotLayout {
  explicit SlotLayout(const Program& program);

  std::vector<int32_t> first_slot;
  std::vector<int32_t> initial;
};

/// The entities that an `Each` visits: for owner o, `members[starts[o]]` up to
/// `members[starts[o + 1]]`. A loop with no owner has the one owner 0.
struct Membership {
  Membership(const Program& program, const Function& function, const Instruction& each);

  std::vector<int32_t> starts;
  std::vector<int32_t> members;
};

}  // namespace muster::ir
