#include <fmt/format.h>

#include "compiler/check/units.h"
#include "runtime/ir/describe.h"
#include "services/formats/layout.h"
#include "services/results/write.h"

namespace muster {

namespace {

using Style = ir::Format::Style;

std::string lines_of(const Results& results, const Distribution& distribution,
                     const std::string& swept) {
  const ir::Program& program = *results.program;
  const auto& starts = program.calendar.turn_starts;
  const ir::Format& format = results.format_of(distribution);
  const std::string about =
      fmt::format("{}{},{},{},{}", swept, csv_text(distribution.measure->name),
                  csv_text(results.subject_of(distribution).value_or("")),
                  csv_text(results.side_of(distribution).value_or("")),
                  distribution.turn > 0 ? std::to_string(distribution.turn) : "");
  std::string text;
  const std::vector<double> totals = results.running_totals(distribution);
  for (size_t at = 0; at < totals.size(); ++at) {
    const Outcome& outcome = distribution.outcomes[at];
    const int32_t turn = format.style == Style::Turn ? outcome.value : distribution.turn;
    const std::string time =
        turn > 0 && !starts.empty() ? ir::describe_time(program.calendar, starts[turn - 1]) : "";
    // A spreadsheet would turn a bare 5/12 into a date.
    const std::string fraction = outcome.fraction ? "'" + outcome.fraction->get_str() : "";
    const std::string count = distribution.is_exact ? "" : std::to_string(outcome.count);
    text += fmt::format("{},{},{},{},{},{}\n", about, value_as_csv(program, format, outcome.value),
                        csv_text(time), outcome.probability, totals[at],
                        results.is_completed ? fmt::format("{},{},{}", fraction, count,
                                                           method_name(distribution.is_exact))
                                             : fraction + count);
  }
  return text;
}

}  // namespace

std::string value_as_csv(const ir::Program& program, const ir::Format& format, int32_t value) {
  if (value == ir::kNone) return "";
  if (!is_plain_number(format, value)) return csv_text(ir::describe(program, format, value));
  if (format.digits > 0) return ir::describe(program, format, value);
  if (format.scale == 1) return std::to_string(value);
  return fmt::format("{:.10g}", static_cast<double>(value) / format.scale);
}

std::string swept_value_as_csv(const std::string& value) {
  return read_hundredths(value) ? value : csv_text(value);
}

std::string results_as_csv(const std::vector<Results>& runs) {
  std::string text;
  for (const auto& [name, value] : runs.front().swept) text += csv_text(name) + ",";
  const char* evidence = runs.front().is_exact ? "fraction" : "count";
  text += fmt::format("measure,subject,side,turn,value,time,probability,cumulative,{}\n",
                      runs.front().is_completed ? "fraction,count,method" : evidence);
  for (const Results& results : runs) {
    std::string swept;
    for (const auto& [name, value] : results.swept) {
      swept += swept_value_as_csv(value) + ",";
    }
    for (const Distribution& distribution : results.distributions) {
      text += lines_of(results, distribution, swept);
    }
  }
  return text;
}

}  // namespace muster
