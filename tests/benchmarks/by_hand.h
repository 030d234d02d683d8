// The yardsticks: C++ that is written for one scenario and one question. Unlike Muster, they share
// one stream between games, and most accept a bias near 1e-9 in their dice.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace muster::benchmarks {

/// For each subject, the games in which it came on each turn, with "never" at 0. For a result that
/// is a number, they are the games that gave each number.
using TurnCounts = std::vector<std::vector<uint64_t>>;

/// A scenario of staged reinforcements.
struct Staging {
  int turns = 0;
  /// Each force's first stage. One at stage 0 has a set time, and is not counted.
  std::vector<int> stages;
  /// By stage, the total of 2d6 that brings a force nearer.
  std::array<int, 5> needs{0, 8, 9, 11, 12};
  /// Each force's side, which is 0 or 1.
  std::vector<int> sides;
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
/// Makes every roll, with a game in each of 16, 8 or 4 lanes and a side's forces as the bits of a
/// word. It takes games in multiples of 32, and gives nothing without the instructions for that.
TurnCounts staged_sets(const Staging& staging, int lanes, int64_t games);

/// Like `staged_tuned`, but only so many of a side's forces enter in one turn. `set_turns` are
/// those of the forces that have no stage.
TurnCounts entry_capacity_by_hand(const Staging& staging, const std::vector<int>& set_turns,
                                  int capacity, int64_t games);
/// With the mod `random_events`, whose picks make it go turn by turn. After the forces, it gives
/// how often each side's leaders are hit.
TurnCounts random_events_by_hand(const Staging& staging, int64_t games);
/// Like `staged_tuned`, but the first few forces wait for a shot that comes on one turn in ten.
TurnCounts seven_pines_by_hand(const Staging& staging, int waiting_forces, int64_t games);
/// Eighteen detachments, which are slow, fast and flying in turn.
TurnCounts epic_by_hand(int64_t games);
/// Two commanders, and marches of infantry and of cavalry. It gives when each is revealed, and then
/// when each arrives.
TurnCounts flank_marches_by_hand(int64_t games);
/// When the last reserves come, for the Allies and then the Axis.
TurnCounts arnhem_by_hand(int64_t games);
/// The casualties from 60 dice that hit on 3+, wound on 4+ and are saved on 5+.
TurnCounts bucket_by_hand(int64_t games);

}  // namespace muster::benchmarks
