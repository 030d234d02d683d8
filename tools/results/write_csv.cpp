#include <fmt/format.h>

#include "runtime/ir/describe.h"
#include "tools/results/layout.h"
#include "tools/results/write.h"

namespace muster {

using Style = ir::Format::Style;

std::string value_as_csv(const ir::Program& program, const ir::Format& format, int32_t value) {
  if (value == ir::kNone) return "";
  const bool is_number = format.style == Style::Number || format.style == Style::Turn ||
                         format.style == Style::Duration;
  if (is_number && value < ir::kFirstWord) {
    return fmt::format("{:.10g}", static_cast<double>(value) / format.scale);
  }
  return csv_text(ir::describe(program, format, value));
}

std::string results_as_csv(const Results& results) {
  const ir::Program& program = *results.program;
  const auto& starts = program.calendar.turn_starts;
  std::string text = "measure,subject,side,turn,value,time,probability,count\n";
  for (const Distribution& distribution : results.distributions) {
    const ir::Format& format = results.format_of(distribution);
    const std::string about =
        fmt::format("{},{},{},{}", csv_text(distribution.measure->name),
                    csv_text(results.subject_of(distribution).value_or("")),
                    csv_text(results.side_of(distribution).value_or("")),
                    distribution.turn > 0 ? std::to_string(distribution.turn) : "");
    for (const Outcome& outcome : distribution.outcomes) {
      const int32_t turn = format.style == Style::Turn ? outcome.value : distribution.turn;
      const std::string time =
          turn > 0 && !starts.empty() ? ir::describe_time(program.calendar, starts[turn - 1]) : "";
      text += fmt::format("{},{},{},{},{}\n", about, value_as_csv(program, format, outcome.value),
                          csv_text(time), outcome.probability, outcome.count);
    }
  }
  return text;
}

}  // namespace muster
