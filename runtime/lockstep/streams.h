#pragma once

#include <array>
#include <cstdint>

#include "runtime/game/stream.h"
#include "runtime/lockstep/selection.h"

namespace muster::lockstep {

/// One of the random streams of each game of a group. Only those of the selected games move on.
/// Entries are bytes or words.
class Streams {
 public:
  void seed(GameId first, size_t games, ir::Stream purpose);

  /// Gives each game a throw, as `next_throw` would. There are at least two.
  template <class Entry>
  void roll(Selection& selected, const ir::Dice& dice, Entry* throws);

  /// Replaces each game's bound by a number below it, as `next_below` would. A bound of 1 or 0 just
  /// loses 1.
  template <class Entry>
  void draw_below(Selection& selected, Entry* bounds);

 private:
  template <class Item>
  using Vector = std::array<Item, kVectorLanes>;

  RandomStream stream_of(size_t lane) const {
    return {{state_[0][lane], state_[1][lane], state_[2][lane], state_[3][lane]}};
  }

  void keep(size_t lane, const RandomStream& stream);
  template <class Draw>
  uint32_t draw_in(size_t lane, Draw draw);
  bool draw_vector(size_t first, Vector<int8_t> mask, Vector<int8_t> bounds, int8_t* results);

  alignas(kVectorLanes) std::array<std::array<uint32_t, kMostLanes>, 4> state_{};
};

}  // namespace muster::lockstep
