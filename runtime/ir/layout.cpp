#include "runtime/ir/layout.h"

#include <numeric>

namespace muster::ir {

SlotLayout::SlotLayout(const Program& program) {
  for (const Variable& variable : program.variables) {
    first_slot.push_back(static_cast<int32_t>(initial.size()));
    initial.insert(initial.end(), variable.initial.begin(), variable.initial.end());
  }
}

Membership::Membership(const Program& program, const Function& function, const Instruction& each) {
  const bool owned = !each.operands.empty();
  const Range owners{0, owned ? function[each.operands[0]].range.high : 0};
  const auto owner_of = [&](int32_t entity) {
    return owned ? program.columns[each.detail].values[entity] : 0;
  };
  const int32_t count = program.kinds[each.subject].size();

  starts.assign(owners.width() + 1, 0);
  for (int32_t entity = 0; entity < count; ++entity) {
    if (owners.contains(owner_of(entity))) ++starts[owner_of(entity) + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  members.resize(starts.back());
  std::vector<int32_t> next = starts;
  for (int32_t entity = 0; entity < count; ++entity) {
    if (owners.contains(owner_of(entity))) members[next[owner_of(entity)]++] = entity;
  }
}

}  // namespace muster::ir
