#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "runtime/ir/layout.h"
#include "runtime/ir/program.h"

namespace muster {

/// A program laid out for the interpreter: values become registers and blocks become jumps. It is
/// never changed once made, so games on any number of threads can share it.
class Bytecode {
 public:
  /// An IR instruction with its references resolved. These operations differ from the IR's:
  /// `If` jumps to `c` unless (a == b) is `base`; `Each` and `Repeat` jump to `c` if there is
  /// nothing to do; `End` closes loops only, and jumps back to `c`; `Result` ends every function.
  struct Code {
    ir::Op op = ir::Op::Nothing;
    int32_t result = 0;
    int32_t a = 0;
    int32_t b = 0;
    int32_t c = 0;
    /// A variable's first slot, or where a column or a list of members starts in `data`.
    int32_t base = 0;
    const ir::Instruction* source = nullptr;
  };

  struct Entry {
    int32_t start = 0;
    /// The register of the function's value 0.
    int32_t registers = 0;
  };

  /// The program has been verified, and outlives the bytecode.
  explicit Bytecode(const ir::Program& program);

  const ir::Program& program() const { return *program_; }
  const ir::SlotLayout& layout() const { return layout_; }
  const std::vector<Code>& code() const { return code_; }
  const std::vector<int32_t>& data() const { return data_; }
  /// The registers at the start of a game, with the constants in place.
  const std::vector<int32_t>& registers() const { return registers_; }
  Entry entry(const ir::Function& function) const { return entries_.at(&function); }
  /// The entries of `Program::sequence`.
  const std::vector<Entry>& sequence() const { return sequence_; }

 private:
  void translate(const ir::Function& function);
  void resolve(const ir::Function& function, Code& code);
  int32_t add_data(const std::vector<int32_t>& values);

  const ir::Program* program_;
  ir::SlotLayout layout_;
  std::vector<Code> code_;
  std::vector<int32_t> data_;
  std::vector<int32_t> column_starts_;
  std::vector<int32_t> registers_;
  std::map<const ir::Function*, Entry> entries_;
  std::vector<Entry> sequence_;
};

}  // namespace muster
