#include "services/analysis/diff.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "services/analysis/significance.h"
#include "services/results/game_columns.h"

namespace muster {
namespace {

/// The values of one side that are held at once while games are paired, which take 16 MB.
constexpr uint64_t kValuesInHand = 1U << 22U;

std::set<std::string> sampled_in(const Results& results) {
  std::set<std::string> keys;
  for (const Distribution& each : results.distributions) {
    if (!each.is_exact) keys.insert(key_of(results, each));
  }
  return keys;
}

/// An exact figure beside a sampled one would differ from it by the whole of the sample's error.
Results sampled_too(const CompiledRules& rules, Answer answer, const std::set<std::string>& keys,
                    const Batch& batch, const Progress& progress) {
  Results& results = answer.results;
  std::set<std::pair<const ir::Measure*, int32_t>> wanted;
  for (const Distribution& each : results.distributions) {
    if (each.is_exact && keys.contains(key_of(results, each)))
      wanted.emplace(each.measure, each.subject);
  }
  if (wanted.empty()) return std::move(results);
  std::erase_if(results.distributions, [&](const Distribution& each) {
    return wanted.contains({each.measure, each.subject});
  });
  for (const auto& [measure, subject] : wanted)
    results.unsolved.push_back({measure, subject, 0, {}});
  results.complete_from(answer.sample ? *answer.sample : sample_rules(rules, batch, progress));
  return std::move(results);
}

/// Its place among the `game_columns`.
size_t column_of(const Results& results, const Distribution& distribution) {
  const ir::Program& program = *results.program;
  const auto width = [&](const ir::Measure& measure) -> size_t {
    return measure.timing == ir::Measure::Timing::EachTurn ? program.turns : 1;
  };
  size_t first = 0;
  for (const ir::Measure& measure : program.measures) {
    if (&measure == distribution.measure) break;
    first += width(measure) * program.subject_count(measure);
  }
  return first + (distribution.subject * width(*distribution.measure)) +
         std::max(distribution.turn - 1, 0);
}

/// Some columns of the games that count.
struct Played {
  Played(const CompiledRules& rules, Batch batch, const std::vector<size_t>& wanted,
         const Progress& progress)
      : columns(wanted.size()) {
    batch.take_rows = [&](const GameRows& rows) {
      const std::vector<size_t> places = games_that_count(rules.program(), rows);
      for (const size_t place : places) games.push_back(rows.first_game + place);
      for (size_t at = 0; at < wanted.size(); ++at) {
        const auto values = rows.column(wanted[at]);
        for (const size_t place : places) columns[at].push_back(values[place]);
      }
      return true;
    };
    simulate_to_the_end(rules, batch, progress);
  }

  std::vector<uint64_t> games;
  std::vector<std::vector<int32_t>> columns;
};

struct Doubt {
  const Difference* difference;
  Contrast contrast;
};

/// Plays the games again, side by side. Returns false if the condition counts other games on each.
bool pair_games(const CompiledRules& before, const CompiledRules& after, const Diff& diff,
                std::vector<Doubt>& doubts, const Batch& batch, const Progress& progress) {
  if (doubts.empty() || diff.before->counted != diff.after->counted) return false;
  std::vector<size_t> earlier_columns;
  std::vector<size_t> later_columns;
  for (const Doubt& doubt : doubts) {
    earlier_columns.push_back(column_of(*diff.before, *doubt.difference->before));
    later_columns.push_back(column_of(*diff.after, *doubt.difference->after));
  }
  const uint64_t stride = std::max<uint64_t>(kValuesInHand / (doubts.size() + 2), 1);
  for (uint64_t done = 0; done < batch.games; done += stride) {
    Batch part = batch;
    part.first.number += done;
    part.games = std::min(stride, batch.games - done);
    const Progress goes_on = [&](uint64_t, uint64_t) {
      return !progress || progress(done, batch.games);
    };
    if (!goes_on(0, 0)) throw Cancelled();
    const Played earlier(before, part, earlier_columns, goes_on);
    const Played later(after, part, later_columns, goes_on);
    if (earlier.games != later.games) return false;
    for (size_t at = 0; at < doubts.size(); ++at) {
      for (size_t game = 0; game < earlier.games.size(); ++game)
        doubts[at].contrast.add_pair(earlier.columns[at][game], later.columns[at][game]);
    }
  }
  return true;
}

void drop_noise(const CompiledRules& before, const CompiledRules& after, Diff& diff,
                const Batch& batch, const Progress& progress) {
  std::vector<Doubt> doubts;
  for (const Difference& each : diff.comparison.differences()) {
    if (!each.is_estimate()) continue;
    Contrast contrast(*diff.before, *diff.after, each, diff.comparison.sampled_pairs());
    if (!contrast.differs_in_all()) doubts.push_back({&each, std::move(contrast)});
  }
  const bool are_paired = pair_games(before, after, diff, doubts, batch, progress);
  std::set<const Distribution*> noise;
  for (const Doubt& doubt : doubts) {
    if (!are_paired || !doubt.contrast.differs_in_pairs()) noise.insert(doubt.difference->after);
  }
  diff.comparison.set_aside([&](const Difference& each) { return noise.contains(each.after); });
}

}  // namespace

std::string Diff::write(OutputFormat format) const {
  if (format == OutputFormat::AsJson) return comparison.as_json();
  return format == OutputFormat::AsCsv ? comparison.as_csv() : comparison.as_text();
}

Request baseline_for(const Request& changed, const std::string& ruleset) {
  return {.ruleset = ruleset,
          .rosters = changed.rosters,
          .events = changed.events,
          .facts = changed.facts,
          .given = changed.given,
          .asks = changed.asks};
}

bool changes_its_ruleset(const Request& request) {
  return !request.mods.empty() || !request.settings.empty() || !request.choices.empty();
}

Diff diff_answers(const CompiledRules& before, Answer earlier, const CompiledRules& after,
                  Answer later, const Batch& batch, const Progress& progress) {
  std::set<std::string> sampled = sampled_in(earlier.results);
  sampled.merge(sampled_in(later.results));
  std::vector<Diagnostic> obstacles_before = std::exchange(earlier.obstacles, {});
  std::vector<Diagnostic> obstacles_after = std::exchange(later.obstacles, {});
  const auto first = std::make_shared<const Results>(
      sampled_too(before, std::move(earlier), sampled, batch, part_of(progress, 0, 4)));
  const auto second = std::make_shared<const Results>(
      sampled_too(after, std::move(later), sampled, batch, part_of(progress, 1, 4)));
  Diff diff{
      first, second, {*first, *second}, std::move(obstacles_before), std::move(obstacles_after)};
  drop_noise(before, after, diff, batch, part_of(progress, 1, 2));
  return diff;
}

Diff diff_rules(const CompiledRules& before, const CompiledRules& after, const SolveOrSample& how,
                const Progress& progress) {
  Answer earlier = answer_rules(before, how, part_of(progress, 0, 3));
  Answer later = answer_rules(after, how, part_of(progress, 1, 3));
  return diff_answers(before, std::move(earlier), after, std::move(later), how.batch,
                      part_of(progress, 2, 3));
}

}  // namespace muster
