// Setting tables of outcomes against every game that the rules can play.
#pragma once

#include <gmpxx.h>

#include <map>
#include <vector>

#include "runtime/outcomes/plan.h"

namespace muster::testing {

/// A game's results, as in a row of `GameRows`.
using GameResults = std::vector<int32_t>;
using JointFractions = std::map<GameResults, mpq_class>;

/// With no measure left out. The first `own` measures are the ruleset's, or else all are.
std::unique_ptr<OutcomeTables> tables_of(const ir::Program& program, size_t own = SIZE_MAX);

/// Goes through every way in which the tables can be drawn. Throws `ReachesFault`.
JointFractions odds_of_tables(const outcomes::Plan& plan);

/// Throws if one of them faults, or if a batch that wants no rows counts other games.
std::vector<GameResults> draw_games(const OutcomeTables& tables, Batch batch);

/// Whether all the games are possible, and each comes about as often as it should.
bool is_fair_sample(const std::vector<GameResults>& games, const JointFractions& odds);

}  // namespace muster::testing
