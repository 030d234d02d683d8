// What is asked of the search for best choices, and why it may have no answer.
#pragma once

#include <cstdint>
#include <exception>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/game/fault.h"
#include "runtime/ir/program.h"
#include "runtime/solver/odds.h"

namespace muster::strategy {

/// A bit for each side.
using Sides = uint64_t;

constexpr Sides only_side(int32_t side) { return side >= 0 ? Sides{1} << side : 0; }
constexpr bool has_side(Sides sides, int32_t side) { return (sides & only_side(side)) != 0; }

/// A secret that could have any of several values at the start, as far as some side can tell.
struct Unknown {
  /// Variables and their slots. The first gives it its name, and says who knows it.
  std::vector<std::pair<int32_t, int32_t>> slots;
  /// Each has a number for each slot.
  std::vector<std::vector<int32_t>> values;
  /// Whether those are only two samples of too many.
  bool is_sample = false;
  /// Whether the figure is to be for the first value.
  bool is_as_given = false;
};

/// The side's own choice at which a game is waiting, with what the side sees there.
struct Waiting {
  std::string choice;
  int32_t turn = 0;
  /// In `Program::sequence`.
  int32_t place = 0;
  std::map<std::string, int32_t> names;
  /// By variable and slot.
  std::map<std::pair<int32_t, int32_t>, int32_t> slots;
};

/// The goal is the program's one measure, of its subject 0. It is not of each turn.
struct Problem {
  int32_t side = 0;
  bool maximises = true;
  /// Whether the other sides do their best to spoil it, and do not follow their policies.
  bool has_replies = false;
  /// Whether all that is asked is if those replies need a secret.
  bool only_tries_replies = false;
  /// If there are any, the side's other choices are left to their policies.
  std::set<std::string> only;
  /// What a goal of none counts as. With nothing, meeting one throws `NoNumber`.
  std::optional<int32_t> none_counts_as;

  /// For each variable of the ruleset's own fields, tracks and piles, who does not know each slot.
  std::map<int32_t, std::vector<Sides>> hidden_from;
  /// The kinds that play can add to, whose slots are not all of entities in the game.
  std::set<int32_t> growing_kinds;
  std::vector<Unknown> unknowns;
  std::optional<Waiting> waiting;
  /// Here `most_states` bounds all positions together, since every one is kept.
  SolverOptions options;
};

/// The best answer to a choice depends on what its side does not know.
struct Unknowable : std::exception {
  Unknowable(std::string name, int32_t chooser, ir::Span place, int32_t when,
             std::vector<std::string> unknown)
      : choice(std::move(name)),
        side(chooser),
        span(place),
        turn(when),
        secrets(std::move(unknown)) {}

  /// It is empty if a secret has too many values for each to be tried.
  std::string choice;
  int32_t side;
  ir::Span span;
  int32_t turn;
  std::vector<std::string> secrets;
};

/// Some way of choosing leads to a fault.
struct ChoiceFault : std::exception {
  struct Step {
    int32_t side;
    std::string choice;
    std::string answer;
  };

  ChoiceFault(Fault reached, std::vector<Step> way)
      : fault(std::move(reached)), steps(std::move(way)) {}

  Fault fault;
  /// The choices of one such game, in order.
  std::vector<Step> steps;
};

/// The goal can end as none, or as a word.
struct NoNumber : std::exception {
  explicit NoNumber(int32_t ending) : value(ending) {}
  int32_t value;
};

/// No game under the rules leads to what the side sees at its waiting choice.
struct Unreachable : std::exception {};

}  // namespace muster::strategy
