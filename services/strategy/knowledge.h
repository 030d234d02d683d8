// What the sides know, at the start of a game or at its position.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/strategy/problem.h"
#include "services/play/session.h"

namespace muster {

/// For the variable of each field, track and pile, the sides that do not know each slot.
std::map<int32_t, std::vector<strategy::Sides>> secrets_of_fields(const CompiledRules& rules);

/// Whether it is a secret that players set and no rule does, such as the place of an ambush.
bool is_set_by_players(const CompiledRules& rules, int32_t variable);

/// By the name of a variable, and its slot.
using PossibleValues = std::map<std::pair<std::string, int32_t>, std::set<int32_t>>;

/// What everyone can tell of the secrets, from before any step that is unfinished. Each has the
/// values that the rules can have given it, or just one if nothing can have set it since the start
/// or since it was revealed. A secret that is left out can be anything.
PossibleValues possible_secrets(const Session& session);

/// What a side sees at its waiting choice. The rules go on from there as the umpire knows it.
strategy::Waiting seen_at_choice(const CompiledRules& from_here, int32_t side);

}  // namespace muster
