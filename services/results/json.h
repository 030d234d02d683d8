// Pieces of JSON that several commands write. Including this costs build time.
#pragma once

#include <array>
#include <nlohmann/json.hpp>

#include "runtime/interpreter/game.h"
#include "services/results/results.h"

namespace muster {

using Json = nlohmann::ordered_json;

/// The version of every JSON output. Later releases add fields, and change none.
inline constexpr int kJsonFormat = 1;

Json value_as_json(const ir::Program& program, const ir::Format& format, int32_t value);
Json distribution_as_json(const Results& results, const Distribution& distribution);
/// What one game has left in its measures.
Json measures_as_json(const ir::Program& program, const Game& game);
Json premises_as_json(const std::vector<Premise>& premises);
Json position_as_json(const Sources& sources, Span span);
Json diagnostic_as_json(const Sources& sources, const Diagnostic& diagnostic);
Json optional_text(const std::optional<std::string>& text);

/// The names of `ir::Measure::Timing` and of `Premise::Sort`.
inline constexpr std::array kMeasureTimings{"at_end", "first_turn_when", "each_turn"};
inline constexpr std::array kPremiseSorts{"event", "fact", "policy", "reading"};

/// Throws `Mistake` at the place where the text stops being JSON, and says that it should be
/// `what`.
Json parse_json(const Sources& sources, Span text, std::string_view what);

/// On one line, in ASCII.
std::string json_line(const Json& value);
/// With each entry of a top-level list on a line of its own.
std::string json_text(const Json& document);

}  // namespace muster
