#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "compiler/lower/triggers.h"

namespace muster {

/// Puts the rules in their phases and events, and makes the program's functions of them.
///
/// Each rule is lowered as a piece of its own. Joining the pieces is where triggers are tested
/// between them, and where an ended game skips the rest.
class Schedule {
 public:
  /// These stand where the number of a step would.
  static constexpr int32_t kSetup = -2;
  static constexpr int32_t kFinish = -3;

  explicit Schedule(Model& model);
  void lower();

  /// What happens when an event is reported. It takes the event's values.
  const ir::Function& handler(const syntax::Declaration& event);
  /// The variable that records a failed requirement until its step is over.
  int32_t refusal_flag(Span requirement);

  /// The steps that hold a phase's rules, one for each side if it has them.
  std::vector<int32_t> steps_of(const syntax::Name& phase) const;
  /// None for a rule that an event sets off.
  std::vector<int32_t> steps_of(const PlacedRule& rule) const;
  /// The first step of a turn that holds rules.
  static int32_t first_step() { return 1; }
  Emitter emitter_for(int32_t step, Purpose purpose);
  /// Adds a piece that runs before the step's rules.
  void add_delayed(int32_t step, ir::Function piece) { delayed_[step].push_back(std::move(piece)); }

  const Triggers& triggers() const { return triggers_; }
  const std::vector<PlacedRule>& rules() const { return rules_; }

  /// The events that a rule or an assumption can report.
  std::set<const syntax::Declaration*> reported;

 private:
  using Pieces = std::vector<ir::Function>;

  std::vector<PlacedRule> add_steps_and_order_rules();
  bool has_side(const PlacedRule& rule) const;
  void lower_rule(Emitter& emitter, const PlacedRule& rule);
  void add_piece(int32_t step, Purpose purpose, const std::function<void(Emitter&)>& write);
  void add_requirements();
  ir::Function build_handler(const syntax::Declaration& event);
  ir::Function join(std::string name, const Pieces& pieces, bool opens_turn);

  // assumptions.cpp
  void add_assumption(const syntax::Assumption& assumption);

  Model* model_;
  std::vector<PlacedRule> rules_;
  Triggers triggers_;
  ir::Function refresh_;
  std::map<int32_t, Pieces> pieces_;
  std::map<int32_t, Pieces> delayed_;
  Memo<ir::Function> handlers_;
  std::map<Span, int32_t> refusal_flags_;
};

/// `report`, in happenings.cpp.
void lower_report(Emitter& emitter, const syntax::Statement& statement);
/// `after 3 turns { ... }`, in delays.cpp.
void lower_later(Emitter& emitter, const syntax::Statement& statement);

}  // namespace muster
