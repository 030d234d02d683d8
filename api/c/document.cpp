// The jobs whose result is something to read or to print.
#include "api/c/document.h"

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <span>

#include "api/c/options.h"
#include "api/c/results.h"
#include "api/c/ruleset.h"
#include "services/analysis/diff.h"
#include "services/analysis/sweep.h"
#include "services/authoring/format.h"
#include "services/report/arrival_sheets.h"
#include "services/report/report.h"
#include "services/results/write.h"
#include "services/rule_tests/test_run.h"

using namespace muster;
using namespace muster::api;

namespace {

using enum OutputFormat;

Sweep sweep_by(const SharedRules& rules, const muster_sweep_options& options) {
  if (options.simulate == nullptr) {
    const SolveOrSample how = solve_or_sample_of(options.odds);
    return sweep_rules(rules, list_of(options.ranges),
                       may_sample(options.odds) ? Method(how) : how.solver, how.solver.progress);
  }
  const muster_simulate_options asked = read_options(options.simulate, "simulate");
  demand(options.odds == nullptr, "odds", "does not go with 'simulate'");
  demand(asked.take_games == nullptr, "take_games", "does not go with a sweep");
  return sweep_rules(rules, list_of(options.ranges), batch_of(asked),
                     progress_of(asked.progress, asked.user));
}

}  // namespace

muster_status muster::api::make_document(muster_document** document, muster_error** error,
                                         const std::function<void(muster_document&)>& fill) {
  return guarded(error, [&](const Sources*&) {
    muster_document*& given = cleared(document, "document");
    auto made = std::make_unique<muster_document>();
    fill(*made);
    given = made.release();
  });
}

void muster::api::add_troubles(muster_document& made, const RunTroubles& troubles) {
  for (const auto* list : {&troubles.warnings, &troubles.errors}) {
    for (const Remarks& remarks : *list)
      made.diagnostics.append(*remarks.sources, as_warnings(remarks.diagnostics));
  }
}

muster_status muster_sweep(const muster_ruleset* ruleset, const muster_sweep_options* options,
                           muster_document** document, muster_error** error) {
  return make_document(document, error, [&](muster_document& made) {
    const SharedRules& rules = present(ruleset, "ruleset").rules;
    Sweep sweep = sweep_by(rules, read_options(options, "options"));
    if (sweep.was_stopped) throw Cancelled();
    // A value that its setting or field cannot have is the caller's mistake.
    sweep.troubles.rethrow_first(LeftOut::Cause::UnsoundRules);
    add_troubles(made, sweep.troubles);
    for (const auto& [request, remarks] : sweep.obstacles)
      made.diagnostics.append(*remarks.sources, as_warnings(remarks.diagnostics));
    const auto kept = std::make_shared<const Sweep>(std::move(sweep));
    made.runs = kept->runs;
    made.formats = {AsText, AsJson, AsCsv};
    made.write = [kept](OutputFormat format) {
      for (const Results& run : kept->runs) {
        if (format == AsText) demand_some_counted(run);
      }
      return kept->write(format);
    };
  });
}

muster_status muster_diff(const muster_ruleset* before, const muster_ruleset* after,
                          const muster_odds_options* options, muster_document** document,
                          muster_error** error) {
  return make_document(document, error, [&](muster_document& made) {
    const SharedRules& changed = present(after, "after").rules;
    const Request& request = changed->request();
    demand(before != nullptr || changes_its_ruleset(request), "after",
           "has no mods, settings or choices, so it needs other rules to be compared with");
    const SharedRules plain = before == nullptr
                                  ? changed->with(baseline_for(request, request.ruleset))
                                  : present(before, "before").rules;
    plain->demand_sound();
    const SolveOrSample how = solve_or_sample_of(options);
    Diff diff = diff_rules(*plain, *changed, how, how.solver.progress);
    made.diagnostics.append(plain->sources(), as_warnings(diff.obstacles_before));
    made.diagnostics.append(changed->sources(), as_warnings(diff.obstacles_after));
    made.formats = {AsText, AsJson, AsCsv};
    made.write = std::bind_front(&Diff::write, std::move(diff));
  });
}

