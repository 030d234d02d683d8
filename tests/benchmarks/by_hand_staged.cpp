#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>
#include <utility>

#include "runtime/game/stream.h"
#include "tests/benchmarks/by_hand.h"
#include "tests/benchmarks/sets/sets.h"
#include "tests/support/vector_widths.h"

#ifdef __AVX512F__
#include <immintrin.h>
#endif

namespace muster::benchmarks {
namespace {

constexpr uint32_t kWordsPerThrow = UINT32_MAX / 36;
constexpr int kLastStage = 4;

/// For a total above 7.
constexpr int throws_reaching(int total) { return (13 - total) * (14 - total) / 2; }

/// By stage, the first word that brings a force nearer. It is as long as a vector.
using Thresholds = std::array<uint32_t, 16>;

Thresholds thresholds_of(const Staging& staging) {
  Thresholds first{};
  for (int stage = 1; stage <= kLastStage; ++stage)
    first[stage] = (36 - throws_reaching(staging.needs[stage])) * kWordsPerThrow;
  return first;
}

TurnCounts no_counts(const Staging& staging) {
  TurnCounts counts(staging.stages.size());
  for (size_t force = 0; force < counts.size(); ++force) {
    if (staging.stages[force] > 0) counts[force].resize(staging.turns + 1);
  }
  return counts;
}

/// `arrival` takes a force's number and its stage, and gives its turn.
template <class Arrival>
void count_game(const Staging& staging, TurnCounts& counts, const Arrival& arrival) {
  for (int force = 0; force < std::ssize(counts); ++force) {
    if (staging.stages[force] > 0) ++counts[force][arrival(force, staging.stages[force])];
  }
}

int stage_after(int stage, uint32_t word, const Thresholds& nearer) {
  // Arithmetic in place of branches, which the processor could not predict.
  const int further =
      static_cast<int>(word < kWordsPerThrow) & static_cast<int>(stage < kLastStage);
  return stage + further - static_cast<int>(word >= nearer[stage]);
}

int roll_until_arrival(int stage, int turn, int last_turn, const Thresholds& nearer,
                       RandomStream& stream) {
  for (; stage > 0 && turn < last_turn; ++turn)
    stage = stage_after(stage, stream.next_word(), nearer);
  return stage == 0 ? turn : 0;
}

/// One side's forces that are still on the road, in no order.
struct Road {
  std::array<int, kMostOnASide> forces{};
  std::array<int, kMostOnASide> stages{};
  int size = 0;

  void arrive(int at, int turn, TurnCounts& counts) {
    ++counts[forces[at]][turn];
    --size;
    forces[at] = forces[size];
    stages[at] = stages[size];
  }

