// A program laid out for interpreting a group of games in step, so that each instruction is decoded
// once for them all.
//
// A value that the games share is a number in a register. Any other is a *row*, with an entry for
// each game, and its register holds the number of that row. There are rows of bytes, for values
// whose range fits one, and rows of words.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <vector>

#include "runtime/ir/program.h"

namespace muster::lockstep {

/// `ir::kNone` in a row of bytes. It too is less than any other value.
inline constexpr int8_t kNoneByte = std::numeric_limits<int8_t>::min();

constexpr bool fits_a_byte(ir::Range range) {
  return range.only_none() || (range.low > kNoneByte && range.high < -kNoneByte);
}

/// A value as an entry of a row, which it has to fit.
template <class Entry>
constexpr Entry as_entry(int32_t value) {
  return value == ir::kNone ? std::numeric_limits<Entry>::min() : static_cast<Entry>(value);
}

template <class Entry>
constexpr int32_t as_value(Entry entry) {
  return entry == std::numeric_limits<Entry>::min() ? ir::kNone : entry;
}

/// Unless it says otherwise, each is the IR's operation on the registers `a`, `b` and `c`.
enum class Action : uint8_t {
  // These work on what the games share.
  Return,
  Assign,
  /// The operation of `source`, which selects or looks something up.
  Evaluate,
  /// The operation `base`, on two numbers.
  Combine,
  /// `a + base`.
  Offset,
  CheckShared,
  /// Sets `result` and `b` to where the members of the owner `a` start and stop in the tables, from
  /// the list at `base`.
  StartEach,
  /// These go to `target`.
  Jump,
  JumpIfZero,
  /// Counts on, and jumps back if that is less than `a`.
  NextTime,
  /// If the place `a` has not reached `b`, takes the word of the tables there, moves on and jumps
  /// back.
  NextMember,

  // These work on rows. Their results mean nothing in the games that are not selected.
  /// Selects, one level deeper, the games in which the comparison holds, or in which it fails if
  /// `base` is 1. It jumps to `target` if there are none.
  SelectEqual,
  SelectLess,
  /// Raises the register `result` to the next value that any game has in `a`. If there is one, it
  /// jumps back.
  NextOwner,
  /// Gives every game the shared value `a`.
  Spread,
  Copy,
  /// From a row of the other width.
  Convert,
  Add,
  Subtract,
  Multiply,
  Divide,
  Minimum,
  Maximum,
  Equal,
  Less,
  /// The row `b` where `a` is 1, and otherwise `c`.
  Blend,
  /// The tables' entry `base + a`, and `base + a * length + b`.
  Lookup,
  LookupInRow,
  Band,
  /// Reads the row `a` past the row `b`, where `a` is one of the `length` numbers from `base`.
  Gather,
  Roll,
  /// By the weights from the row `b` on, or from the row `a` past it.
  Draw,
  DrawFromOwn,
  Check,

  // These change the row `result` in the selected games, and in no others.
  Put,
  FoldSum,
  FoldMinimum,
  FoldMaximum,
  /// Writes `c` where `Gather` would read.
  Scatter,
};

struct Code {
  Action action = Action::Return;
  /// Whether it works on words. A condition is a byte even so.
  bool is_wide = false;
  /// The same for its indices, or for the weights of a `Draw`.
  bool reads_wide = false;
  /// Whether it is work that a game alone would be spared.
  bool is_overhead = false;
  /// How many of the blocks around it select some of the games.
  int32_t depth = 0;
  int32_t result = 0;
  int32_t a = 0;
  int32_t b = 0;
  int32_t c = 0;
  int32_t base = 0;
  int32_t length = 0;
  int32_t target = 0;
  const ir::Instruction* source = nullptr;
};

/// Where a variable's rows are, one for each slot.
struct Place {
  bool is_wide = false;
  int32_t first_row = 0;
};

/// It is never changed once made, so groups on any number of threads can share it.
struct GroupCode {
  /// Register 0 always holds 0.
  static constexpr int32_t kTurnRegister = 1;

  struct ConstantRow {
    Place place;
    int32_t value;
  };

  /// The program has been verified and prepared for batches, and outlives this.
  explicit GroupCode(const ir::Program& prepared);

  const ir::Program* program;
  std::vector<Code> codes;
  /// Where each of the `ir::batch_functions` starts.
  std::vector<int32_t> starts;
  /// As they are at the start of a game.
  std::vector<int32_t> registers{0, 0};
  std::vector<Place> variables;
  std::vector<ConstantRow> constants;
  std::vector<int8_t> byte_tables;
  std::vector<int32_t> word_tables;
  int32_t byte_rows = 0;
  int32_t word_rows = 0;
  int32_t deepest = 0;
  std::array<bool, ir::kStreamCount> uses_stream{};
};

}  // namespace muster::lockstep
