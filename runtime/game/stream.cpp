#include "runtime/game/stream.h"

#include <Random123/philox.h>

namespace muster {

RandomStream RandomStream::of(GameId game, ir::Stream purpose) {
  const auto low = [](uint64_t number) { return static_cast<uint32_t>(number); };
  const auto high = [](uint64_t number) { return static_cast<uint32_t>(number >> 32U); };
  const auto words =
      r123::Philox4x32{}({{low(game.number), high(game.number), static_cast<uint32_t>(purpose), 0}},
                         {{low(game.seed), high(game.seed)}});
  RandomStream stream{{words[0], words[1], words[2], words[3]}};
  // A state of all zeros would never leave zero.
  if ((words[0] | words[1] | words[2] | words[3]) == 0) stream.state[0] = 1;
  return stream;
}

}  // namespace muster
