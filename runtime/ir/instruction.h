// Instructions and functions. The operations are in operations.def.
//
// A function is a flat list of instructions over 32-bit integers. Each instruction yields at most
// one value, named by its index, which is visible to the end of the enclosing block. Every value
// has a range that holds wherever the instruction runs, and the verifier proves from those ranges
// that each index is in bounds. Only `Check` can fail.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/ir/operation.h"
#include "runtime/ir/range.h"

namespace muster::ir {

inline constexpr int32_t kProven = 1;
inline constexpr int32_t kWithoutReplacement = 1;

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

}  // namespace muster::ir
