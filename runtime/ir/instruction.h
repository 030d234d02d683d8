// The operations of Muster's IR. This header is their specification.
//
// A function is a flat list of instructions over 32-bit integers. Each instruction yields at most
// one value, named by its index, which is visible to the end of the enclosing block. Every value
// has a range that holds wherever the instruction runs, and the verifier proves from those ranges
// that each index is in bounds. Only `Check` can fail.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/ir/range.h"

namespace muster::ir {

enum class Op : uint8_t {
  /// Holds a place while a function is built.
  Nothing,
  /// The number `subject`.
  Constant,
  /// The function's argument number `subject`.
  Parameter,
  /// The number of the current turn, which is 0 during set-up.
  Turn,

  /// (a, b). The ranges keep a sum or a difference within 32 bits.
  Add,
  Subtract,
  /// (a, b). The product saturates, so that a later `Check` sees an overflow.
  Multiply,
  /// (a, b), rounded towards minus infinity. The divisor is positive.
  Divide,
  Minimum,
  Maximum,
  /// (a, b), giving 1 or 0. `kNone` is less than any other value.
  Equal,
  Less,
  /// (a, b), or (a), each 1 or 0.
  And,
  Or,
  Not,
  /// (condition, a, b): a if the condition is 1, and otherwise b.
  Select,
  /// (index): an entry of the constant column `subject`.
  Lookup,
  /// (row, x): the result of the band that holds x, in one row of the bands `subject`.
  Band,
  /// (throw): the sum of the dice in a throw of the dice `subject`.
  Total,
  /// (throw): the face of die number `detail` in a throw of the dice `subject`.
  Face,

  /// (index): a slot of the variable `subject`.
  Load,
  /// (index, value): sets a slot of the variable `subject`.
  Store,
  /// Declares a local that starts as the number `subject`. Its range holds all that it is given.
  Local,
  /// (local): the local's value now.
  Get,
  /// (local, value).
  Set,
  /// (local, value): combines the value into the local by the `Op` in `detail`, which is `Add`,
  /// `Minimum` or `Maximum`. This marks an aggregate whose result is independent of order.
  Fold,

  /// A throw of the dice `subject`, numbered as in `Dice`, from `stream`.
  Roll,
  /// (first): one of 0 to `detail` - 1, weighted by that many slots of the variable `subject`, or
  /// `kNone` if all are 0. It takes nothing from `stream` unless the weights add up to 2 or more.
  /// A deck's weights are its counts. A random pick weighs each candidate 1.
  Draw,
  /// (side, policy's answer): the side's answer to the choice `subject`. An attended game waits
  /// here, and any other takes the policy's answer.
  Choose,

  /// (value): the value, if it lies in this instruction's range. Otherwise the game stops with the
  /// fault `subject`. An engine may leave the test out if `detail` is `kProven`.
  Check,
  /// (audience, values...): gives the message `subject` to whoever watches the game. Its `stream`
  /// tells a policy's account of itself from the rules' own.
  Say,
  /// (values...): what the function returns. It stands last, and only a query has several.
  Result,

  /// (condition): runs the block if the condition is 1.
  If,
  /// () or (owner): runs the block for each entity of the kind `subject` in order, and yields it.
  /// With an owner, it visits only those whose entry in the column `detail` is the owner.
  Each,
  /// (count): runs the block for each of 0 to count - 1, and yields that.
  Repeat,
  /// Closes the innermost block.
  End,
};

inline constexpr int32_t kProven = 1;

/// A game's independent sources of chance. Changing a policy or an event's odds leaves the words
/// of the other streams as they were.
enum class Stream : uint8_t { Rules, Events, Policies };
inline constexpr int kStreamCount = 3;

/// The audience of a `Say` is a side's number or one of these.
inline constexpr int32_t kEveryone = -1;
inline constexpr int32_t kUmpireOnly = -2;

/// A stretch of a source file, in bytes. The compiler keeps the files.
struct Span {
  int32_t file = -1;
  uint32_t begin = 0;
  uint32_t end = 0;

  auto operator<=>(const Span&) const = default;
};

/// Names an instruction, and so the value that it yields.
struct Value {
  int32_t index = -1;

  explicit operator bool() const { return index >= 0; }
  auto operator<=>(const Value&) const = default;
};

struct Instruction {
  Op op = Op::Nothing;
  std::vector<Value> operands;
  int32_t subject = 0;
  int32_t detail = 0;
  Stream stream = Stream::Rules;
  Range range;
  Span span;
  /// For an instruction that opens a block, the index of its `End`.
  int32_t end = 0;
};

struct Function {
  std::string name;
  std::vector<Instruction> code;

  const Instruction& operator[](Value value) const { return code[value.index]; }
  int32_t size() const { return static_cast<int32_t>(code.size()); }
};

constexpr bool opens_block(Op op) { return op == Op::If || op == Op::Each || op == Op::Repeat; }

constexpr bool is_chance(Op op) { return op == Op::Roll || op == Op::Draw; }

/// Whether the value follows from the operands and the turn alone.
constexpr bool is_pure(Op op) { return op <= Op::Face; }

/// Whether the instruction matters even if nothing uses its value.
constexpr bool has_effect(Op op) { return op == Op::Store || (op >= Op::Set && op <= Op::Result); }

constexpr bool yields_value(Op op) {
  return op != Op::Nothing && op != Op::Store && op != Op::Set && op != Op::Fold && op != Op::Say &&
         op != Op::Result && op != Op::If && op != Op::End;
}

std::string_view name_of(Op op);

}  // namespace muster::ir
