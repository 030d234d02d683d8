// Values and results as JSON.
#pragma once

#include <array>
#include <cstdint>

#include "runtime/interpreter/game.h"
#include "services/formats/json.h"
#include "services/results/results.h"

namespace muster {

/// A reader that keeps numbers as doubles, as JavaScript does, can change any above this.
inline constexpr uint64_t kLargestSafeInteger = (uint64_t{1} << 53U) - 1;

Json swept_as_json(const SweptValues& swept);
/// The fields `seed` and `seed_text`.
Json seed_as_json(uint64_t seed);
/// One field, and beside it the number as a text if it is not safe.
Json game_number_as_json(const std::string& key, uint64_t number);

Json value_as_json(const ir::Program& program, const ir::Format& format, int32_t value);
Json distribution_as_json(const Results& results, const Distribution& distribution);
/// What one game has left in its measures.
Json measures_as_json(const ir::Program& program, const Game& game);

/// The names of `Drawn`.
inline constexpr std::array kDrawnNames{"rolls", "outcomes"};
/// The names of `ir::Measure::Timing`.
inline constexpr std::array kMeasureTimings{"at_end", "first_turn_when", "each_turn"};

}  // namespace muster
