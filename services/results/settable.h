// The parts of a description that help to name a field or a cell in an option.
#pragma once

#include <string>

#include "services/formats/json.h"
#include "services/rules/compiled_rules.h"

namespace muster {

/// As they stand after every mod and option.
Json tables_as_json(const CompiledRules& rules);
std::string tables_as_text(const CompiledRules& rules);

/// A line for each roster, deck and table, with the name of one value in it.
std::string examples_to_set(const CompiledRules& rules);

/// Rows between bars, with the columns lined up.
std::string barred_rows(const std::vector<std::vector<std::string>>& rows, std::string_view indent);

}  // namespace muster
