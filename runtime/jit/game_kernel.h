#pragma once

#include <map>
#include <string>
#include <vector>

#include "runtime/jit/frame_layout.h"
#include "runtime/jit/lanes.h"

namespace muster::jit {

/// What a kernel does with a random word that a roll or a draw has to turn down. Setting the game
/// aside needs no branch, and is the quicker where that is rare enough.
enum class Rejections : uint8_t { SetAside, DrawAgain };

/// Writes the kernels of one program.
class GameKernels {
 public:
  GameKernels(LaneBuilder& lanes, const ir::Program& program, const FrameLayout& layout);

  /// A `Kernel`, for one function of the sequence of play.
  void write(const std::string& name, const ir::Function& function);

  /// In a long program, loops of one shape share their code. This gives what that returns, as a
  /// kernel would, or null if the loop is to be written in place.
  llvm::Value* call_shared(const ir::Function& function, const planes::SlicedLoop& loop,
                           llvm::Value* frame, const Lanes& mask);

 private:
  llvm::Function* write_shared(const ir::Function& function, const planes::SlicedLoop& loop);

  LaneBuilder& l_;
  const ir::Program& program_;
  const FrameLayout& layout_;
  Rejections rejections_;
  bool shares_loops_;
  std::map<std::vector<int32_t>, llvm::Function*> shared_;
};

}  // namespace muster::jit
