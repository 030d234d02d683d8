// One side's best choices for a goal.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/strategy/strategy.h"
#include "services/formats/output_format.h"
#include "services/rules/compiled_rules.h"

namespace muster {

class Session;

/// Every position is kept to the end, so this is higher than the limit of the odds.
inline constexpr uint64_t kUsualStatesOfBest = 2'000'000;

struct BestRequest {
  std::string side;
  /// A chance or a mean, as it would follow `measure x =`.
  std::string goal;
  bool maximises = true;
  /// Whether the other sides do their best to spoil it, and do not follow their policies.
  bool has_replies = false;
  /// If there are any, the side's other choices are left to their policies.
  std::vector<std::string> only;
  SolverOptions solver{.most_states = kUsualStatesOfBest};
};

struct BestChoices {
  /// Text, JSON or CSV.
  std::string write(OutputFormat format) const;

  /// Compiled with the goal as their measure.
  SharedRules rules;
  BestRequest request;
  strategy::Strategy strategy;
  /// The choice at which a saved game is waiting for the side, if it is.
  std::optional<ir::Choice> waiting;
  std::vector<Premise> premises;
};

/// These throw `JobFailure` if there is no figure to give, `Stopped` if some choices lead to a
/// fault, and `Cancelled`.
BestChoices find_best_choices(const CompiledRules& rules, const BestRequest& request);
/// From the position of a game, with nothing that rests on what the side does not know. `more` can
/// add events, facts and policies.
BestChoices find_best_choices(const Session& session, const Request& more,
                              const BestRequest& request);

}  // namespace muster
