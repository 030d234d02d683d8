#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "runtime/ir/layout.h"
#include "runtime/ir/program.h"

namespace muster::lockstep {
struct GroupCode;
}  // namespace muster::lockstep

namespace muster {

/// A program laid out for the interpreter: values become registers, blocks become jumps, and common
/// runs of instructions become one. It is never changed once made, so games on any number of
/// threads can share it.
class Bytecode {
 public:
  /// Register 0 always holds 0, so that any condition is a comparison of two registers.
  static constexpr int32_t kZeroRegister = 0;
  static constexpr int32_t kTurnRegister = 1;

  /// Unless it says otherwise, each is the IR's operation on the registers `a`, `b` and `c`.
  enum class Action : uint8_t {
    Copy,
    Parameter,
    Add,
    Subtract,
    /// The operation `base`, for those that are seldom on a busy path.
    Evaluate,
    Equal,
    Less,
    Not,
    Select,
    /// `data[base + a]`, and `data[base + a * c + b]` with the number `c`.
    Lookup,
    LookupInRow,
    Band,
    Face,
    /// The slot `base + a`.
    Load,
    Store,
    /// With the number of throws in `b`, and the words for each in `c`.
    Roll,
    Draw,
    Choose,
    Check,
    /// `base` is the place in `data` of the registers of its operands, and `c` is how many.
    Say,
    Return,

    /// These jump to `c`, on a comparison of `a`, or of the slot `base + a`, with `b`.
    JumpIfEqual,
    JumpIfDifferent,
    JumpIfLess,
    JumpIfAtLeast,
    JumpIfSlotEqual,
    JumpIfSlotDifferent,

    /// Sets the registers `b` and `b + 1` to where the members of the owner `a` start and stop in
    /// `data`, and jumps to the loop's last code, at `c`.
    StartEach,
    /// Takes the next member, if there is one, and jumps back to `c`.
    NextMember,
    /// The same for the next member whose slot from `base` equals `a`.
    NextMatch,
    /// Sets the counter to -1, and jumps to `c`.
    StartRepeat,
    /// Counts on, and jumps back to `c` if that is less than `a`.
    NextTime,
  };

  struct Code {
    Action action = Action::Return;
    int32_t result = 0;
    int32_t a = 0;
    int32_t b = 0;
    int32_t c = 0;
    int32_t base = 0;
    const ir::Instruction* source = nullptr;
  };

  struct Entry {
    int32_t start = 0;
    /// The registers of the function's results.
    std::vector<int32_t> results;
  };

  /// The program has been verified, and outlives the bytecode.
  explicit Bytecode(const ir::Program& program);

  const ir::Program& program() const { return *program_; }
  const ir::SlotLayout& layout() const { return layout_; }
  const std::vector<Code>& code() const { return code_; }
  const std::vector<int32_t>& data() const { return data_; }
  /// The registers at the start of a game, with the constants in place.
  const std::vector<int32_t>& registers() const { return registers_; }
  const Entry& entry(const ir::Function& function) const { return entries_.at(&function); }
  /// Where each function of `Program::sequence` starts.
  const std::vector<int32_t>& sequence() const { return sequence_; }
  /// A program that has been prepared for batches, laid out for groups of games. That is done when
  /// it is first asked for.
  const lockstep::GroupCode& for_groups() const;

 private:
  friend class Translator;
  struct ForGroups;

  const ir::Program* program_;
  ir::SlotLayout layout_;
  std::vector<Code> code_;
  std::vector<int32_t> data_;
  std::vector<int32_t> registers_;
  std::map<const ir::Function*, Entry> entries_;
  std::vector<int32_t> sequence_;
  std::shared_ptr<ForGroups> for_groups_;
};

}  // namespace muster
