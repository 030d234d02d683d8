#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "compiler/source/text.h"
#include "services/formats/layout.h"
#include "services/results/difference.h"
#include "services/results/write.h"

namespace muster {

std::string swept_as_text(const SweptValues& swept) {
  std::vector<std::string> parts;
  parts.reserve(swept.size());
  for (const auto& [name, value] : swept) parts.push_back(fmt::format("{}={}", name, value));
  return printable(fmt::format("{}", fmt::join(parts, ", ")));
}

std::string not_run_as_text(const std::vector<SweptValues>& not_run) {
  constexpr size_t kMostNamed = 12;
  if (not_run.empty()) return "";
  if (not_run.size() > kMostNamed) {
    return fmt::format("Not run: the last {} runs, from {} to {}\n", with_commas(not_run.size()),
                       swept_as_text(not_run.front()), swept_as_text(not_run.back()));
  }
  std::vector<std::string> labels(not_run.size());
  std::ranges::transform(not_run, labels.begin(), swept_as_text);
  return fmt::format("Not run: {}\n", fmt::join(labels, "; "));
}

std::string sweep_as_text(const std::vector<Results>& runs,
                          const std::vector<SweptValues>& not_run) {
  std::vector<std::string> labels;
  size_t widest = 0;
  for (const Results& run : runs) {
    labels.push_back(swept_as_text(run.swept));
    // The heading has the games of the first, and shards of a stopped sweep can differ too.
    if (run.interrupted || (!run.is_completed && run.games != runs.front().games))
      labels.back() += fmt::format(" (cut short at {} games)", with_commas(run.games));
    widest = std::max(widest, display_width(labels.back()));
  }

  // Each result's lines stand together, so that the eye can run down them.
  std::vector<std::string> blocks;
  std::map<std::pair<std::string, int32_t>, size_t> places;
  for (size_t at = 0; at < runs.size(); ++at) {
    const auto add = [&](const Distribution& distribution, const std::string& summary) {
      const std::string title = runs[at].title_of(distribution);
      const auto [place, is_new] = places.try_emplace({title, distribution.subject}, blocks.size());
      if (is_new) blocks.push_back("\n" + printable(title) + "\n");
      blocks[place->second] +=
          fmt::format("  {}{}  {}\n", labels[at],
                      std::string(widest - display_width(labels[at]), ' '), printable(summary));
    };
    for (const Distribution& distribution : runs[at].distributions) {
      const bool is_marked = runs[at].is_completed && !distribution.is_exact;
      add(distribution, summary_of(runs[at], distribution) + (is_marked ? " (sampled)" : ""));
    }
    for (const Distribution& distribution : runs[at].unsolved) {
      add(distribution, "too large to solve");
    }
  }

  const Results& first = runs.front();
  std::vector<Premise> premises = first.premises;
  std::erase_if(premises, [&](const Premise& premise) {
    return std::ranges::any_of(runs, [&](const Results& run) {
      return std::ranges::count(run.premises, premise.text, &Premise::text) == 0;
    });
  });
  const Results& least_sure = *std::ranges::min_element(
      runs, {}, [](const Results& run) { return std::pair(run.is_exact, run.counted); });
  std::string text = results_heading(first);
  if (first.is_completed && !least_sure.is_exact) {
    text = fmt::format(
        "{}\nExact odds, but for those that are marked as sampled: {} games of seed {}\n",
        printable(first.program->title), with_commas(least_sure.games), least_sure.first.seed);
  }
  for (size_t at = 0; at < runs.size(); ++at) {
    for (const std::string& line : reservations(runs[at])) text += labels[at] + ": " + line + "\n";
  }
  text += not_run_as_text(not_run) + fmt::format("{}", fmt::join(blocks, ""));
  if (!least_sure.is_exact) {
    text += fmt::format(
        "\nSampling error, 19 times in 20: a chance is within {:.2g} points of the truth.\n",
        least_sure.margin(0.5) * 100);
  }
  return text + premises_as_text(premises, "\nAll of these results rest on:");
}

std::string write_results(const std::vector<Results>& runs, OutputFormat format,
                          const std::vector<SweptValues>& not_run) {
  const bool sweeps = !runs.front().swept.empty();
  if (format == OutputFormat::AsCsv) return results_as_csv(runs);
  if (format == OutputFormat::AsJson)
    return sweeps ? sweep_as_json(runs, not_run) : results_as_json(runs.front());
  return sweeps ? sweep_as_text(runs, not_run) : results_as_text(runs.front());
}

}  // namespace muster
