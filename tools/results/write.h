// Results in each of the output formats. docs/results.md describes them.
#pragma once

#include <string>

#include "tools/results/results.h"

namespace muster {

std::string results_as_text(const Results& results);
std::string results_as_json(const Results& results);
std::string results_as_csv(const Results& results);

/// A list under the heading, or nothing if there are none.
std::string premises_as_text(const std::vector<Premise>& premises, std::string_view heading);

/// A measured value as a CSV cell: a plain number where it is one, and empty for none.
std::string value_as_csv(const ir::Program& program, const ir::Format& format, int32_t value);

}  // namespace muster
