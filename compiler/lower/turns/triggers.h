#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "compiler/lower/turns/happenings.h"
#include "compiler/lower/turns/rule_order.h"

namespace muster {

/// The `start` and `stop` lines, each with the state that remembers how far it has got.
class Triggers {
 public:
  /// One term of a trigger. Those that can stop being true keep their outcome in a variable.
  struct Term {
    const syntax::Expr* written;
    std::vector<Term> parts;
    std::optional<Happening> happening;
    int32_t variable = ir::kNoId;
  };

  /// A line as it applies to one side, or to rules that have no side in hand.
  struct Gate {
    const syntax::Declaration* declaration;
    std::optional<int32_t> side;
    Term trigger;

    bool starts() const { return declaration->as<syntax::Gate>()->starts; }
  };

  Triggers(Model& model, const std::vector<PlacedRule>& rules,
           const std::function<bool(const PlacedRule&)>& has_side);

  /// Whether every `start` of the rule has fired, and no `stop`.
  ir::Value allow(Emitter& emitter, const PlacedRule& rule) const;
  /// Lets the triggers see an occurrence of an event.
  void listen(Emitter& emitter, const syntax::Declaration& event,
              const std::vector<Typed>& arguments) const;
  /// Tests a term that is a condition, or starts one that is a delay if its cause has come.
  void refresh(Emitter& emitter, const Gate& gate, const Term& term) const;

  /// Calls `visit` for each term, inner ones first.
  void each_term(const std::function<void(const Gate&, const Term&)>& visit) const;

 private:
  void add(const syntax::Declaration& declaration, const std::vector<PlacedRule>& rules,
           const std::vector<std::string>& names,
           const std::function<bool(const PlacedRule&)>& has_side);
  Term make_term(const syntax::Expr& written, const std::string& name);
  void latch(Emitter& emitter, const Gate& gate, const Term& term,
             const std::function<ir::Value()>& fires) const;
  Scope scope_of(Emitter& emitter, const Gate& gate) const;

  Model* model_;
  std::vector<Gate> gates_;
  /// The numbers of the gates, by the rule or group that they name and by the events in them.
  std::map<std::string, std::set<size_t>> gates_of_rule_;
  std::map<const syntax::Declaration*, std::set<size_t>> gates_of_event_;
};

}  // namespace muster
