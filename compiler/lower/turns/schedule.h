#pragma once

#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "compiler/lower/emitter/steps.h"
#include "compiler/lower/turns/trigger_tests.h"
#include "compiler/lower/turns/triggers.h"

namespace muster {

/// Puts the rules in their phases and events, and makes the program's functions of them.
///
/// Each rule is lowered as a piece of its own. Joining the pieces is where triggers are tested
/// between them, and where an ended game skips the rest.
class Schedule {
 public:
  explicit Schedule(Model& model);

  void lower();

  /// None for a rule that an event sets off.
  std::vector<int32_t> steps_of(const PlacedRule& rule) const;
  Steps& steps() { return steps_; }
  const Steps& steps() const { return steps_; }

  const Triggers& triggers() const { return triggers_; }
  const std::vector<PlacedRule>& rules() const { return rules_; }

 private:
  using Pieces = std::vector<ir::Function>;

  struct HandlerFinder {
    Schedule* schedule;

    [[gnu::always_inline]] const ir::Function& operator()(const syntax::Declaration& event) const {
      return schedule->handler(event);
    }
  };

  const ir::Function& handler(const syntax::Declaration& event);
  bool has_side(const PlacedRule& rule) const;
  void lower_rule(Emitter& emitter, const PlacedRule& rule);
  void add_piece(int32_t step, Purpose purpose, const std::function<void(Emitter&)>& write);
  void add_requirements();
  ir::Function build_handler(const syntax::Declaration& event);
  /// The piece that tells the account and the triggers of an event.
  [[gnu::noinline]] ir::Function announce(const syntax::Declaration& event,
                                          const std::vector<Type>& types);
  /// Whether the event sets the rule off, with its values put in scope. No value if it never can.
  [[gnu::noinline]] ir::Value sets_off(Emitter& emitter, const syntax::Declaration& event,
                                       const std::vector<Type>& types, const PlacedRule& rule);
  [[gnu::noinline]] ir::Function finish_handler(const syntax::Declaration& event,
                                                const std::vector<Type>& types,
                                                const Pieces& pieces);
  /// `follows_tests` says that the triggers have been tested since anything last changed.
  ir::Function join(std::string name, const Pieces& pieces, bool opens_turn,
                    bool follows_tests = false);

  // tallies.cpp
  /// Gives each `count of turns when` its variable, and the pieces that add to it.
  void add_tallies();
  void add_tally(const syntax::Declaration& declaration);

  // assumptions.cpp
  void add_assumption(const syntax::Assumption& assumption);
  /// A fact keeps the last value that it was given, so 'from turn 5 to 6' does not end with turn 6.
  void warn_of_unended_facts() const;

  Model* model_;
  HandlerFinder handler_finder_{this};
  Steps steps_;
  std::vector<PlacedRule> rules_;
  Triggers triggers_;
  TriggerTests trigger_tests_;
  std::map<int32_t, Pieces> pieces_;
  /// The assumptions that set a fact during play, with the turns on which they do.
  std::vector<std::pair<const syntax::Assumption*, ir::Range>> timed_facts_;

  Memo<ir::Function> handlers_;
};

}  // namespace muster
