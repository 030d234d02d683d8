// Simulating, solving and merging.
#include "api/c/results.h"

#include <cmath>

#include "api/c/options.h"
#include "api/c/ruleset.h"
#include "services/analysis/analysis.h"
#include "services/results/game_columns.h"
#include "services/results/merge.h"
#include "services/results/write.h"

using namespace muster;
using namespace muster::api;

struct muster_results : Handle<0x4D755265> {
  struct Figures {
    Texts texts;
    std::vector<muster_distribution> distributions;
    std::vector<std::vector<muster_outcome>> outcomes;
  };

  muster_results(Results made, const Sources& sources, const std::vector<Diagnostic>& remarks)
      : results(std::move(made)), warnings(sources, remarks) {}

  const Figures& figures() const {
    return listed.get([this](Figures& all) {
      for (const Distribution& each : results.distributions) {
        const ir::Format& format = results.format_of(each);
        all.distributions.push_back(
            {each.measure->name.c_str(), all.texts.keep_if_any(results.subject_of(each)),
             all.texts.keep_if_any(results.side_of(each)), each.turn,
             has_mean(format) ? each.mean().value_or(NAN) / format.scale : NAN,
             each.is_exact ? 1 : 0});
        std::vector<muster_outcome>& outcomes = all.outcomes.emplace_back();
        for (const Outcome& outcome : each.outcomes) {
          outcomes.push_back(
              {value_of(*results.program, format, outcome.value, all.texts), outcome.probability,
               outcome.count,
               outcome.fraction ? all.texts.keep(outcome.fraction->get_str()) : nullptr});
        }
      }
    });
  }

  Results results;
  DiagnosticList warnings;
  Lazy<Figures> listed;
  std::array<Lazy<std::string>, MUSTER_CSV + 1> written;
};

namespace {

std::function<bool(const GameRows&)> game_taker(const ir::Program& program,
                                                const muster_simulate_options& options) {
  if (options.take_games == nullptr) return {};
  // The room for the values is kept, since fresh pages cost more than drawing outcomes does.
  return [&program, &options, columns = game_columns(program),
          values = std::vector<double>()](const GameRows& rows) mutable {
    const std::vector<size_t> places = games_that_count(program, rows);
    std::vector<uint64_t> numbers(places.size());
    std::ranges::transform(places, numbers.begin(),
                           [&](size_t place) { return rows.first_game + place; });
    values.resize(places.size() * columns.size());
    auto next = values.begin();
    for (size_t column = 0; column < columns.size(); ++column) {
      const int32_t scale = program.formats[program.measures[columns[column].measure].format].scale;
      const auto cells = rows.column(column);
      for (const size_t place : places) *next++ = as_cell(cells[place], scale);
    }
    return places.empty() ||
           options.take_games(options.user, places.size(), numbers.data(), values.data()) != 0;
  };
}

}  // namespace

muster_results* muster::api::new_results(const Results& results) {
  return new muster_results(results, {}, {});
}

void muster::api::simulate_into(muster_results*& made, const CompiledRules& rules,
                                const muster_simulate_options& options) {
  Batch batch = batch_of(options);
  batch.progress = progress_of(options.progress, options.user);
  batch.take_rows = game_taker(rules.program(), options);
  if (std::optional<Results> played = simulate_rules(rules, batch)) {
    made = new muster_results(std::move(*played), {}, {});
  }
  if (made == nullptr || made->results.interrupted) throw Cancelled();
}

muster_results* muster::api::new_odds(const CompiledRules& rules,
                                      const muster_odds_options* options) {
  if (may_sample(options)) {
    const SolveOrSample how = solve_or_sample_of(options);
    return new_results(answer_rules(rules, how, how.solver.progress).results);
  }
  Solution solution = solve_rules(rules, solver_options_of(options));
  return new muster_results(std::move(solution.results), rules.sources(),
                            as_warnings(solution.obstacles));
}

muster_status muster_simulate(const muster_ruleset* ruleset, const muster_simulate_options* options,
                              muster_results** results, muster_error** error) {
  return guarded(error, [&](const Sources*& sources) {
    muster_results*& made = cleared(results, "results");
    const CompiledRules& rules = *present(ruleset, "ruleset").rules;
    sources = &rules.sources();
    simulate_into(made, rules, read_options(options, "options"));
  });
}

muster_status muster_odds(const muster_ruleset* ruleset, const muster_odds_options* options,
                          muster_results** results, muster_error** error) {
  return guarded(error, [&](const Sources*& sources) {
    muster_results*& made = cleared(results, "results");
    const CompiledRules& rules = *present(ruleset, "ruleset").rules;
    sources = &rules.sources();
    made = new_odds(rules, options);
  });
}

muster_status muster_merge(const char* const* shards, muster_results** results,
                           muster_error** error) {
  Sources texts;
  return guarded(error, [&](const Sources*& sources) {
    muster_results*& made = cleared(results, "results");
    sources = &texts;
    std::vector<Span> spans;
    for (std::string& shard : list_of(shards)) {
      spans.push_back(texts.add(fmt::format("shard {}", spans.size() + 1), std::move(shard)));
    }
    demand(!spans.empty(), "shards", "is empty");
    std::vector<Results> merged = merge_shards(texts, spans);
    if (merged.size() > 1)
      throw Mistake(Code::BadInput, {}, "These are sweeps. Merge each of their runs on its own.");
    const std::vector<Diagnostic> gaps = warn_of_gaps(merged.front());
    made = new muster_results(std::move(merged.front()), texts, gaps);
  });
}

const muster_distribution* muster_results_distribution(const muster_results* results,
                                                       size_t index) {
  return or_null(results, [&] { return item_at(results->figures().distributions, index); });
}

const muster_outcome* muster_results_outcome(const muster_results* results, size_t distribution,
                                             size_t index) {
  return or_null(results, [&] {
    const auto* outcomes = item_at(results->figures().outcomes, distribution);
    return outcomes == nullptr ? nullptr : item_at(*outcomes, index);
  });
}

const muster_diagnostic* muster_results_warning(const muster_results* results, size_t index) {
  return or_null(results, [&] { return item_at(results->warnings.items, index); });
}

muster_status muster_results_write(const muster_results* results, muster_format format,
                                   const char** text, muster_error** error) {
  return guarded(error, [&](const Sources*&) {
    const char*& given = cleared(text, "text");
    const Results& figures = present(results, "results").results;
    demand(format >= MUSTER_TEXT && format <= MUSTER_CSV, "format", "is not a format");
    if (format == MUSTER_TEXT) demand_some_counted(figures);
    const auto write = [&](std::string& written) {
      if (format == MUSTER_TEXT) written = results_as_text(figures);
      if (format == MUSTER_JSON) written = results_as_json(figures);
      if (format == MUSTER_CSV) written = results_as_csv({figures});
    };
    given = results->written.at(format).get(write).c_str();
  });
}

void muster_results_free(muster_results* results) { free_handle(results); }
