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

constexpr std::array<int, 5> kForcesAtStage{0, 7, 12, 17, 14};
constexpr std::array<uint32_t, 5> kNearerFrom{0, 21 * kWordsPerThrow, 26 * kWordsPerThrow,
                                              33 * kWordsPerThrow, 35 * kWordsPerThrow};

/// The turn on which a force enters, or 0 for never.
int arrival_from(int stage, RandomStream& stream) {
  int turn = 1;
  while (stage > 0 && turn < kLastTurn) {
    const uint32_t word = stream.next_word();
    // Arithmetic in place of branches, which the processor could not predict.
    const int further = static_cast<int>(word < kWordsPerThrow) & static_cast<int>(stage < 4);
    stage += further - static_cast<int>(word >= kNearerFrom[stage]);
    ++turn;
  }
  return stage == 0 ? turn : 0;
}

}  // namespace

double gettysburg_by_hand(int64_t games) {
  std::vector<int> starts;
  for (int stage = 1; stage < std::ssize(kForcesAtStage); ++stage) {
    starts.insert(starts.end(), kForcesAtStage[stage], stage);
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
