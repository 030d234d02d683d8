#pragma once

#include <map>
#include <set>
#include <vector>

#include "compiler/lower/emitter/steps.h"
#include "compiler/lower/turns/triggers.h"

namespace muster {

/// The code that tests the triggers' conditions and starts their delays, a function for each term.
/// After a rule only those are written that it can affect, or the code would grow with the rules
/// times the triggers.
class TriggerTests {
 public:
  void lower(const Model& model, const Triggers& triggers, Steps& steps);

  void write_all(ir::Builder& ir) const;
  /// For a piece that stores to these variables. `are_stale` says that the turn or the state may
  /// have changed since the last tests. It is cleared if these catch up with that.
  void write_after(ir::Builder& ir, const std::set<int32_t>& stored, bool& are_stale) const;

 private:
  struct Test {
    ir::Function function;
    /// The variable that it keeps its outcome in.
    int32_t variable;
  };

  std::vector<Test> tests_;
  /// For each variable that any test reads, those whose outcome can depend on it.
  std::map<int32_t, std::vector<size_t>> readers_;
  /// All but the delays that only events start, which each event's handler keeps up to date.
  std::set<size_t> can_go_stale_;
};

}  // namespace muster