muster_status muster_report(const muster_ruleset* ruleset, const muster_report_options* options,
                            muster_document** document, muster_error** error) {
  return make_document(document, error, [&](muster_document& made) {
    const SharedRules& rules = present(ruleset, "ruleset").rules;
    const muster_report_options asked =
        options == nullptr ? muster_report_options{} : read_options(options, "options");
    demand(asked.games <= kMostGames, "games", "is over 10^15");
    ReportOptions wanted{.first = game_after(asked.seed, 0),
                         .progress = progress_of(asked.progress, asked.user)};
    if (asked.games > 0) wanted.games = asked.games;
    made.formats = {AsHtml};
    made.write = [page = make_report(rules, wanted)](OutputFormat) { return page; };
  });
}

muster_status muster_schedule(const muster_ruleset* ruleset, const muster_schedule_options* options,
                              muster_document** document, muster_error** error) {
  return make_document(document, error, [&](muster_document& made) {
    const CompiledRules& rules = *present(ruleset, "ruleset").rules;
    const muster_schedule_options asked = read_options(options, "options");
    const Viewer viewer = asked.side == nullptr ? Viewer() : rules.side_named(asked.side);
    made.formats = {AsText, AsJson, AsHtml};
    made.write = std::bind_front(&ArrivalSheets::write,
                                 roll_schedule(rules, game_after(asked.seed, 0), viewer,
                                               progress_of(asked.progress, asked.user)));
  });
}

muster_status muster_format_rules(const muster_compile_options* options, muster_document** document,
                                  muster_error** error) {
  return make_document(document, error, [&](muster_document& made) {
    const muster_compile_options asked = read_options(options, "options");
    made.formats = {AsText};
    made.write = [text = format_rules(platform_of(asked), request_of(asked)).text](OutputFormat) {
      return text;
    };
  });
}

muster_status muster_test(const muster_compile_options* options, muster_progress progress,
                          muster_document** document, muster_error** error) {
  return make_document(document, error, [&](muster_document& made) {
    const muster_compile_options asked = read_options(options, "options");
    const Request request = request_of(asked);
    TestRun run = run_tests(platform_of(asked), {request.ruleset}, request,
                            progress_of(progress, asked.user));
    made.diagnostics.append(*run.sources, run.diagnostics);
    for (const TestRun::Test& test : run.tests)
      made.diagnostics.append(*run.sources, test.result.problems);
    made.formats = {AsText, AsJson};
    made.write = [run = std::move(run)](OutputFormat format) {
      return format == AsJson ? run.as_json() : run.as_text();
    };
  });
}

muster_status muster_document_write(const muster_document* document, muster_format format,
                                    const char** text, muster_error** error) {
  return guarded(error, [&](const Sources*&) {
    const char*& given = cleared(text, "text");
    const muster_document& held = present(document, "document");
    demand(format >= MUSTER_TEXT && format <= MUSTER_HTML, "format", "is not a format");
    const OutputFormat wanted = std::array{AsText, AsJson, AsCsv, AsHtml}.at(format);
    demand(std::ranges::count(held.formats, wanted) > 0, "format",
           "is not one that this document has");
    given = held.written.at(format)
                .get([&](std::string& written) { written = held.write(wanted); })
                .c_str();
  });
}

const muster_diagnostic* muster_document_diagnostic(const muster_document* document, size_t index) {
  return or_null(document, [&] { return item_at(document->diagnostics.items, index); });
}

muster_status muster_document_run(const muster_document* document, size_t index,
                                  muster_results** results, muster_error** error) {
  return guarded(error, [&](const Sources*&) {
    muster_results*& made = cleared(results, "results");
    const std::span<const Results> runs = present(document, "document").runs;
    if (index < runs.size()) made = new_results(runs[index]);
  });
}

void muster_document_free(muster_document* document) { free_handle(document); }
