#pragma once

#include <deque>
#include <mutex>

#include "runtime/batch/simulator.h"
#include "runtime/passes/open_program.h"

namespace muster {

/// Plays batches from any positions of one program. Any number of threads can use it at once.
///
/// Its first `OpenProgram` is specialised as any batch is. A report, a ruling or a choice in the
/// set-up can lead to a position outside that, and then it makes a wider one. The fourth takes any.
class LookAhead {
 public:
  /// The program has to outlive it.
  LookAhead(const ir::Program& compiled, Accelerators accelerators)
      : bytecode_(compiled), accelerators_(std::move(accelerators)) {}

  /// Of the program as it was compiled.
  const Bytecode& bytecode() const { return bytecode_; }

  /// The counts of what is withheld mean nothing. Throws as `Simulator::simulate` does.
  Simulation simulate(const ir::Standing& standing, Batch batch);

 private:
  struct Prepared {
    Prepared(ir::OpenProgram made, const Accelerators& accelerators)
        : open(std::move(made)), simulator(open, accelerators) {}

    ir::OpenProgram open;
    Simulator simulator;
  };

  ir::Standing after_fixed_setup(ir::Standing standing) const;
  /// With no start, there is no room for the position's answers in any of them.
  std::pair<Simulator*, std::optional<ir::Start>> find_start(const ir::Standing& standing);
  void widen_for(const ir::Standing& standing);

  Bytecode bytecode_;
  Accelerators accelerators_;
  std::mutex preparing_;
  std::vector<ir::Standing> examples_;
  std::deque<Prepared> prepared_;
};

}  // namespace muster
