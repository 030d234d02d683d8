#pragma once

#include <vector>

#include "runtime/pools/structure.h"

namespace muster::solver {

/// What a loop through a deck's types does.
struct CardLoop {
  /// The instructions by which it changes the game, or a local from outside.
  std::vector<int32_t> effects;
  /// Whether it treats two heaps of like cards, one after the other and anywhere in its order, just
  /// as it would treat them in one heap.
  bool is_additive = false;
};

/// `own` has the loop's loads and stores of counts under the type in hand.
CardLoop examine_card_loop(const ir::Program& program, const Structure& code, int32_t loop,
                           const std::vector<int32_t>& own);

}  // namespace muster::solver
