// `Band` in vector lanes, as a chain of comparisons.
#pragma once

#include "runtime/ir/program.h"
#include "runtime/jit/lanes.h"

namespace muster::jit {

/// Bands of 1 where the given ones have the result, and of 0 elsewhere.
ir::Bands bands_giving(const ir::Bands& bands, int32_t result);

Lanes band_of_value(LaneBuilder& lanes, const ir::Bands& bands, const Lanes& row,
                    const Lanes& value, ir::Range values, const Lanes& mask);

/// The band of a throw's total. Throws are ordered by total, so the random word itself can be
/// compared with thresholds and the dice are never added up.
Lanes band_of_word(LaneBuilder& lanes, const ir::Bands& bands, const Lanes& row,
                   const ir::Dice& dice, const Lanes& word, const Lanes& mask);

}  // namespace muster::jit
