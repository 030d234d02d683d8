#include "tools/cli/analysis.h"

#include <algorithm>

#include "compiler/check/units.h"
#include "compiler/source/text.h"
#include "tools/cli/workspace.h"
#include "tools/results/write.h"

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
      throw Mistake(span, "A range runs upwards between whole numbers, as in 2..6.");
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
      throw Mistake(span,
                    "This needs a name, '=' and values, as in hand_size=2..6 or night=no,yes.");
    }
    const std::string name(trimmed(std::string_view(sweep).substr(0, sign)));
    const bool is_setting = std::ranges::count(base.settings, name) > 0;
    if (!is_setting && std::ranges::count(base.policies, name) == 0) {
      std::vector<std::string> known = base.settings;
      known.insert(known.end(), base.policies.begin(), base.policies.end());
      throw Mistake(span, "The rules have no setting or choice '{}'.{}", name,
                    suggestion(name, known));
    }
    const std::vector<std::string> values =
        values_in(library.sources(), {span.file, static_cast<uint32_t>(sign) + 1, span.end});
    if (std::ssize(runs) * std::ssize(values) > kMostRuns) {
      throw Mistake(span, "A sweep can have at most {} runs.", kMostRuns);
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

Status analyse_and_write(const Options& options, const Analyser& analyse) {
  Library library = open_library(options);
  std::vector<Run> runs;
  try {
    runs = plan_runs(options, library);
  } catch (const Mistake& mistake) {
    print_diagnostics(library, {mistake.diagnostic});
    return kFailed;
  }

  Status status = kDone;
  std::vector<Results> all;
  for (const Run& run : runs) {
    Analysis analysis = analyse(options, run.request, library);
    status = std::max(status, analysis.status);
    if (!analysis.results) break;
    all.push_back(std::move(*analysis.results));
    all.back().swept = run.swept;
    if (status == kInterrupted) break;
  }
  if (all.empty() || (all.size() < runs.size() && status != kInterrupted)) return status;

  const bool sweeps = !options.sweeps.empty();
  if (options.format == OutputFormat::Text) {
    write_output(options, sweeps ? sweep_as_text(all) : results_as_text(all.front()));
  }
  if (options.format == OutputFormat::Json) {
    write_output(options, sweeps ? sweep_as_json(all) : results_as_json(all.front()));
  }
  if (options.format == OutputFormat::Csv) write_output(options, results_as_csv(all));
  return status;
}

}  // namespace muster
