// Which faces of a die, or types of card, some code can tell apart.
#pragma once

#include <span>
#include <vector>

#include "runtime/ir/program.h"

namespace muster::solver {

/// Sorts some things into classes. They start as one.
class Partition {
 public:
  explicit Partition(size_t things) : firsts_(things) {}

  /// Takes a value for each thing.
  void split_by(std::span<const int32_t> values);
  void single_out(int32_t thing);
  /// For each thing, the first of its class.
  const std::vector<int32_t>& firsts() const { return firsts_; }

 private:
  std::vector<int32_t> firsts_;
};

/// The values of a function that follow from one face or card and nothing else. Each has a table of
/// what it is for every face or type.
class Tables {
 public:
  Tables(const ir::Program& program, const ir::Function& function)
      : program_(&program), function_(&function), entries_(function.code.size()) {}

  /// Makes a value a source.
  void start(int32_t at, std::vector<int32_t> table) { entries_[at] = {at, std::move(table)}; }
  /// Says whether the instruction is pure or a check, and follows from one source. If a check can
  /// fail, that tells things apart.
  bool follow(int32_t at, Partition& partition);

  /// It is empty if the value has none.
  const std::vector<int32_t>& of(ir::Value value) const { return entries_[value.index].table; }
  int32_t source_of(ir::Value value) const { return entries_[value.index].source; }

 private:
  struct Entry {
    int32_t source = ir::kNoId;
    std::vector<int32_t> table;
  };

  const ir::Program* program_;
  const ir::Function* function_;
  std::vector<Entry> entries_;
};

/// What a pure instruction gives for these operands.
int32_t value_for(const ir::Program& program, const ir::Instruction& instruction,
                  std::span<const ir::Range> operands);

}  // namespace muster::solver
