#pragma once

#include <set>

#include "runtime/ir/program.h"
#include "runtime/jit/numbers.h"

namespace muster::jit {

/// Those that the block takes words from.
std::set<ir::Stream> streams_in(const ir::Function& function, int32_t opener);

/// Dice and draws in vector lanes, from words that a lane takes only under the mask.
class Chance {
 public:
  /// Where every lane usually draws, it pays to have code for that with no masks.
  enum class Drawers : uint8_t { Some, UsuallyAll };

  explicit Chance(LaneBuilder& lanes) : lanes_(&lanes) {}
  virtual ~Chance() = default;

  /// The accepted word of a throw.
  Lanes roll(const ir::Dice& dice, ir::Stream stream, const Lanes& mask);
  Lanes throw_of(const ir::Dice& dice, const Lanes& word);

  /// Whether the word is at least the first, which all lanes share and is not 0.
  Lanes reaches(const Lanes& word, const Lanes& first);
  /// Whether it is also under the end.
  Lanes lies_between(const Lanes& word, const Lanes& first, const Lanes& end);

  /// It is 0, and takes no word, where the bound is under 2.
  Number number_below(const Number& bound, ir::Stream stream, const Lanes& mask, Drawers drawers);
  /// An index below `count`, or `ir::kNone`. No weight is above `heaviest`.
  Number draw(llvm::function_ref<Number(llvm::Value* index)> weight_at, int32_t count,
              int32_t heaviest, ir::Stream stream, const Lanes& mask, Drawers drawers);

  /// Writes a loop that takes words from these streams, which may be kept in registers meanwhile.
  virtual void hold(const std::set<ir::Stream>& /*streams*/, llvm::function_ref<void()> loop) {
    loop();
  }
  /// Writes a loop in which each turn rolls from these streams under this very mask.
  virtual void roll_often(const std::set<ir::Stream>& /*streams*/, const Lanes& /*mask*/,
                          llvm::function_ref<void()> loop) {
    loop();
  }

 protected:
  using Attempt = llvm::function_ref<Lanes(const Lanes& word, const Lanes& drawing)>;

  LaneBuilder& lanes() { return *lanes_; }
  virtual Lanes next_word(ir::Stream stream, const Lanes& mask) = 0;
  /// A word for each lane of the mask that `rejects` does not turn down.
  virtual Lanes accepted_word(ir::Stream stream, const Lanes& mask, Attempt rejects) = 0;
  virtual Lanes word_below(uint32_t limit, ir::Stream stream, const Lanes& mask);

  virtual Lanes accepted_below(const Number& limit, ir::Stream stream, const Lanes& mask);

 private:
  LaneBuilder* lanes_;
};

}  // namespace muster::jit
