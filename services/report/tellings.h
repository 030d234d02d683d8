// What the rules tell the players in the course of a game that is rolled in advance.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "services/rules/compiled_rules.h"

namespace muster {

struct Telling {
  int32_t turn;
  std::string step;
  std::string text;
  /// Its number in the program, and where it is written.
  int32_t message;
  Span span;
  /// The side whose business it is: the one that is told, or else the first that it speaks of, or
  /// else the one whose step it is. It is `ir::kNone` if it is everyone's.
  int32_t side = ir::kNone;
  /// The kind and the number of each entity that it speaks of.
  std::vector<std::pair<int32_t, int32_t>> entities;
};

std::vector<Telling> tellings_in(const CompiledRules& rules, GameId id);

/// The messages whose words, or whether they are told at all, can depend on the marked slots.
std::set<int32_t> messages_influenced(ir::Program program,
                                      const std::vector<std::vector<bool>>& marked);

}  // namespace muster
