// Expressions and statements as they were written. Each kind's comment lists its operands.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/source/sources.h"

namespace muster::syntax {

struct Name {
  std::string text;
  Span span;

  explicit operator bool() const { return !text.empty(); }
};

struct Expr {
  enum class Kind : uint8_t {
    /// An optional part that was left out.
    Absent,
    /// These are spelt by `name`. A `Cell` comes from a table or the command line, and is read by
    /// the type that is wanted of it.
    Number,
    Dice,
    Time,
    Truth,
    None,
    Cell,
    Name,
    /// `this` and a kind's name.
    This,
    /// (parts...), each of which is `Prose` or a value to put in.
    Text,
    Prose,
    /// (amount) of the unit, card or dice `name`.
    Quantity,
    /// (owner) with the field `name`.
    Member,
    /// (arguments...) to `name`.
    Call,

    /// (a).
    Negate,
    /// (a, b, rounding) with the operator `name`.
    Arithmetic,
    /// (a, b) with the operator `name`, which is "is", "<", "<=", ">" or ">=".
    Compare,
    /// (value, low, high).
    Between,
    /// (pile, cards).
    Holds,
    And,
    Or,
    Not,
    /// (condition, a, b).
    Conditional,
    /// (value, fallback).
    Otherwise,

    /// (kind, owner).
    Of,
    /// (low, high).
    Numbers,
    /// (values...).
    OneOf,
    /// (list, condition, ranking), which calls each member `name`.
    Selection,
    /// (value), with `name` "highest" or "lowest".
    Ranking,
    /// (list).
    Any,
    /// (value, list), with `name` "lowest", "highest" or "total".
    Aggregate,
    /// (list), with `name` "random" or "first".
    Pick,

    /// (dice, modifier, keys...) on the table `name`.
    RollOn,
    /// (dice, low, high).
    Except,
    /// (pile).
    Draw,
    /// (side, count, options) of the choice `name`, with `flags`.
    Choice,
    /// (side, bindings...) for an entity of the kind `name`.
    New,
    /// (value) for the field `name`.
    Binding,

    /// The terms of a trigger, which `And` and `Or` join.
    /// (distance, condition, words...).
    Happening,
    /// (turn).
    OnTurn,
    /// (time).
    AtTime,
    /// (condition).
    When,
    /// (delay, trigger).
    Delayed,
  };

  struct Flags {
    bool secretly = false;
    bool may_decline = false;
  };

  Kind kind = Kind::Absent;
  Span span;
  Name name;
  std::vector<Expr> operands;
  Flags flags;

  explicit operator bool() const { return kind != Kind::Absent; }
  const Expr& operator[](size_t operand) const { return operands[operand]; }
};

struct Statement {
  enum class Kind : uint8_t {
    /// (value), called `name`.
    Let,
    /// (target, value) with the operator `name`.
    Assign,
    /// Its body is `Arm`s with (condition), which the last may lack.
    Branch,
    /// (value). Its body is `Arm`s, whose `name` lists their results.
    Match,
    Arm,
    /// (selection).
    Loop,
    /// (count, condition to stop at).
    Repeat,
    /// (audience, text).
    Tell,
    /// (side), which is the side in hand if it is absent.
    InSecret,
    /// (secrets...).
    Reveal,
    /// (count, from, into).
    DrawCards,
    /// (amount, card, from, into). All are moved if there is no amount, and discarded if there is
    /// nowhere to move them.
    MoveCards,
    /// (bindings...) of the event `name`.
    Report,
    /// (delay, side, capacity), in the phase `name`.
    Later,
    /// (condition, text).
    Require,
    EndGame,
    Nothing,
    /// (side).
    MovesFirst,
    /// (a call, a name or a `New`).
    Perform,
  };

  Kind kind = Kind::Nothing;
  Span span;
  Name name;
  std::vector<Expr> operands;
  std::vector<Statement> body;

  const Expr& operator[](size_t operand) const { return operands[operand]; }
};

using Block = std::vector<Statement>;

struct Type {
  enum class Kind : uint8_t { Absent, YesNo, OneOf, Numbers, Named, Cards };

  Kind kind = Kind::Absent;
  Span span;
  bool optional = false;
  /// The type's name, or the deck's.
  Name name;
  Expr low;
  Expr high;
  /// Those of `one of`, and those that follow `or`.
  std::vector<Name> words;

  explicit operator bool() const { return kind != Kind::Absent; }
};

/// Rows of cells, of which the first is the header.
using Grid = std::vector<std::vector<Name>>;

}  // namespace muster::syntax
