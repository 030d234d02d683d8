#pragma once

#include <optional>
#include <vector>

#include "runtime/ir/program.h"

namespace muster::solver {

/// What uses each instruction of a function, and which block it stands in.
struct Structure {
  explicit Structure(const ir::Function& of);

  const ir::Instruction& operator[](int32_t at) const { return function->code[at]; }
  const ir::Instruction& operand(int32_t at, size_t number) const {
    return (*function)[function->code[at].operands[number]];
  }
  std::optional<int32_t> constant(ir::Value value) const;
  bool is_same(ir::Value a, ir::Value b) const;

  /// The whole function is the block `ir::kNoId`.
  bool is_inside(int32_t at, int32_t block) const;
  /// The instruction of the block that is or holds the one at `at`.
  int32_t part_of(int32_t block, int32_t at) const;
  /// Whether it can run more than once each time that the block does.
  bool is_repeated_in(int32_t block, int32_t at) const;

  const ir::Function* function;
  std::vector<std::vector<int32_t>> uses;
  std::vector<int32_t> parents;
};

/// A slot or a local that is read, worked on and written back, with no other use of the values.
struct Update {
  int32_t read;
  /// Pure operations and checks, in order.
  std::vector<int32_t> chain;
  int32_t write;
};

/// Takes a `Store` or a `Set`.
std::optional<Update> update_by(const Structure& code, int32_t write);

}  // namespace muster::solver
