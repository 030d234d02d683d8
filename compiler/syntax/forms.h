// The forms of expressions and statements, with their parts. `tied` lists those parts that hold
// more of either, for walking through a tree.
#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <tuple>
#include <variant>
#include <vector>

#include "compiler/syntax/tree.h"

namespace muster::syntax {

namespace form {

// ---- Expressions

// Each of these is spelt by its name.
struct Number {};
struct Dice {};
struct Time {};
struct Truth {};
struct None {};
struct Word {};
/// It comes from a table or an option, and is read by the type that is wanted of it.
struct Cell {};
/// The plain words of a `Text`.
struct Prose {};

/// Named for a kind.
struct This {};
/// Each piece is `Prose`, or a value to put in.
struct Text {
  std::vector<Expr> pieces;
  auto tied() const { return std::tie(pieces); }
};
/// Named for its unit, card or dice.
struct Quantity {
  Expr amount;
  auto tied() const { return std::tie(amount); }
};
/// Named for the field.
struct Member {
  Expr owner;
  auto tied() const { return std::tie(owner); }
};
/// Named for what it calls.
struct Call {
  std::vector<Expr> arguments;
  auto tied() const { return std::tie(arguments); }
};
struct Negate {
  Expr value;
  auto tied() const { return std::tie(value); }
};
/// Named for its sign, or "mod". A division's rounding is the word "up", "down" or "nearest".
struct Arithmetic {
  Expr left;
  Expr right;
  Expr rounding;
  auto tied() const { return std::tie(left, right, rounding); }
};
/// Named "is", "are", "<", "<=", ">" or ">=".
struct Compare {
  Expr left;
  Expr right;
  auto tied() const { return std::tie(left, right); }
};
struct Between {
  Expr value;
  Expr low;
  Expr high;
  auto tied() const { return std::tie(value, low, high); }
};
struct Holds {
  Expr pile;
  Expr cards;
  auto tied() const { return std::tie(pile, cards); }
};
struct Contains {
  Expr list;
  Expr value;
  auto tied() const { return std::tie(list, value); }
};

/// The odds of an attack.
struct Against {
  Expr attack;
  Expr defence;
  auto tied() const { return std::tie(attack, defence); }
};

/// A table's key, some columns further on.
struct Shifted {
  Expr key;
  Expr columns;
  auto tied() const { return std::tie(key, columns); }
};

struct Chance {
  Expr ways;
  Expr out_of;
  auto tied() const { return std::tie(ways, out_of); }
};

/// Named "next" or "previous".
struct Neighbour {
  Expr word;
  auto tied() const { return std::tie(word); }
};

struct And {
  Expr left;
  Expr right;
  auto tied() const { return std::tie(left, right); }
};
struct Or {
  Expr left;
  Expr right;
  auto tied() const { return std::tie(left, right); }
};
struct Not {
  Expr condition;
  auto tied() const { return std::tie(condition); }
};
struct Conditional {
  Expr condition;
  Expr if_so;
  Expr if_not;
  auto tied() const { return std::tie(condition, if_so, if_not); }
};
struct Otherwise {
  Expr value;
  Expr fallback;
  auto tied() const { return std::tie(value, fallback); }
};
struct Of {
  Expr kind;
  Expr owner;
  auto tied() const { return std::tie(kind, owner); }
};
struct Numbers {
  Expr low;
  Expr high;
  auto tied() const { return std::tie(low, high); }
};
struct OneOf {
  std::vector<Expr> options;
  auto tied() const { return std::tie(options); }
};
/// Named for what it calls each member. A policy's has no list.
struct Selection {
  Expr list;
  Expr condition;
  Expr ranking;
  Expr order;
  auto tied() const { return std::tie(list, condition, ranking, order); }
};
/// Named "highest" or "lowest".
struct Ranking {
  Expr value;
  auto tied() const { return std::tie(value); }
};
struct Any {
  Expr list;
  auto tied() const { return std::tie(list); }
};
/// Named "lowest", "highest" or "total".
struct Aggregate {
  Expr value;
  Expr list;
  auto tied() const { return std::tie(value, list); }
};
/// Named "random" or "first".
struct Pick {
  Expr list;
  auto tied() const { return std::tie(list); }
};
/// Named "random" or "first".
struct Few {
  Expr count;
  Expr list;
  /// `first 2 Unit` is spelt as the first of two dice would be. If it is that, it is this `Pick`.
  Expr of_dice;
  auto tied() const { return std::tie(count, list); }
};

/// Named "highest" or "lowest". With no count it is spelt as `Unit of Red` is, and is an `Of`.
struct Best {
  Expr count;
  Expr list;
  auto tied() const { return std::tie(count, list); }
};
/// Named "die".
struct Nth {
  Expr place;
  Expr list;
  auto tied() const { return std::tie(place, list); }
};
/// Its condition is about `it`, the face of one die.
struct Reroll {
  Expr dice;
  Expr condition;
  auto tied() const { return std::tie(dice, condition); }
};
/// With no condition the highest face explodes, and with no `times` it does so once.
struct Explode {
  enum class Into : uint8_t { Unsaid, OneDie, ExtraDice };

