#pragma once

#include <array>
#include <map>

#include "runtime/ir/program.h"
#include "runtime/jit/lanes.h"

namespace muster::jit {

/// The vector form of `RandomStream`, for one function. A lane's stream moves only under the mask.
class Chance {
 public:
  /// Loads the streams that the function draws from.
  Chance(LaneBuilder& lanes, const ir::Function& function);

  void store_streams();

  /// The accepted word of a throw.
  Lanes roll(const ir::Dice& dice, ir::Stream stream, const Lanes& mask);
  Lanes throw_of(const ir::Dice& dice, const Lanes& word);

  /// An index weighted by `count` rows of the frame from `first_row`, or `ir::kNone`.
  Lanes draw(const Lanes& first_row, int32_t count, ir::Stream stream, const Lanes& mask);

 private:
  using State = std::array<Lanes, 4>;
  using Attempt = llvm::function_ref<Lanes(const Lanes& word, const Lanes& drawing)>;

  Lanes next_word(ir::Stream stream, const Lanes& mask);
  /// Draws words until `rejects` clears every lane.
  Lanes accepted_word(ir::Stream stream, const Lanes& mask, Attempt rejects);
  Lanes next_below(const Lanes& bound, ir::Stream stream, const Lanes& mask);

  LaneBuilder* lanes_;
  std::map<ir::Stream, State> streams_;
};

}  // namespace muster::jit
