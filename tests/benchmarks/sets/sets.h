// The heart of the `sets` yardstick, which is built once for each width. The linker keeps only one
// copy of an inline function, whichever instructions it was built for, so this shares none: it
// takes plain numbers and pointers.
#pragma once

#include <cstddef>
#include <cstdint>

namespace muster::benchmarks {

inline constexpr size_t kMostOnASide = 32;
/// Enough for two vectors of the widest streams.
inline constexpr size_t kSeedWords = size_t{2} * 16 * 4;

struct SetsJob {
  /// Each word has a bit for each force.
  struct Side {
    uint32_t waiting;
    /// The two bits of the stage less one.
    uint32_t low;
    uint32_t high;
    /// For each force, its counts by turn, with "never" at 0.
    uint64_t* const* tallies;
  };

  Side first;
  Side second;
  int turns;
  int64_t games;
  /// A word below this sets a force back.
  uint32_t further_below;
  /// By stage, the first word that brings a force nearer.
  const uint32_t* nearer_from;
  const uint32_t* seeds;
};

template <int Lanes>
void play_sets(const SetsJob& job);

}  // namespace muster::benchmarks
