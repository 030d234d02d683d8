#pragma once

#include "runtime/ir/program.h"
#include "runtime/jit/numbers.h"

namespace muster::jit {

/// Dice and draws in vector lanes, from words that a lane takes only under the mask.
class Chance {
 public:
  explicit Chance(LaneBuilder& lanes) : lanes_(&lanes) {}
  virtual ~Chance() = default;

  /// The accepted word of a throw.
  Lanes roll(const ir::Dice& dice, ir::Stream stream, const Lanes& mask);
  Lanes throw_of(const ir::Dice& dice, const Lanes& word);

  /// An index below `count`, or `ir::kNone`. No weight is above `heaviest`.
  Number draw(llvm::function_ref<Number(llvm::Value* index)> weight_at, int32_t count,
              int32_t heaviest, ir::Stream stream, const Lanes& mask);

 protected:
  using Attempt = llvm::function_ref<Lanes(const Lanes& word, const Lanes& drawing)>;

  LaneBuilder& lanes() { return *lanes_; }
  virtual Lanes next_word(ir::Stream stream, const Lanes& mask) = 0;
  /// A word for each lane of the mask that `rejects` does not turn down.
  virtual Lanes accepted_word(ir::Stream stream, const Lanes& mask, Attempt rejects) = 0;
  virtual Lanes word_below(uint32_t limit, ir::Stream stream, const Lanes& mask);
  /// No lane's bound is above `most`.
  virtual Lanes number_below(const Lanes& bound, uint32_t most, ir::Stream stream,
                             const Lanes& mask);

 private:
  LaneBuilder* lanes_;
};

}  // namespace muster::jit
