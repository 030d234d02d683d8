#pragma once

#include <cstdint>

namespace muster::benchmarks {

/// Plays Gettysburg's arrivals in scalar C++ that is tuned for that one job, and gives the mean
/// number of forces that never arrive.
double gettysburg_by_hand(int64_t games);

}  // namespace muster::benchmarks
