#include "runtime/lockstep/streams.h"

namespace muster::lockstep {
namespace {

/// With this, vectors are used once about half of the games draw.
constexpr size_t kDrawingWeight = 10;

/// As `next_throw`, but with no division: scaling the word gives the throw or the one before.
uint32_t scaled_throw(RandomStream& stream, uint32_t throws, uint32_t words_per_throw) {
  for (;;) {
    const uint32_t word = stream.next_word();
    auto number = static_cast<uint32_t>((uint64_t{word} * throws) >> 32U);
    number += static_cast<uint32_t>(word - (number * words_per_throw) >= words_per_throw);
    if (number < throws) [[likely]]
      return number;
  }
}

}  // namespace

void Streams::seed(GameId first, size_t games, ir::Stream purpose) {
  for (size_t lane = 0; lane < games; ++lane)
    keep(lane, RandomStream::of({first.seed, first.number + lane}, purpose));
}

inline void Streams::keep(size_t lane, const RandomStream& stream) {
  state_[0][lane] = stream.state[0];
  state_[1][lane] = stream.state[1];
  state_[2][lane] = stream.state[2];
  state_[3][lane] = stream.state[3];
}

template <class Draw>
uint32_t Streams::draw_in(size_t lane, Draw draw) {
  RandomStream stream = stream_of(lane);
  const uint32_t result = draw(stream);
  keep(lane, stream);
  return result;
}

/// With a bound that fits a byte, the high half of a word nearly always settles both a throw and a
/// number below the bound. Where it is too near an edge to, this does nothing and returns false.
inline bool Streams::draw_vector(size_t first, Vector<int8_t> mask, Vector<int8_t> bounds,
                                 int8_t* results) {
  Vector<uint16_t> halves;
  for (size_t lane = 0; lane < kVectorLanes; ++lane)
    halves[lane] = static_cast<uint16_t>(stream_of(first + lane).next_word() >> 16U);
  Vector<int8_t> numbers;
  Vector<int8_t> doubts;
  for (size_t lane = 0; lane < kVectorLanes; ++lane) {
    const uint16_t bound = static_cast<uint8_t>(bounds[lane]);
    const auto past_edge = static_cast<uint16_t>((halves[lane] * bound) + bound);
    numbers[lane] = static_cast<int8_t>((uint32_t{halves[lane]} * bound) >> 16U);
    doubts[lane] = static_cast<int8_t>(mask[lane] & mask_of(past_edge <= bound));
  }
  const auto [low_doubts, high_doubts] = std::bit_cast<std::array<uint64_t, 2>>(doubts);
  if ((low_doubts | high_doubts) != 0) return false;

  for (size_t lane = 0; lane < kVectorLanes; ++lane) {
    const RandomStream old = stream_of(first + lane);
    RandomStream next = old;
    next.next_word();
    const auto kept = [&](size_t part) {
      return masked(mask[lane], next.state[part], old.state[part]);
    };
    keep(first + lane, {{kept(0), kept(1), kept(2), kept(3)}});
  }
  std::memcpy(results, numbers.data(), sizeof numbers);
  return true;
}

template <class Entry>
[[gnu::flatten]] void Streams::roll(Selection& selected, const ir::Dice& dice, Entry* throws) {
  const uint32_t count = dice.throws();
  const auto words_per_throw = static_cast<uint32_t>(dice.words_per_throw());
  const auto roll_in = [=, this](size_t lane) {
    throws[lane] = static_cast<Entry>(draw_in(
        lane, [=](RandomStream& stream) { return scaled_throw(stream, count, words_per_throw); }));
  };
  if constexpr (sizeof(Entry) == 1) {
    if (count <= INT8_MAX && !selected.is_sparse(kDrawingWeight)) {
      Vector<int8_t> bounds;
      bounds.fill(static_cast<int8_t>(count));
      for (size_t first = 0; first < selected.lanes(); first += kVectorLanes) {
        Vector<int8_t> mask;
        std::memcpy(mask.data(), selected.mask() + first, sizeof mask);
        if (draw_vector(first, mask, bounds, throws + first)) continue;
        for (size_t lane = 0; lane < kVectorLanes; ++lane) {
          if (mask[lane] != 0) roll_in(first + lane);
        }
      }
      return;
    }
  }
  for (const size_t lane : selected.list()) roll_in(lane);
}

template <class Entry>
[[gnu::flatten]] void Streams::draw_below(Selection& selected, Entry* bounds) {
  const auto draw_for = [=, this](size_t lane) {
    const Entry bound = bounds[lane];
    const auto below = [bound](RandomStream& stream) { return next_below(stream, bound); };
    bounds[lane] = static_cast<Entry>(bound > 1 ? draw_in(lane, below) : bound - 1);
  };
  if constexpr (sizeof(Entry) == 1) {
    if (!selected.is_sparse(kDrawingWeight)) {
      for (size_t first = 0; first < selected.lanes(); first += kVectorLanes) {
        const int8_t* const is_selected = selected.mask() + first;
        Vector<int8_t> own;
        Vector<int8_t> mask;
        std::memcpy(own.data(), bounds + first, sizeof own);
        for (size_t lane = 0; lane < kVectorLanes; ++lane)
          mask[lane] = static_cast<int8_t>(is_selected[lane] & mask_of(own[lane] > 1));
        Vector<int8_t> numbers;
        if (draw_vector(first, mask, own, numbers.data())) {
          for (size_t lane = 0; lane < kVectorLanes; ++lane)
            numbers[lane] = static_cast<int8_t>(numbers[lane] | mask_of(own[lane] == 0));
          std::memcpy(bounds + first, numbers.data(), sizeof numbers);
          continue;
        }
        for (size_t lane = 0; lane < kVectorLanes; ++lane) {
          if (is_selected[lane] != 0) draw_for(first + lane);
        }
      }
      return;
    }
  }
  for (const size_t lane : selected.list()) draw_for(lane);
}

template void Streams::roll(Selection&, const ir::Dice&, int8_t*);
template void Streams::roll(Selection&, const ir::Dice&, int32_t*);
template void Streams::draw_below(Selection&, int8_t*);
template void Streams::draw_below(Selection&, int32_t*);

}  // namespace muster::lockstep
