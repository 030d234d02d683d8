#include "tools/cli/analysis.h"

#include <algorithm>

#include "compiler/check/units.h"
#include "compiler/source/text.h"
#include "services/analysis.h"
#include "services/results/layout.h"
#include "services/results/write.h"
#include "tools/cli/workspace.h"

namespace muster {
namespace {

constexpr int64_t kMostRuns = 10'000;

struct Run {
  Request request;
  std::vector<std::pair<std::string, std::string>> swept;
};

/// FROM..TO in steps of one, or a list.
std::vector<std::string> values_in(const Sources& sources, Span span) {
  std::string_view text = sources.text(span);
  std::vector<std::string> values;
  if (const size_t dots = text.find(".."); dots != std::string_view::npos) {
    const auto from = read_hundredths(trimmed(text.substr(0, dots)));
    const auto to = read_hundredths(trimmed(text.substr(dots + 2)));
    if (!from || !to || *from % 100 != 0 || *to % 100 != 0 || *from > *to) {
      throw Mistake(Code::BadOption, span,
                    "A range runs upwards between whole numbers, as in 2..6.");
    }
    for (int64_t value = *from / 100; value <= *to / 100 && std::ssize(values) <= kMostRuns;
         ++value) {
      values.push_back(std::to_string(value));
    }
    return values;
  }
  while (!text.empty()) {
    const size_t comma = std::min(text.find(','), text.size());
    values.emplace_back(trimmed(text.substr(0, comma)));
    text.remove_prefix(std::min(comma + 1, text.size()));
  }
  return values;
}

std::vector<Run> plan_runs(const Options& options, Library& library) {
  std::vector<Run> runs{{options.request, {}}};
  const Compilation base =
      options.sweeps.empty() ? Compilation{} : compile(options.request, library);
  // The first run will report what is wrong with the rules.
  if (!base.program) return runs;
  for (const std::string& sweep : options.sweeps) {
    const Span span = library.sources().add("--sweep", sweep);
    const size_t sign = sweep.find('=');
    if (sign == std::string::npos || sign + 1 == sweep.size()) {
      throw Mistake(Code::BadOption, span,
                    "This needs a name, '=' and values, as in hand_size=2..6 or night=no,yes.");
    }
    const std::string name(trimmed(std::string_view(sweep).substr(0, sign)));
    std::vector<std::string> known;
    std::ranges::transform(base.outline.settings, std::back_inserter(known),
                           &Outline::Setting::name);
    const bool is_setting = std::ranges::count(known, name) > 0;
    if (!is_setting && std::ranges::count(base.policies, name) == 0) {
      known.insert(known.end(), base.policies.begin(), base.policies.end());
      throw Mistake(Code::BadOption, span, "The rules have no setting or choice '{}'.{}", name,
                    suggestion(name, known));
    }
    const std::vector<std::string> values =
        values_in(library.sources(), {span.file, static_cast<uint32_t>(sign) + 1, span.end});
    if (std::ssize(runs) * std::ssize(values) > kMostRuns) {
      throw Mistake(Code::BadOption, span, "A sweep can have at most {} runs.", kMostRuns);
    }
    std::vector<Run> more;
    for (const Run& run : runs) {
      for (const std::string& value : values) {
        Run& next = more.emplace_back(run);
        (is_setting ? next.request.settings : next.request.choices)
            .push_back(fmt::format("{}={}", name, value));
        next.swept.emplace_back(name, value);
      }
    }
    runs = std::move(more);
  }
  return runs;
}

}  // namespace

Analysis analyse_request(const Options& options, const Request& request, const Analyser& analyse) {
  const SharedRules rules = compile_to_play(options, request);
  try {
    return rules ? analyse(options, *rules) : Analysis{};
  } catch (const GameStopped& stopped) {
    print_diagnostics(rules->sources(), stopped.reasons);
    if (!options.from.empty()) return {};
    fmt::print(stderr,
               "To see that game roll by roll, use 'muster run' on the same rules with --seed {} "
               "--game {}\n",
               options.game.seed, stopped.game);
  } catch (const Stopped& stopped) {
    print_diagnostics(rules->sources(), stopped.reasons);
  }
  return {};
}

Status write_results(const Options& options, const std::vector<Results>& runs) {
  // A shard in which no game meets a rare condition still counts towards the whole.
  const bool is_shard = options.format == OutputFormat::AsJson;
  for (const Results& run : runs) {
    if (run.is_exact || run.counted > 0) continue;
    fmt::print(stderr,
               "--given:1:1: {}: This condition was met in none of the {} games. It is "
               "impossible, or too rare: 'muster odds' can tell which.\n",
               is_shard ? "warning" : "error", with_commas(run.games));
    if (!is_shard) return kFailed;
  }
  const bool sweeps = !runs.front().swept.empty();
  if (options.format == OutputFormat::AsText) {
    write_output(options, sweeps ? sweep_as_text(runs) : results_as_text(runs.front()));
  }
  if (options.format == OutputFormat::AsJson) {
    write_output(options, sweeps ? sweep_as_json(runs) : results_as_json(runs.front()));
  }
  if (options.format == OutputFormat::AsCsv) write_output(options, results_as_csv(runs));
  return kDone;
}

Status analyse_and_write(const Options& options, const Analyser& analyse) {
  Library library = open_library(options);
  std::vector<Run> runs;
  try {
    runs = plan_runs(options, library);
  } catch (const Mistake& mistake) {
    print_diagnostics(library.sources(), {mistake.diagnostic});
    return kFailed;
  }

  Status status = kDone;
  std::vector<Results> all;
  for (const Run& run : runs) {
    Analysis analysis = analyse_request(options, run.request, analyse);
    status = std::max(status, analysis.status);
    if (!analysis.results) break;
    all.push_back(std::move(*analysis.results));
    all.back().swept = run.swept;
    if (status == kInterrupted) break;
  }
  if (all.empty() || (all.size() < runs.size() && status != kInterrupted)) return status;
  return std::max(status, write_results(options, all));
}

}  // namespace muster
