#pragma once

#include <functional>
#include <set>
#include <vector>

#include "runtime/ir/layout.h"
#include "runtime/solver/ground.h"

namespace muster::solver {

/// One instruction of a grounded program.
struct Site {
  /// The function's place in `Program::sequence`.
  int32_t place;
  int32_t index;

  auto operator<=>(const Site&) const = default;
};

/// The part of a game on which a question depends.
struct Slice {
  /// These are in ascending order.
  std::vector<int32_t> slots;
  std::vector<Site> sites;
};

class Slicer {
 public:
  /// Throws `TooManyStates`.
  Slicer(const ir::Program& program, std::vector<ir::Function> grounded);

  /// All that can affect the slots, the sites, or when the game ends. It takes in a slot that
  /// `is_given` picks, but not what stores to it.
  Slice slice(Effort& effort, std::vector<int32_t> slots, std::vector<Site> sites = {},
              const std::function<bool(int32_t)>& is_given = {});
  /// The slots that a grounded measure reads.
  std::vector<int32_t> slots_read_by(const ir::Function& function) const;
  /// The functions of the sequence, with only the slice's instructions.
  std::vector<ir::Function> extract(const Slice& slice) const;
  bool has_cards(const Slice& slice) const;
  const ir::Variable& variable_at(int32_t slot) const;
  /// The first place where the slice lets one entity affect another.
  ir::Span find_tie(const Slice& slice) const;

  std::vector<Site> checks() const;
  const ir::Instruction& operator[](Site site) const {
    return functions_[site.place].code[site.index];
  }
  /// The slots that a load, a store, a draw or a choice can touch.
  std::vector<int32_t> slots_of(Site site);
  /// In ascending order.
  const std::vector<Site>& stores_of(int32_t slot) const { return stores_[slot]; }
  const std::vector<ir::Function>& functions() const { return functions_; }
  const ir::SlotLayout& layout() const { return layout_; }

 private:
  const ir::Program* program_;
  ir::SlotLayout layout_;
  std::vector<ir::Function> functions_;
  std::vector<IndexValues> index_values_;
  /// For each instruction, what it needs besides its operands: its block, and a local's writes.
  std::vector<std::vector<std::vector<int32_t>>> needs_;
  std::vector<std::vector<Site>> stores_;
  /// The number of the last slice that took in each instruction and each slot.
  std::vector<std::vector<int32_t>> site_marks_;
  std::vector<int32_t> slot_marks_;
  int32_t slices_ = 0;
};

/// The slots that a load, a store or a draw can touch.
std::vector<int32_t> slots_touched(const ir::SlotLayout& layout, IndexValues& index_values,
                                   const ir::Instruction& instruction);

/// The variable that a slot belongs to.
int32_t variable_of(const ir::SlotLayout& layout, int32_t slot);

}  // namespace muster::solver
