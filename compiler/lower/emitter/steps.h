#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <vector>

#include "compiler/lower/emitter/emitter.h"

namespace muster {

/// The steps of a turn, and what statements leave for the schedule to put into them.
class Steps {
 public:
  /// These stand where the number of a step would.
  static constexpr int32_t kSetup = -2;
  static constexpr int32_t kFinish = -3;
  /// The first step of a turn that holds rules.
  static constexpr int32_t kFirst = 1;

  /// Gives what happens when an event is reported, which takes the event's values.
  using Handlers = Callback<const ir::Function&(const syntax::Declaration& event)>;

  /// Adds the steps to the program, with no code yet.
  Steps(Model& model, Handlers handlers);

  /// The steps that hold a phase's rules, one for each side if it has them.
  std::vector<int32_t> of(const syntax::Name& phase) const;
  bool has(const syntax::Name& phase) const;
  Emitter emitter_for(int32_t step, Purpose purpose);
  /// The variable that records a failed requirement until its step is over.
  int32_t refusal_flag(Span requirement);
  const std::map<Span, int32_t>& refusal_flags() const { return refusal_flags_; }

  Handlers handler;
  /// For each step, the pieces that run before its rules.
  std::map<int32_t, std::vector<ir::Function>> delayed;
  /// The events that a rule or an assumption can report.
  std::set<const syntax::Declaration*> reported;

 private:
  /// What the scenario calls a phase, which an import can have renamed.
  syntax::Name own_name_of(const syntax::Name& phase) const;
  Model* model_;
  std::map<Span, int32_t> refusal_flags_;
};

}  // namespace muster
