// A program in which some choices are left open, and each notes what its side can see.
#pragma once

#include <map>
#include <vector>

#include "runtime/strategy/decisions.h"
#include "runtime/strategy/problem.h"
#include "runtime/strategy/single_dice.h"

namespace muster::strategy {

/// Who answers a choice, once its side is known.
enum class Role : uint8_t {
  /// The policy does, and it is no station.
  Closed,
  /// The policy does, but games stop there to be compared with the waiting one.
  Watched,
  /// The policy does, unless what has been seen since shows that the player did otherwise.
  Led,
  Free,
};

/// Which choices to leave open.
struct Opening {
  /// Without players, the policies make every choice.
  bool has_players = true;
  /// Whether the other sides' policies in the waiting step are only `Led`.
  bool doubts_policies = false;
};

/// A value that is noted just before a choice. The variable has it, and then whether it is known.
struct Sight {
  Sign sign;
  int32_t variable = 0;
  /// Whether the rules are done with it, so that keeping it makes more positions.
  bool is_spare = false;
  ir::Range range;
};

/// One `Choose` of the program.
struct ChoiceSite {
  int32_t place = 0;
  int32_t occasion = 1;
  ir::Span span;
  /// By side.
  std::vector<Role> roles;
  std::vector<Sight> sights;

  /// A choice that has been answered already is no side's.
  Role role_of(int32_t side) const { return side < 0 ? Role::Closed : roles[side]; }
};

struct OpenGame {
  /// Throws `solver::TooManyStates`.
  OpenGame(const ir::Program& compiled, const Problem& problem, Opening opening);

  /// It has no messages.
  ir::Program program;
  /// By the subject of the `Choose`, which is now different for each.
  std::map<int32_t, ChoiceSite> sites;
  /// The rolls at the very start whose throws stand for the values of unknowns, by their dice.
  std::map<int32_t, const Unknown*> guesses;
  /// For each variable and slot.
  std::vector<std::vector<Sides>> hidden_from;
  /// The variables that remember what was said of secrets.
  std::map<int32_t, std::vector<Sign>> clues;
  /// Those, and the others from which a side might work a secret out.
  std::vector<int32_t> witnesses;
  SingleDice single_dice;
};

}  // namespace muster::strategy
