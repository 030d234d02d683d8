#include "services/analysis/sweep.h"

#include <algorithm>
#include <memory>
#include <set>

#include "compiler/check/units.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

constexpr int64_t kMostRuns = 10'000;

struct Run {
  Request request;
  SweptValues swept;
};

/// Whether two values are really one number, such as 1,000.
bool ends_in_thousands(std::string_view before, std::string_view after) {
  return is_digits(before) && before.size() < 3 && !before.starts_with('0') && is_digits(after) &&
         after.size() == 3 && after.starts_with('0');
}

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
    const std::string_view value = text.substr(0, comma);
    if (!values.empty() && ends_in_thousands(values.back(), value)) {
      throw Mistake(Code::BadOption, span,
                    "Commas separate the values of a sweep, so write {0},{1} as {0}{1}.",
                    values.back(), value);
    }
    values.emplace_back(trimmed(value));
    text.remove_prefix(std::min(comma + 1, text.size()));
  }
  return values;
}

std::vector<Run> plan_runs(const CompiledRules& rules, const std::vector<std::string>& ranges,
                           Sources& sources) {
  std::vector<Run> runs{{rules.request(), {}}};
  const Compilation& base = rules.compilation();
  for (const std::string& sweep : ranges) {
    const Span span = sources.add("--sweep", sweep);
    const size_t sign = sweep.find('=');
    if (sign == std::string::npos || sign + 1 == sweep.size()) {
      throw Mistake(Code::BadOption, span,
                    "This needs a name, '=' and values, as in hand_size=2..6 or night=no,yes.");
    }
    const std::string name(trimmed(std::string_view(sweep).substr(0, sign)));
    if (std::ranges::count(runs.front().swept, name, &SweptValues::value_type::first) > 0)
      throw Mistake(Code::BadOption, span, "'{}' is swept twice.", name);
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
        values_in(sources, {span.file, static_cast<uint32_t>(sign) + 1, span.end});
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

void add_warnings(const CompiledRules& rules, std::set<std::string>& known, Sweep& sweep) {
  Remarks fresh{rules.shared_sources(), {}};
  for (const Diagnostic& warning : rules.compilation().diagnostics) {
    if (known.insert(render(rules.sources(), warning)).second) fresh.diagnostics.push_back(warning);
  }
  if (!fresh.diagnostics.empty()) sweep.warnings.push_back(std::move(fresh));
}

/// Adds one run to the sweep, unless it is stopped before it has anything.
void analyse(const CompiledRules& rules, Batch batch, const Progress& progress, Sweep& sweep) {
  batch.progress = progress;
  std::optional<Results> results = simulate_rules(rules, batch);
  sweep.was_stopped = !results || results->interrupted;
  // A run that was stopped before any game met the condition has nothing to show.
  const bool is_blank = results && results->interrupted && results->counted == 0;
  if (results && (!is_blank || sweep.runs.empty())) sweep.runs.push_back(std::move(*results));
}

void analyse(const CompiledRules& rules, SolverOptions solver, const Progress& progress,
             Sweep& sweep) try {
  solver.progress = progress;
  Solution solution = solve_rules(rules, solver);
  sweep.runs.push_back(std::move(solution.results));
  if (!solution.obstacles.empty())
    sweep.obstacles.push_back({rules.request(), {rules.shared_sources(), solution.obstacles}});
} catch (const Cancelled&) {
  sweep.was_stopped = true;
}

}  // namespace

Sweep sweep_rules(const SharedRules& rules, const std::vector<std::string>& ranges,
                  const Method& method, const Progress& progress) {
  const auto sources = std::make_shared<Sources>();
  std::vector<Run> runs;
  try {
    runs = plan_runs(*rules, ranges, *sources);
  } catch (const Mistake& mistake) {
    throw JobFailure(sources, {mistake.diagnostic});
  }

  std::set<std::string> warned;
  for (const Diagnostic& warning : rules->compilation().diagnostics)
    warned.insert(render(rules->sources(), warning));
  Sweep sweep;
  for (size_t number = 0; number < runs.size() && !sweep.was_stopped; ++number) {
    const SharedRules varied = ranges.empty() ? rules : rules->with(runs[number].request);
    varied->demand_sound();
    add_warnings(*varied, warned, sweep);
    const Progress of_run = [&](uint64_t done, uint64_t total) {
      return !progress || progress((number * total) + done, runs.size() * total);
    };
    std::visit([&](const auto& how) { analyse(*varied, how, of_run, sweep); }, method);
    if (sweep.runs.size() > number) sweep.runs.back().swept = runs[number].swept;
    // A short run is over before its first report.
    const auto* batch = std::get_if<Batch>(&method);
    const uint64_t whole = batch == nullptr ? 1 : batch->games;
    if (!sweep.was_stopped && number + 1 < runs.size()) sweep.was_stopped = !of_run(whole, whole);
  }
  for (size_t number = sweep.runs.size(); number < runs.size() && !ranges.empty(); ++number)
    sweep.not_run.push_back(std::move(runs[number].swept));
  return sweep;
}

}  // namespace muster
