#pragma once

namespace muster::benchmarks {

/// Prints its figures, and returns whether Muster and the yardstick gave the same odds.
bool time_drawing_outcomes();

}  // namespace muster::benchmarks
