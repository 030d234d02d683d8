// Results in each of the output formats. docs/results.md describes them.
#pragma once

#include <string>

#include "services/formats/output_format.h"
#include "services/results/results.h"

namespace muster {

std::string results_as_text(const Results& results);
std::string results_as_json(const Results& results);

/// Several results, of one sweep, and the runs that it was stopped before. One that is of no sweep
/// has no extra columns.
std::string sweep_as_text(const std::vector<Results>& runs,
                          const std::vector<SweptValues>& not_run = {});
std::string sweep_as_json(const std::vector<Results>& runs,
                          const std::vector<SweptValues>& not_run = {});
std::string results_as_csv(const std::vector<Results>& runs);

/// Those with swept values are written as a sweep, and otherwise there is only one.
std::string write_results(const std::vector<Results>& runs, OutputFormat format,
                          const std::vector<SweptValues>& not_run = {});

/// Such as "hand_size=4, night=no".
std::string swept_as_text(const SweptValues& swept);
/// A line that names them, or nothing if there are none.
std::string not_run_as_text(const std::vector<SweptValues>& not_run);

/// The title, and how the results were come by.
std::string results_heading(const Results& results);
/// A line for their condition, and for each thing that they leave out.
std::vector<std::string> reservations(const Results& results);
/// A chance that is not quite certain never rounds to 0% or 100%.
std::string percent(double chance);
/// The same for a chance that stands alone, so that none is 0% and a small one keeps its figures.
std::string percent_of_answer(double chance);
/// Whether the chance of yes says all that there is to say of it.
bool is_yes_or_no(const Results& results, const Distribution& distribution);
/// How JSON and CSV say where a figure is from.
inline const char* method_name(bool is_exact) { return is_exact ? "exact" : "simulation"; }
/// The mean of a number, and of the turn on which something happens.
inline bool has_mean(const ir::Format& format) {
  return format.style == ir::Format::Style::Number || format.style == ir::Format::Style::Turn;
}

/// A list under the heading, or nothing if there are none.
std::string premises_as_text(const std::vector<Premise>& premises, std::string_view heading);

/// A value as a cell of CSV, which is empty for none.
std::string value_as_csv(const ir::Program& program, const ir::Format& format, int32_t value);

std::string swept_value_as_csv(const std::string& value);

/// Whether JSON and CSV write a value, which is not none, as a number and not as words.
inline bool is_plain_number(const ir::Format& format, int32_t value) {
  using Style = ir::Format::Style;
  return value < ir::kFirstWord && (format.style == Style::Number || format.style == Style::Turn ||
                                    format.style == Style::Duration);
}

}  // namespace muster
