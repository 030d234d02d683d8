#include <map>
#include <memory>
#include <mutex>

#include "api/c/document.h"
#include "api/c/options.h"
#include "native/disk.h"
#include "services/tuning/tuned_mod.h"

using namespace muster;
using namespace muster::api;

namespace {

/// A tuning with the mods that have been written of it, by their paths.
struct KeptTuning {
  explicit KeptTuning(Tuning made) : tuning(std::move(made)) {}

  const char* mod_at(const std::string& path) {
    const std::scoped_lock lock(writing);
    if (!mods.contains(path)) mods[path] = tuned_mod(tuning, native::Disk(), path);
    return mods[path].c_str();
  }

  Tuning tuning;
  std::mutex writing;
  std::map<std::string, std::string> mods;
};

TuningRequest tuning_request_of(const muster_tune_options& options) {
  TuningRequest request{list_of(options.ranges), options.ask == nullptr ? "" : options.ask,
                        std::string(text_of(options.target, "target")), options.top};
  request.how.solver = solver_options_of(options.odds);
  request.how.batch.first = game_after(1, 0);
  if (options.simulate != nullptr) {
    const muster_simulate_options games = read_options(options.simulate, "simulate");
    demand(games.take_games == nullptr, "take_games", "does not go with tuning");
    demand(games.method == MUSTER_ROLLS, "method", "has to be MUSTER_ROLLS for tuning");
    request.how.batch = batch_of(games);
  }
  return request;
}

}  // namespace

muster_status muster_tune(const muster_ruleset* ruleset, const muster_tune_options* options,
                          muster_document** document, muster_error** error) {
  bool was_stopped = false;
  const muster_status status = make_document(document, error, [&](muster_document& made) {
    const SharedRules& rules = present(ruleset, "ruleset").rules;
    const muster_tune_options asked = read_options(options, "options");
    const auto kept = std::make_shared<KeptTuning>(
        tune_rules(rules, tuning_request_of(asked), progress_of(asked.progress, asked.user)));
    was_stopped = kept->tuning.was_stopped;
    if (kept->tuning.runs.empty()) throw Cancelled();
    add_troubles(made, kept->tuning.troubles);
    made.formats = {OutputFormat::AsText, OutputFormat::AsJson, OutputFormat::AsCsv};
    made.write = [kept](OutputFormat format) { return kept->tuning.write(format); };
    made.write_mod = [kept](const std::string& path) { return kept->mod_at(path); };
  });
  if (status != MUSTER_OK || !was_stopped) return status;
  return guarded(error, [](const Sources*&) { throw Cancelled(); });
}

muster_status muster_document_mod(const muster_document* document, const char* path,
                                  const char** text, muster_error** error) {
  return guarded(error, [&](const Sources*&) {
    const char*& given = cleared(text, "text");
    const muster_document& held = present(document, "document");
    demand(held.write_mod != nullptr, "document", "is not from muster_tune");
    given = held.write_mod(path == nullptr ? "" : path);
  });
}
