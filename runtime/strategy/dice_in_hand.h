// What a player goes by when a choice is put for each die of a throw in turn.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/ir/builder.h"

namespace muster::strategy {

/// Such as the total of the dice to come.
struct DiceFigure {
  std::string name;
  /// In the function that is being built.
  ir::Value value;
  /// The values of the original function that it gives away.
  std::vector<ir::Value> sources;
};

/// For a choice inside the `Repeat` at `loop`, with the most telling last. There are none unless
/// the loop goes through dice. The builder is copying the function, and has come to the choice.
std::vector<DiceFigure> figures_of_dice(const ir::Function& function, int32_t loop, int32_t choice,
                                        ir::Builder& builder, std::span<const ir::Value> copies);

}  // namespace muster::strategy
