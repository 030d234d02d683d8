#include "api/c/best.h"

#include "api/c/document.h"
#include "api/c/options.h"
#include "services/strategy/best.h"

using namespace muster;
using namespace muster::api;

namespace {

BestRequest best_request_of(const muster_best_options* options) {
  const muster_best_options asked = read_options(options, "options");
  demand((asked.maximise == nullptr) != (asked.minimise == nullptr), "options",
         "needs just one of 'maximise' and 'minimise'");
  BestRequest request{std::string(text_of(asked.side, "side")),
                      asked.maximise == nullptr ? asked.minimise : asked.maximise,
                      asked.maximise != nullptr,
                      asked.replies != 0,
                      list_of(asked.only),
                      solver_options_of(asked.odds)};
  if (asked.odds == nullptr || read_options(asked.odds, "odds").max_states == 0)
    request.solver.most_states = kUsualStatesOfBest;
  return request;
}

void keep_best(BestChoices best, muster_document& made) {
  made.formats = {OutputFormat::AsText, OutputFormat::AsJson, OutputFormat::AsCsv};
  made.write = std::bind_front(&BestChoices::write, std::move(best));
}

}  // namespace

void muster::api::write_best_from(const Session& session, const muster_look_ahead_options* from,
                                  const muster_best_options* options, muster_document& made) {
  const muster_look_ahead_options asked =
      from == nullptr ? muster_look_ahead_options{} : read_options(from, "from");
  demand(asked.viewer == nullptr && asked.given == nullptr && list_of(asked.asks).empty(), "from",
         "takes only events, facts and choices here");
  const Request more{.events = list_of(asked.events),
                     .facts = list_of(asked.facts),
                     .choices = list_of(asked.choices)};
  keep_best(find_best_choices(session, more, best_request_of(options)), made);
}

muster_status muster_best(const muster_ruleset* ruleset, const muster_best_options* options,
                          muster_document** document, muster_error** error) {
  return make_document(document, error, [&](muster_document& made) {
    const CompiledRules& rules = *present(ruleset, "ruleset").rules;
    keep_best(find_best_choices(rules, best_request_of(options)), made);
  });
}
