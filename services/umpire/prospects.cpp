#include "services/umpire/prospects.h"

#include <algorithm>

#include "compiler/source/text.h"
#include "services/analysis/analysis.h"
#include "services/play/from_here.h"
#include "services/results/write.h"

namespace muster {
namespace {

/// Players are waiting, so these are small.
constexpr uint64_t kStatesAtTheTable = 20'000;
constexpr uint64_t kGamesAtTheTable = 20'000;

Results look_ahead(const Session& session, Viewer viewer) {
  try {
    const SharedRules rules = rules_from_here(session, viewer, {}, 0);
    rules->demand_sound();
    Solution solution = solve_rules(*rules, {.most_states = kStatesAtTheTable});
    if (solution.obstacles.empty()) return std::move(solution.results);
    return simulate_to_the_end(*rules, {{}, kGamesAtTheTable, Engine::Interpreter}, {});
  } catch (const JobFailure& failure) {
    throw Mistake(Code::BadInput, {}, "There are no odds from here. {}",
                  viewer ? "A fault can stop the game." : failure.what());
  }
}

}  // namespace

Results prospects(const Session& session, Viewer viewer) {
  if (session.rules()->program().result_count() == 0)
    throw Mistake(Code::BadInput, {}, "These rules have no measures, and so no odds.");
  Results results = look_ahead(session, viewer);
  if (results.distributions.empty()) {
    throw Mistake(Code::BadInput, {},
                  "All of the odds from here rest on secrets that this screen may not show. An "
                  "umpire can see them.");
  }
  std::erase_if(results.premises,
                [](const Premise& premise) { return premise.sort == Premise::Sort::Reading; });
  for (Premise& premise : results.premises) premise.remedy.reset();
  return results;
}

std::string describe_prospects(const Session& session, Viewer viewer, std::string_view name) {
  Results results = prospects(session, viewer);
  if (name.empty()) return results_as_text(results);

  const std::string wanted = lower_case(as_words(std::string(name)));
  const auto is_other = [&](const Distribution& each) {
    return lower_case(as_words(results.title_of(each))).find(wanted) == std::string::npos;
  };
  std::erase_if(results.distributions, is_other);
  std::erase_if(results.withheld, is_other);
  if (results.distributions.empty() && results.withheld.empty()) {
    throw Mistake(Code::BadInput, {}, "There are no odds of '{}'. 'odds' alone gives them all.",
                  name);
  }
  return results_as_text(results);
}

}  // namespace muster
