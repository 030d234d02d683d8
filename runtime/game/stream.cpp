#include "runtime/game/stream.h"

#include "runtime/game/philox.h"

namespace muster {

RandomStream RandomStream::of(GameId game, ir::Stream purpose) {
  RandomStream stream{philox::words(game.seed, game.number, static_cast<uint32_t>(purpose), 0)};
  // A state of all zeros would never leave zero.
  if (stream.state == std::array<uint32_t, 4>{}) stream.state[0] = 1;
  return stream;
}

uint32_t RowStream::next_word() {
  return philox::words(seed, row / 4, kPurpose, used++).at(row % 4);
}

}  // namespace muster
