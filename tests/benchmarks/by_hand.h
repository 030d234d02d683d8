// The yardsticks: C++ that is written for one scenario and one question. Unlike Muster, they share
// one stream between games, and most accept a bias near 1e-9 in their dice.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace muster::benchmarks {

/// For each subject, the games in which it came on each turn, with "never" at 0.
using TurnCounts = std::vector<std::vector<uint64_t>>;

/// A scenario of staged reinforcements.
struct Staging {
  int turns = 0;
  /// Each force's first stage. One at stage 0 has a set time, and is not counted.
  std::vector<int> stages;
  /// By stage, the total of 2d6 that brings a force nearer.
  std::array<int, 5> needs{0, 8, 9, 11, 12};
};

/// The rules as printed, with the standard library's dice.
TurnCounts staged_plain(const Staging& staging, int64_t games);
/// Makes every roll, but follows one force at a time and compares one word with two thresholds.
TurnCounts staged_tuned(const Staging& staging, int64_t games);
/// Draws how long each stage lasts, and so leaves out the rolls that change nothing.
TurnCounts staged_skipping(const Staging& staging, int64_t games);
/// Makes every roll, in AVX-512 with a stream for each game. It takes games in multiples of 64, and
/// gives nothing on a processor without those instructions.
TurnCounts staged_lanes(const Staging& staging, int64_t games);

/// Like `staged_tuned`, but the first few forces wait for a shot that comes on one turn in ten.
TurnCounts seven_pines_by_hand(const Staging& staging, int waiting_forces, int64_t games);
/// Eighteen detachments, which are slow, fast and flying in turn.
TurnCounts epic_by_hand(int64_t games);
/// Two commanders, and marches of infantry and of cavalry. It gives when each is revealed, and then
/// when each arrives.
TurnCounts flank_marches_by_hand(int64_t games);
/// When the last reserves come, for the Allies and then the Axis.
TurnCounts arnhem_by_hand(int64_t games);

}  // namespace muster::benchmarks
