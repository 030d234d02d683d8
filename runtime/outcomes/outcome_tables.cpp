#include "runtime/outcomes/outcome_tables.h"

#include "runtime/outcomes/plan.h"

namespace muster {

OutcomeTables::OutcomeTables(const ir::Program& compiled, const Measures& measures,
                             uint64_t most_states, const std::function<void()>& pulse)
    : plan_(std::make_unique<const outcomes::Plan>(compiled, measures, most_states, pulse)) {}

OutcomeTables::~OutcomeTables() = default;

Simulation OutcomeTables::simulate(const Batch& batch, const Accelerators& accelerators) const {
  // A power of two, so that shares soon come in whole blocks.
  constexpr uint64_t kFirstShare = 16;
  Simulation simulation = run_batch(batch, accelerators, plan_->measured, kFirstShare,
                                    [&] { return outcomes::make_drawing_player(*plan_); });
  simulation.drawn = Drawn::Outcomes;
  return simulation;
}

}  // namespace muster
