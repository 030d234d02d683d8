// Each makes every roll and draw until its question is answered, and keeps only what bears on that.
#include "tests/benchmarks/by_hand.h"

#include <algorithm>
#include <bit>

#include "runtime/game/stream.h"

namespace muster::benchmarks {
namespace {

constexpr uint32_t kWordsPerFace = UINT32_MAX / 6;

uint32_t below(RandomStream& stream, uint32_t bound) {
  return static_cast<uint32_t>((uint64_t{stream.next_word()} * bound) >> 32U);
}

/// One of the bits that are set, at random.
uint32_t any_bit(uint32_t bits, RandomStream& stream) {
  for (uint32_t skipped = below(stream, std::popcount(bits)); skipped > 0; --skipped)
    bits &= bits - 1;
  return bits & -bits;
}

}  // namespace

TurnCounts epic_by_hand(int64_t games) {
  constexpr uint32_t kDetachments = 18;
  constexpr uint32_t kSlow = 0b001'001'001'001'001'001;
  constexpr std::array<std::array<uint32_t, 3>, 7> kNeeds{
      {{}, {}, {4, 3, 3}, {4, 3, 2}, {3, 2, 2}, {3, 2, 2}, {2, 2, 2}}};
  TurnCounts counts(kDetachments, std::vector<uint64_t>(kNeeds.size()));
  RandomStream stream = RandomStream::of({}, ir::Stream::Rules);
  const auto count = [&](uint32_t detachments, size_t turn) {
    for (; detachments != 0; detachments &= detachments - 1)
      ++counts[std::countr_zero(detachments)][turn];
  };
  for (int64_t game = 0; game < games; ++game) {
    uint32_t waiting = (1U << kDetachments) - 1;
    for (size_t turn = 2; turn < kNeeds.size() && waiting != 0; ++turn) {
      uint32_t coming = 0;
      for (uint32_t left = waiting; left != 0; left &= left - 1) {
        const uint32_t at = std::countr_zero(left);
        coming |=
            static_cast<uint32_t>(stream.next_word() >= (kNeeds[turn][at % 3] - 1) * kWordsPerFace)
            << at;
      }
      for (uint32_t row = 3; coming == 0 && row-- > 0;) {
        if ((waiting & (kSlow << row)) != 0) coming = any_bit(waiting & (kSlow << row), stream);
      }
      count(coming, turn);
      waiting &= ~coming;
    }
    count(waiting, 0);
  }
  return counts;
}

TurnCounts flank_marches_by_hand(int64_t games) {
  constexpr int kTurns = 10;
  constexpr std::array<uint32_t, 2> kRedsNeeded{3, 2};
  TurnCounts counts(4, std::vector<uint64_t>(kTurns + 1));
  RandomStream stream = RandomStream::of({}, ir::Stream::Rules);
  for (int64_t game = 0; game < games; ++game) {
    std::array<uint32_t, 2> held{};
    std::array<int, 4> turns{};
    for (int turn = 1; turn <= kTurns && (turns[2] == 0 || turns[3] == 0); ++turn) {
      uint32_t cards = 50 - held[0] - held[1];
      uint32_t reds = 6 - held[0] - held[1];
      const auto deal = [&] {
        const uint32_t before = reds;
        for (int card = 0; card < 3; ++card)
          reds -= static_cast<uint32_t>(below(stream, cards--) < reds);
        return before - reds;
      };
      for (size_t march = 0; march < held.size(); ++march) {
        deal();
        const uint32_t dealt = deal();
        if (turns[2 + march] != 0) continue;
        held[march] += dealt;
        if (turns[march] == 0 && held[march] > 0) turns[march] = turn;
        if (held[march] < kRedsNeeded[march]) continue;
        turns[2 + march] = turn;
        held[march] = 0;
      }
    }
    for (size_t result = 0; result < turns.size(); ++result) ++counts[result][turns[result]];
  }
  return counts;
}

TurnCounts arnhem_by_hand(int64_t games) {
  constexpr int kTurns = 12;
  TurnCounts counts(2, std::vector<uint64_t>(kTurns + 1));
  RandomStream stream = RandomStream::of({}, ir::Stream::Rules);
  const auto last_arrival = [&](int platoons, int first_turn) {
    for (int dice = 1; first_turn + dice - 1 <= kTurns; ++dice) {
      int successes = 0;
      for (int die = 0; die < dice; ++die)
        successes += static_cast<int>(stream.next_word() >= 4 * kWordsPerFace);
      platoons -= std::max(successes, dice >= 3 ? 1 : 0);
      if (platoons <= 0) return first_turn + dice - 1;
    }
    return 0;
  };
  for (int64_t game = 0; game < games; ++game) {
    ++counts[0][last_arrival(4, 3)];
    ++counts[1][last_arrival(5, 1)];
  }
  return counts;
}

TurnCounts bucket_by_hand(int64_t games) {
  constexpr int kDice = 60;
  TurnCounts counts(1, std::vector<uint64_t>(kDice + 1));
  RandomStream stream = RandomStream::of({}, ir::Stream::Rules);
  const auto reaching = [&](int dice, uint32_t face) {
    int successes = 0;
    for (int die = 0; die < dice; ++die)
      successes += static_cast<int>(stream.next_word() >= (face - 1) * kWordsPerFace);
    return successes;
  };
  for (int64_t game = 0; game < games; ++game) {
    const int wounds = reaching(reaching(kDice, 3), 4);
    ++counts[0][wounds - reaching(wounds, 5)];
  }
  return counts;
}

}  // namespace muster::benchmarks