  /// Returns whether a leader is hit.
  bool meet_event(RandomStream& stream, int next_turn, TurnCounts& counts) {
    // The first of the 36 throws is the 2, and the next two fives stand for the 6 and the 8.
    const uint32_t event = stream.next_word() / kWordsPerThrow;
    if (event == 0 || event > 10 || size == 0) return event == 0;
    const auto at = static_cast<int>((uint64_t{stream.next_word()} * size) >> 32U);
    stages[at] = std::min(stages[at] + (event <= 5 ? 1 : -1), kLastStage);
    if (stages[at] == 0) arrive(at, next_turn, counts);
    return false;
  }
};

}  // namespace

// Left as calls, the generator could be another file's copy, which is not built for this processor.
[[gnu::flatten]] TurnCounts staged_plain(const Staging& staging, int64_t games) {
  TurnCounts counts = no_counts(staging);
  std::mt19937 generator(RandomStream::of({}, ir::Stream::Rules).next_word());
  std::uniform_int_distribution die(1, 6);
  std::vector<int> stages;
  for (int64_t game = 0; game < games; ++game) {
    stages = staging.stages;
    for (int next_turn = 2; next_turn <= staging.turns; ++next_turn) {
      for (size_t force = 0; force < stages.size(); ++force) {
        int& stage = stages[force];
        if (stage == 0) continue;
        const int total = die(generator) + die(generator);
        if (total == 2) {
          stage = std::min(stage + 1, kLastStage);
        } else if (total >= staging.needs[stage]) {
          --stage;
          if (stage == 0) ++counts[force][next_turn];
        }
      }
    }
    for (size_t force = 0; force < stages.size(); ++force) {
      if (stages[force] > 0) ++counts[force][0];
    }
  }
  return counts;
}

TurnCounts staged_tuned(const Staging& staging, int64_t games) {
  TurnCounts counts = no_counts(staging);
  const Thresholds nearer = thresholds_of(staging);
  RandomStream stream = RandomStream::of({}, ir::Stream::Rules);
  for (int64_t game = 0; game < games; ++game) {
    count_game(staging, counts, [&](int, int stage) {
      return roll_until_arrival(stage, 1, staging.turns, nearer, stream);
    });
  }
  return counts;
}

TurnCounts seven_pines_by_hand(const Staging& staging, int waiting_forces, int64_t games) {
  TurnCounts counts = no_counts(staging);
  const Thresholds nearer = thresholds_of(staging);
  RandomStream stream = RandomStream::of({}, ir::Stream::Rules);
  for (int64_t game = 0; game < games; ++game) {
    int shot = 1;
    while (shot < staging.turns && stream.next_word() >= UINT32_MAX / 10) ++shot;
    count_game(staging, counts, [&](int force, int stage) {
      return roll_until_arrival(stage, force < waiting_forces ? shot : 1, staging.turns, nearer,
                                stream);
    });
  }
  return counts;
}

TurnCounts entry_capacity_by_hand(const Staging& staging, const std::vector<int>& set_turns,
                                  int capacity, int64_t games) {
  TurnCounts counts(staging.stages.size(), std::vector<uint64_t>(staging.turns + 1));
  const Thresholds nearer = thresholds_of(staging);
  RandomStream stream = RandomStream::of({}, ir::Stream::Rules);
  std::vector<std::array<uint8_t, 2>> entered(staging.turns + 2);
  for (int64_t game = 0; game < games; ++game) {
    std::ranges::fill(entered, std::array<uint8_t, 2>{});
    auto set_turn = set_turns.begin();
    // Those first in the roster enter first, so each takes the first turn that they have left room
    // in.
    for (size_t force = 0; force < counts.size(); ++force) {
      const int stage = staging.stages[force];
      const int side = staging.sides[force];
      int turn =
          stage == 0 ? *set_turn++ : roll_until_arrival(stage, 1, staging.turns, nearer, stream);
      while (turn != 0 && std::cmp_equal(entered[turn][side], capacity))
        turn = turn < staging.turns ? turn + 1 : 0;
      ++entered[turn][side];
      ++counts[force][turn];
    }
  }
  return counts;
}

TurnCounts random_events_by_hand(const Staging& staging, int64_t games) {
  TurnCounts counts = no_counts(staging);
  const size_t first_side = counts.size();
  counts.resize(first_side + 2, std::vector<uint64_t>(staging.turns + 1));
  std::array<Road, 2> starts;
  for (int force = 0; force < std::ssize(staging.stages); ++force) {
    if (staging.stages[force] == 0) continue;
    Road& road = starts.at(staging.sides[force]);
    road.forces.at(road.size) = force;
    road.stages.at(road.size++) = staging.stages[force];
  }
  const Thresholds nearer = thresholds_of(staging);
  RandomStream stream = RandomStream::of({}, ir::Stream::Rules);
  for (int64_t game = 0; game < games; ++game) {
    for (size_t side = 0; side < starts.size(); ++side) {
      Road road = starts[side];
      int leaders_hit = 0;
      for (int turn = 1; turn <= staging.turns; ++turn) {
        const int next_turn = turn < staging.turns ? turn + 1 : 0;
        if (stream.next_word() < 6 * kWordsPerThrow && road.meet_event(stream, next_turn, counts))
          ++leaders_hit;
        for (int at = road.size - 1; at >= 0; --at) {
          road.stages[at] = stage_after(road.stages[at], stream.next_word(), nearer);
          if (road.stages[at] == 0) road.arrive(at, next_turn, counts);
        }
      }
      while (road.size > 0) road.arrive(0, 0, counts);
      ++counts[first_side + side][leaders_hit];
    }
  }
  return counts;
}

TurnCounts staged_sets(const Staging& staging, int lanes, int64_t games) {
  void (*play)(const SetsJob&) = nullptr;
#ifdef __AVX512F__
  if (lanes == 16) play = play_sets<16>;
#endif
#ifdef __x86_64__
  if (lanes == 8 && testing::processor_has_width(8)) play = play_sets<8>;
  if (lanes == 4 && __builtin_cpu_supports("popcnt")) play = play_sets<4>;
#endif
  if (play == nullptr) return {};

  TurnCounts counts = no_counts(staging);
  const Thresholds nearer = thresholds_of(staging);
  std::array<uint32_t, kSeedWords> seeds{};
  std::ranges::generate(seeds, std::mt19937(RandomStream::of({}, ir::Stream::Rules).next_word()));
  std::array<std::vector<uint64_t*>, 2> tallies;
  std::array<SetsJob::Side, 2> sides{};
  for (size_t force = 0; force < counts.size(); ++force) {
    const uint32_t stage = staging.stages[force];
    if (stage == 0) continue;
    std::vector<uint64_t*>& own = tallies.at(staging.sides[force]);
    if (own.size() == kMostOnASide) return {};
    SetsJob::Side& side = sides.at(staging.sides[force]);
    side.waiting |= 1U << own.size();
    side.low |= (stage - 1) % 2 << own.size();
    side.high |= (stage - 1) / 2 << own.size();
    own.push_back(counts[force].data());
    side.tallies = own.data();
  }
  play({sides[0], sides[1], staging.turns, games, kWordsPerThrow, nearer.data(), seeds.data()});
  return counts;
}

TurnCounts staged_skipping(const Staging& staging, int64_t games) {
  TurnCounts counts = no_counts(staging);
  std::array<float, kLastStage + 1> turns_per_log{};
  Thresholds further_below{};
  for (int stage = 1; stage <= kLastStage; ++stage) {
    const int setbacks = stage < kLastStage ? 1 : 0;
    const int changes = throws_reaching(staging.needs[stage]) + setbacks;
    turns_per_log[stage] = 1 / std::log(static_cast<float>(36 - changes) / 36);
    further_below[stage] = UINT32_MAX / changes * setbacks;
  }
  RandomStream stream = RandomStream::of({}, ir::Stream::Rules);
  const auto arrival = [&](int, int stage) {
    int turn = 1;
    while (stage > 0 && turn <= staging.turns) {
      const float uniform = (static_cast<float>(stream.next_word()) + 1) * 0x1p-32F;
      turn += 1 + static_cast<int>(std::log(uniform) * turns_per_log[stage]);
      stage += stream.next_word() < further_below[stage] ? 1 : -1;
    }
    return turn <= staging.turns ? turn : 0;
  };
  for (int64_t game = 0; game < games; ++game) count_game(staging, counts, arrival);
  return counts;
}

#ifdef __AVX512F__
// NOLINTBEGIN(portability-simd-intrinsics): this yardstick is what intrinsics can do.
namespace {

constexpr int kLanes = 16;
constexpr int kVectors = 4;

__m512i splat(uint32_t number) { return _mm512_set1_epi32(static_cast<int>(number)); }

struct VectorStream {
  __m512i s0, s1, s2, s3;

