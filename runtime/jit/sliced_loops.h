#pragma once

#include <span>

#include "runtime/jit/chance.h"
#include "runtime/jit/frame_layout.h"

namespace muster::jit {

/// What a sliced loop needs of the function that it is in.
struct Surroundings {
  const ir::Program& program;
  const FrameLayout& layout;
  const ir::Function& function;
  /// By instruction, with those that the loop's entities share.
  std::span<const Number> values;
  const Lanes& mask;
  llvm::function_ref<Number(int32_t variable, int32_t slot)> load;
  llvm::function_ref<void(int32_t instruction, const Lanes& mask)> run;
  llvm::function_ref<void(const Lanes& failed)> fail;
  /// If the code is for any loop of this shape, the address of each gate's `figures_of` in turn.
  llvm::Value* figures = nullptr;
};

void write_sliced_loop(LaneBuilder& lanes, Chance& chance, const Surroundings& around,
                       const planes::Words& words, const planes::SlicedLoop& loop);

}  // namespace muster::jit
