#pragma once

#include "runtime/jit/frame_layout.h"
#include "runtime/jit/numbers.h"

namespace muster::jit {

/// One variable's rows in the frame.
class Slots {
 public:
  /// The slot `shared` + `own`.
  struct Index {
    Lanes shared;
    std::optional<Number> own;
  };

  Slots(LaneBuilder& lanes, const ir::Variable& variable, const Place& place)
      : l_(lanes), numbers_(lanes), range_(variable.range), place_(place) {}

  Number load(const Index& index, const Lanes& mask);
  void store(const Index& index, const Number& value, const Lanes& mask);
  /// The sum stops at the end of the variable's range. Returns false, having done nothing, unless
  /// this is quicker than a load and a store.
  bool add_in_place(const Index& index, int32_t amount, const Lanes& mask);

 private:
  using Visit = llvm::function_ref<void(const Lanes& row, const Lanes& is_wanted)>;

  Lanes first_row(const Index& index);
  bool visits(const Number& own) const;
  /// Goes through the rows that the index can reach, from the `skipped`-th on.
  void visit(const Index& index, const Number& own, int32_t skipped, Visit body);

  LaneBuilder& l_;
  Numbers numbers_;
  ir::Range range_;
  const Place& place_;
};

/// What a `Store` adds to its slot, if that is a small constant and the sum stops only at the end
/// of the variable's range.
std::optional<int32_t> amount_added(const ir::Program& program, const ir::Function& function,
                                    int32_t at);

}  // namespace muster::jit
