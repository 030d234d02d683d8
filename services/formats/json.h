// Pieces of JSON that several jobs read and write. Including this costs build time.
#pragma once

#include <nlohmann/json.hpp>

#include <array>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/outline/premise.h"
#include "compiler/source/diagnostics.h"

/// Left to itself, the library would wrap 2^32 round to 0, and make anything at all of 1e308.
template <std::integral Whole>
  requires(!std::same_as<Whole, bool>)
struct nlohmann::adl_serializer<Whole> {
  static void to_json(auto& json, Whole number) { nlohmann::to_json(json, number); }

  template <class Json>
  static void from_json(const Json& json, Whole& number) {
    const auto* positive = json.template get_ptr<const uint64_t*>();
    const auto* other = json.template get_ptr<const int64_t*>();
    const bool fits = positive != nullptr ? std::in_range<Whole>(*positive)
                                          : other != nullptr && std::in_range<Whole>(*other);
    if (!fits) throw Json::type_error::create(302, "this is not a whole number in range", &json);
    nlohmann::from_json(json, number);
  }
};

namespace muster {

using Json = nlohmann::ordered_json;

/// The version of every JSON output. Later releases add fields, and change none.
inline constexpr int kJsonFormat = 1;

Json premises_as_json(const std::vector<Premise>& premises);
Json position_as_json(const Sources& sources, Span span);
Json diagnostic_as_json(const Sources& sources, const Diagnostic& diagnostic);
Json optional_text(const std::optional<std::string>& text);

/// The names of `Premise::Sort`.
inline constexpr std::array kPremiseSorts{"event", "fact", "policy", "reading"};

/// Throws `Mistake` at the place where the text stops being JSON, and says that it should be
/// `what`.
Json parse_json(const Sources& sources, Span text, std::string_view what);

/// On one line, in ASCII.
std::string json_line(const Json& value);
/// With each entry of a top-level list on a line of its own.
std::string json_text(const Json& document);

}  // namespace muster