  Expr dice;
  Expr condition;
  Expr times;
  Into into = Into::Unsaid;
  auto tied() const { return std::tie(dice, condition, times); }
};

/// Named for the table.
struct RollOn {
  Expr dice;
  Expr modifier;
  std::vector<Expr> keys;
  auto tied() const { return std::tie(dice, modifier, keys); }
};
struct Except {
  Expr dice;
  Expr low;
  Expr high;
  auto tied() const { return std::tie(dice, low, high); }
};
struct Draw {
  Expr pile;
  auto tied() const { return std::tie(pile); }
};
/// Named for the choice.
struct Choice {
  Expr side;
  Expr count;
  Expr options;
  bool secretly = false;
  bool may_decline = false;
  auto tied() const { return std::tie(side, count, options); }
};
/// Named for a kind.
struct New {
  Expr side;
  std::vector<Binding> bindings;
  auto tied() const { return std::tie(side, bindings); }
};

// The terms of a trigger, which `And` and `Or` join.
struct Happening {
  std::vector<Name> words;
  Expr distance;
  Expr condition;
  auto tied() const { return std::tie(distance, condition); }
};
struct OnTurn {
  Expr turn;
  auto tied() const { return std::tie(turn); }
};
struct AtTime {
  Expr time;
  auto tied() const { return std::tie(time); }
};
struct When {
  Expr condition;
  auto tied() const { return std::tie(condition); }
};
struct Delayed {
  Expr delay;
  Expr cause;
  auto tied() const { return std::tie(delay, cause); }
};

// ---- Statements

/// Named for what it declares.
struct Let {
  Expr value;
  auto tied() const { return std::tie(value); }
};
/// Named for its sign.
struct Assign {
  Expr target;
  Expr value;
  auto tied() const { return std::tie(target, value); }
};
struct Branch {
  struct Arm {
    /// The last may lack it.
    Expr condition;
    Block body;
    auto tied() const { return std::tie(condition, body); }
  };
  std::vector<Arm> arms;
  auto tied() const { return std::tie(arms); }
};
struct Match {
  struct Arm {
    /// They are read like a cell.
    Name results;
    Block body;
    auto tied() const { return std::tie(body); }
  };
  Expr value;
  std::vector<Arm> arms;
  auto tied() const { return std::tie(value, arms); }
};
/// The list is a `Selection`. If that has no name for the member, the body is about the member.
struct Loop {
  Expr list;
  Expr until;
  Block body;
  /// In a loop over pairs, the named `Selection` that the list is set against.
  Expr partners;
  auto tied() const { return std::tie(list, partners, until, body); }
};
struct Repeat {
  Expr count;
  Expr until;
  Block body;
  auto tied() const { return std::tie(count, until, body); }
};
struct Tell {
  Expr audience;
  Expr text;
  auto tied() const { return std::tie(audience, text); }
};
/// With no side, it is for the side in hand.
struct InSecret {
  Expr side;
  Block body;
  auto tied() const { return std::tie(side, body); }
};
struct Reveal {
  std::vector<Expr> secrets;
  auto tied() const { return std::tie(secrets); }
};
struct DrawCards {
  Expr count;
  Expr from;
  Expr into;
  auto tied() const { return std::tie(count, from, into); }
};
/// All are moved if there is no amount, and discarded if there is nowhere to move them.
struct MoveCards {
  Expr amount;
  Expr card;
  Expr from;
  Expr into;
  auto tied() const { return std::tie(amount, card, from, into); }
};
/// Named for the event.
struct Report {
  std::vector<Binding> bindings;
  auto tied() const { return std::tie(bindings); }
};
/// Named for the phase in which it is due, if it says.
struct Later {
  Expr delay;
  Expr side;
  Expr capacity;
  Block body;
  auto tied() const { return std::tie(delay, side, capacity, body); }
};
struct Require {
  Expr condition;
  Expr message;
  auto tied() const { return std::tie(condition, message); }
};
struct EndGame {
  bool at_once = false;
};
struct Leave {};
struct Nothing {};
struct MovesFirst {
  Expr side;
  auto tied() const { return std::tie(side); }
};
/// A `Call`, a `Word` or a `New`.
struct Perform {
  Expr action;
  auto tied() const { return std::tie(action); }
};

/// For one case of `Node::visit` that takes several forms.
template <class Form, class... Forms>
concept Among = (std::same_as<Form, Forms> || ...);

}  // namespace form

struct ExprForms {
  std::variant<form::Number, form::Dice, form::Time, form::Truth, form::None, form::Word,
               form::Cell, form::Prose, form::This, form::Text, form::Quantity, form::Member,
               form::Call, form::Negate, form::Arithmetic, form::Compare, form::Between,
               form::Holds, form::Contains, form::Against, form::Shifted, form::Chance,
               form::Neighbour, form::Few, form::And, form::Or, form::Not, form::Conditional,
               form::Otherwise, form::Of, form::Numbers, form::OneOf, form::Selection,
               form::Ranking, form::Any, form::Aggregate, form::Pick, form::RollOn, form::Except,
               form::Draw, form::Choice, form::New, form::Happening, form::OnTurn, form::AtTime,
               form::When, form::Delayed, form::Best, form::Nth, form::Reroll, form::Explode>
      held;
};

struct StatementForms {
  std::variant<form::Let, form::Assign, form::Branch, form::Match, form::Loop, form::Repeat,
               form::Tell, form::InSecret, form::Reveal, form::DrawCards, form::MoveCards,
               form::Report, form::Later, form::Require, form::EndGame, form::Leave, form::Nothing,
               form::MovesFirst, form::Perform>
      held;
};

/// A name that is given no brackets has none.
inline std::span<const Expr> arguments_of(const Expr& use) {
  if (const auto* roll = use.as<form::RollOn>()) return roll->keys;
  if (const auto* call = use.as<form::Call>()) return call->arguments;
  return {};
}

inline Expr word(const Name& name) { return {form::Word{}, name.span, name}; }
inline Expr cell(const Name& text) { return {form::Cell{}, text.span, text}; }

}  // namespace muster::syntax

namespace muster {
namespace form = syntax::form;
}  // namespace muster