  __m512i next_word(__mmask16 drawing) {
    // The masked forms, because g++ 12 warns of the undefined source in the plain ones.
    const __m512i word =
        _mm512_add_epi32(_mm512_maskz_rol_epi32(drawing, _mm512_add_epi32(s0, s3), 7), s0);
    const __m512i carried = _mm512_maskz_slli_epi32(drawing, s1, 9);
    const __m512i mixed2 = s2 ^ s0;
    const __m512i mixed3 = s3 ^ s1;
    s1 = _mm512_mask_xor_epi32(s1, drawing, s1, mixed2);
    s0 = _mm512_mask_xor_epi32(s0, drawing, s0, mixed3);
    s2 = _mm512_mask_xor_epi32(s2, drawing, mixed2, carried);
    s3 = _mm512_mask_rol_epi32(s3, drawing, mixed3, 11);
    return word;
  }
};

struct alignas(64) ForceInLanes {
  std::array<int32_t, size_t{kLanes} * kVectors> stages;
  std::array<int32_t, size_t{kLanes} * kVectors> arrivals;

  void roll(std::array<VectorStream, kVectors>& streams, __m512i nearer, int next_turn) {
    __m512i any = splat(0);
    for (size_t at = 0; at < stages.size(); at += kLanes) any |= _mm512_load_si512(&stages[at]);
    if (_mm512_test_epi32_mask(any, any) == 0) return;
#pragma GCC unroll 4
    for (size_t at = 0; at < stages.size(); at += kLanes) {
      __m512i stage = _mm512_load_si512(&stages[at]);
      const __mmask16 rolling = _mm512_test_epi32_mask(stage, stage);
      const __m512i word = streams[at / kLanes].next_word(rolling);
      const __mmask16 back = _mm512_mask_cmplt_epu32_mask(rolling, word, splat(kWordsPerThrow));
      const __mmask16 on = _mm512_mask_cmpge_epu32_mask(
          rolling, word, _mm512_maskz_permutexvar_epi32(rolling, stage, nearer));
      stage =
          _mm512_mask_min_epi32(stage, back, _mm512_add_epi32(stage, splat(1)), splat(kLastStage));
      stage = _mm512_mask_sub_epi32(stage, on, stage, splat(1));
      _mm512_store_si512(&stages[at], stage);
      _mm512_store_si512(
          &arrivals[at],
          _mm512_mask_mov_epi32(_mm512_load_si512(&arrivals[at]),
                                _mm512_mask_testn_epi32_mask(on, stage, stage), splat(next_turn)));
    }
  }
};

}  // namespace

TurnCounts staged_lanes(const Staging& staging, int64_t games) {
  TurnCounts counts = no_counts(staging);
  const __m512i nearer = _mm512_loadu_si512(thresholds_of(staging).data());
  std::array<VectorStream, kVectors> streams{};
  std::array<uint32_t, sizeof streams / sizeof(uint32_t)> seeds{};
  std::ranges::generate(seeds, std::mt19937(RandomStream::of({}, ir::Stream::Rules).next_word()));
  std::memcpy(streams.data(), seeds.data(), sizeof streams);
  std::vector<ForceInLanes> forces(counts.size());
  for (int64_t game = 0; game < games; game += int64_t{kLanes} * kVectors) {
    for (size_t force = 0; force < forces.size(); ++force) {
      forces[force].stages.fill(staging.stages[force]);
      forces[force].arrivals.fill(0);
    }
    for (int next_turn = 2; next_turn <= staging.turns; ++next_turn) {
      for (ForceInLanes& force : forces) force.roll(streams, nearer, next_turn);
    }
    for (size_t force = 0; force < forces.size(); ++force) {
      if (staging.stages[force] == 0) continue;
      for (const int32_t turn : forces[force].arrivals) ++counts[force][turn];
    }
  }
  return counts;
}
// NOLINTEND(portability-simd-intrinsics)
#else
TurnCounts staged_lanes(const Staging& /*staging*/, int64_t /*games*/) { return {}; }
#endif

}  // namespace muster::benchmarks
