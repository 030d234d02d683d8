#include "tests/benchmarks/sets/sets.h"

#include <immintrin.h>

#if MUSTER_LANES < 16 || defined(__AVX512F__)
namespace muster::benchmarks {
namespace {

using Words = uint32_t __attribute__((vector_size(4 * MUSTER_LANES)));

// NOLINTBEGIN(portability-simd-intrinsics): there is no portable way to say this.
uint32_t lanes_with_any(Words words) {
#if MUSTER_LANES == 16
  return _mm512_test_epi32_mask(__m512i(words), __m512i(words));
#elif MUSTER_LANES == 8
  return _mm256_movemask_ps(__m256(words == 0)) ^ 0xFF;
#else
  return _mm_movemask_ps(__m128(words == 0)) ^ 0xF;
#endif
}
// NOLINTEND(portability-simd-intrinsics)

struct Streams {
  Words s0, s1, s2, s3;

  /// Moves on only in the lanes that have a force, as a game's own stream would.
  Words next_word(Words force) {
    const auto idle = force == 0;
    const Words sum = s0 + s3;
    const Words word = ((sum << 7U) | (sum >> 25U)) + s0;
    const Words mixed2 = s2 ^ s0;
    const Words mixed3 = s3 ^ s1;
    s0 = idle ? s0 : s0 ^ mixed3;
    s2 = idle ? s2 : mixed2 ^ (s1 << 9U);
    s1 = idle ? s1 : s1 ^ mixed2;
    s3 = idle ? s3 : (mixed3 << 11U) | (mixed3 >> 21U);
    return word;
  }
};

struct Thresholds {
  Words further, first, second, third, fourth;
};

void count(Words forces, const SetsJob::Side& side, int turn) {
  for (uint32_t lanes = lanes_with_any(forces); lanes != 0; lanes &= lanes - 1) {
    for (uint32_t bits = forces[__builtin_ctz(lanes)]; bits != 0; bits &= bits - 1)
      ++side.tallies[__builtin_ctz(bits)][turn];
  }
}

/// One side in a vector of games.
struct Forces {
  explicit Forces(const SetsJob::Side& side)
      : waiting(Words{} + side.waiting), low(Words{} + side.low), high(Words{} + side.high) {}

  Words waiting, low, high;
};

/// Their rolls in one turn.
struct Rolls {
  Words left;
  Words nearer{};
  Words further{};

  /// Each lane rolls for its own next force.
  void roll_next(const Forces& forces, Streams& streams, const Thresholds& from) {
    const Words force = left & -left;
    const Words word = streams.next_word(left);
    left ^= force;
    const auto is_odd = (forces.low & force) == 0;
    const Words if_near = is_odd ? from.first : from.second;
    const Words if_far = is_odd ? from.third : from.fourth;
    const Words needed = (forces.high & force) == 0 ? if_near : if_far;
    nearer = word >= needed ? nearer | force : nearer;
    further = word < from.further ? further | force : further;
  }

  /// Changes all of their stages at once, and gives those that arrive.
  Words apply(Forces& forces) const {
    const Words arriving = nearer & ~(forces.low | forces.high);
    const Words down = nearer ^ arriving;
    const Words up = further & ~(forces.low & forces.high);
    forces.high ^= (up & forces.low) | (down & ~forces.low);
    forces.low ^= up | down;
    forces.waiting ^= arriving;
    return arriving;
  }
};

/// Two vectors of games take turns, since each step of a stream waits for the one before.
template <class Item>
struct Two {
  Item a, b;
};

[[gnu::always_inline]] inline void play_turn(Two<Forces>& forces, Two<Streams>& streams,
                                             const Thresholds& from, const SetsJob::Side& side,
                                             int next_turn) {
  Two<Rolls> rolls{{forces.a.waiting}, {forces.b.waiting}};
  while (lanes_with_any(rolls.a.left | rolls.b.left) != 0) {
    rolls.a.roll_next(forces.a, streams.a, from);
    rolls.b.roll_next(forces.b, streams.b, from);
  }
  count(rolls.a.apply(forces.a), side, next_turn);
  count(rolls.b.apply(forces.b), side, next_turn);
}

}  // namespace

template <>
void play_sets<MUSTER_LANES>(const SetsJob& job) {
  const auto nearer = [&](int stage) { return Words{} + job.nearer_from[stage]; };
  const Thresholds from{Words{} + job.further_below, nearer(1), nearer(2), nearer(3), nearer(4)};
  Two<Streams> streams{};
  __builtin_memcpy(&streams, job.seeds, sizeof streams);
  for (int64_t game = 0; game < job.games; game += 2 * MUSTER_LANES) {
    Two<Forces> first{Forces(job.first), Forces(job.first)};
    Two<Forces> second{Forces(job.second), Forces(job.second)};
    for (int next_turn = 2; next_turn <= job.turns; ++next_turn) {
      play_turn(first, streams, from, job.first, next_turn);
      play_turn(second, streams, from, job.second, next_turn);
    }
    count(first.a.waiting, job.first, 0);
    count(first.b.waiting, job.first, 0);
    count(second.a.waiting, job.second, 0);
    count(second.b.waiting, job.second, 0);
  }
}

}  // namespace muster::benchmarks
#endif
