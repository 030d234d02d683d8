#pragma once

#include <vector>

#include "runtime/jit/chance.h"
#include "runtime/jit/frame_layout.h"

namespace muster::jit {

/// What differs between running games and running rows.
class KernelHost : public Chance {
 public:
  using Chance::Chance;

  /// The value of a `Parameter` or of `Turn`.
  virtual Lanes input(const ir::Instruction& instruction) = 0;
  /// Deals with the lanes that fail a check, and returns whether they run on.
  virtual bool fail(const Lanes& failed) = 0;
  /// Returns whether it has done the loop, with code that others of its shape use too.
  virtual bool call_shared(const ir::Function& /*function*/, const planes::SlicedLoop& /*loop*/,
                           const Lanes& /*mask*/) {
    return false;
  }
};

/// Writes the code of an IR function for the lanes of `mask`, and gives its results. Narrower masks
/// switch off the lanes that a block does not apply to.
std::vector<Lanes> write_function(LaneBuilder& lanes, KernelHost& host, const ir::Program& program,
                                  const FrameLayout& layout, const ir::Function& function,
                                  const Lanes& mask);

}  // namespace muster::jit
