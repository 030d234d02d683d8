// Values and results as JSON.
#pragma once

#include <array>
#include <cstdint>

#include "runtime/interpreter/game.h"
#include "services/formats/json.h"
#include "services/results/results.h"

namespace muster {

Json value_as_json(const ir::Program& program, const ir::Format& format, int32_t value);
Json distribution_as_json(const Results& results, const Distribution& distribution);
/// What one game has left in its measures.
Json measures_as_json(const ir::Program& program, const Game& game);

/// The names of `ir::Measure::Timing`.
inline constexpr std::array kMeasureTimings{"at_end", "first_turn_when", "each_turn"};

}  // namespace muster
