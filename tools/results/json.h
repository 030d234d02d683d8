// Pieces of JSON that several commands write. Including this costs build time.
#pragma once

#include <nlohmann/json.hpp>

#include "tools/results/results.h"

namespace muster {

using Json = nlohmann::ordered_json;

/// The version of every JSON output. Later releases add fields, and change none.
inline constexpr int kJsonFormat = 1;

Json value_as_json(const ir::Program& program, const ir::Format& format, int32_t value);
Json distribution_as_json(const Results& results, const Distribution& distribution);
Json premises_as_json(const std::vector<Premise>& premises);
Json position_as_json(const Sources& sources, Span span);

/// With each entry of a top-level list on a line of its own.
std::string json_text(const Json& document);

}  // namespace muster
