// What can be asked about an operation of the IR. The answers come from operations.def.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace muster::ir {

enum class Op : uint8_t {
#define OPERATION(op, ...) op,
#include "runtime/ir/operations.def"
#undef OPERATION
};

/// One row of the table.
struct Operation {
  /// A number in its own right, or the place of an item in one of the program's lists.
  enum class Subject : uint8_t {
    None,
    Number,
    Column,
    Bands,
    Dice,
    Variable,
    Choice,
    Fault,
    Message,
    Kind
  };
  enum class Effect : uint8_t {
    /// Its value follows from the operands and the turn alone.
    Pure,
    /// It changes nothing, but depends on where it stands.
    Reads,
    SetsLocal,
    /// It takes words from a stream.
    Draws,
    /// It changes, stops or tells of the game.
    Acts,
    /// These two are the ends of a block.
    Opens,
    Closes,
  };
  enum class Yield : uint8_t { NoValue, Value };

  Op op;
  std::string_view name;
  std::string_view operands;
  Subject subject;
  Effect effect;
  Yield yield;
};

inline constexpr std::array kOperations{
#define OPERATION(op, name, operands, subject, effect, yield) \
  Operation{Op::op,                                           \
            name,                                             \
            operands,                                         \
            Operation::Subject::subject,                      \
            Operation::Effect::effect,                        \
            Operation::Yield::yield},
#include "runtime/ir/operations.def"
#undef OPERATION
};

constexpr const Operation& operation(Op op) { return kOperations[static_cast<size_t>(op)]; }
constexpr std::string_view name_of(Op op) { return operation(op).name; }
constexpr bool is_pure(Op op) { return operation(op).effect == Operation::Effect::Pure; }
constexpr bool is_chance(Op op) { return operation(op).effect == Operation::Effect::Draws; }
constexpr bool sets_local(Op op) { return operation(op).effect == Operation::Effect::SetsLocal; }
constexpr bool opens_block(Op op) { return operation(op).effect == Operation::Effect::Opens; }
constexpr bool yields_value(Op op) { return operation(op).yield == Operation::Yield::Value; }

/// Whether the instruction matters even if nothing uses its value.
constexpr bool has_effect(Op op) {
  return sets_local(op) || is_chance(op) || operation(op).effect == Operation::Effect::Acts;
}

}  // namespace muster::ir
