// It makes every roll, but follows one force at a time to its arrival, and compares one random
// word with two thresholds. Unlike Muster, it has one stream for all games and accepts a slight
// bias.
#include "tests/benchmarks/by_hand.h"

#include <array>
#include <vector>

#include "runtime/game/stream.h"

namespace muster::benchmarks {
namespace {

constexpr int kLastTurn = 144;
constexpr uint32_t kWordsPerThrow = UINT32_MAX / 36;

struct Stage {
  int forces;
  uint32_t further_below;
  uint32_t nearer_from;
};

constexpr std::array<Stage, 5> kStages{{{0, 0, 0},
                                        {7, kWordsPerThrow, 21 * kWordsPerThrow},
                                        {12, kWordsPerThrow, 26 * kWordsPerThrow},
                                        {17, kWordsPerThrow, 33 * kWordsPerThrow},
                                        {14, 0, 35 * kWordsPerThrow}}};

/// The turn on which a force enters, or 0 for never.
int arrival_from(int stage, RandomStream& stream) {
  for (int turn = 2; turn <= kLastTurn; ++turn) {
    const uint32_t word = stream.next_word();
    const Stage& now = kStages[stage];
    if (word >= now.nearer_from) {
      if (--stage == 0) return turn;
    } else if (word < now.further_below) {
      ++stage;
    }
  }
  return 0;
}

}  // namespace

double gettysburg_by_hand(int64_t games) {
  std::vector<int> starts;
  for (int stage = 1; stage < std::ssize(kStages); ++stage) {
    starts.insert(starts.end(), kStages[stage].forces, stage);
  }
  std::vector<std::array<int64_t, kLastTurn + 1>> arrivals(starts.size());
  RandomStream stream = RandomStream::of({}, ir::Stream::Rules);
  for (int64_t game = 0; game < games; ++game) {
    for (size_t force = 0; force < starts.size(); ++force) {
      ++arrivals[force][arrival_from(starts[force], stream)];
    }
  }
  int64_t absent = 0;
  for (const auto& turns : arrivals) absent += turns.front();
  return static_cast<double>(absent) / static_cast<double>(games);
}

}  // namespace muster::benchmarks
