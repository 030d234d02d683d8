// Reading JSON that may come from anyone.
#include "services/formats/json.h"

#include <algorithm>

#include "compiler/source/limits.h"
#include "services/formats/advice.h"

namespace muster {
namespace {

/// This looks at the text itself, since the parser's own callback takes quadratic time on long
/// lists.
void demand_modest_shape(const Sources& sources, Span text, std::string_view what) {
  const std::string_view json = sources.text(text);
  std::vector<size_t> keys{0};
  bool is_quoted = false;
  for (size_t at = 0; at < json.size(); ++at) {
    const char sign = json[at];
    if (sign == '"') is_quoted = !is_quoted;
    if (sign == '\\') ++at;
    if (is_quoted) continue;
    if (sign == '{' || sign == '[') keys.push_back(0);
    if ((sign == '}' || sign == ']') && keys.size() > 1) keys.pop_back();
    if (sign == ':') ++keys.back();
    if (keys.size() - 1 > limits::kJsonDepth || keys.back() > limits::kJsonKeys) {
      throw Mistake(Code::BadInput, sources.span_of(text, json.substr(at, 1)), "This {} to be {}.",
                    sign == ':' ? "has too many keys" : "is nested too deeply", what);
    }
  }
}

}  // namespace

Json parse_json(const Sources& sources, Span text, std::string_view what) {
  demand_modest_shape(sources, text, what);
  try {
    return Json::parse(sources.text(text));
  } catch (const Json::parse_error& error) {
    const uint32_t at =
        std::min<uint64_t>(text.begin + std::max<size_t>(error.byte, 1) - 1, text.end);
    throw Mistake(Code::BadInput, {text.file, at, at}, "This should be {}, but it {}.", what,
                  at == text.end ? "is cut short" : "stops being JSON here");
  } catch (const Json::out_of_range&) {
    throw Mistake(Code::BadInput, text, "This should be {}, but it has a number that is too large.",
                  what);
  }
}

Json optional_text(const std::optional<std::string>& text) {
  return text ? Json(*text) : Json(nullptr);
}

Json premises_as_json(const std::vector<Premise>& premises) {
  Json list = Json::array();
  for (const Premise& premise : premises) {
    list.push_back({{"kind", kPremiseSorts.at(static_cast<size_t>(premise.sort))},
                    {"name", premise.name},
                    {"text", premise.text}});
    if (premise.remedy) list.back()["option"] = as_option(*premise.remedy);
  }
  return list;
}

Json position_as_json(const Sources& sources, Span span) {
  if (span.file < 0) return nullptr;
  const Sources::Location location = sources.locate(span);
  const Sources::Location end = sources.locate({span.file, span.end, span.end});
  return {{"file", location.name},
          {"line", location.line},
          {"column", location.column},
          {"end_line", end.line},
          {"end_column", end.column}};
}

Json diagnostic_as_json(const Sources& sources, const Diagnostic& diagnostic) {
  Json notes = Json::array();
  for (const Diagnostic::Note& note : diagnostic.notes) {
    notes.push_back(
        {{"position", position_as_json(sources, note.span)}, {"message", note.message}});
  }
  return {{"severity", diagnostic.severity == Diagnostic::Severity::Error ? "error" : "warning"},
          {"code", name_of(diagnostic.code)},
          {"position", position_as_json(sources, diagnostic.span)},
          {"message", diagnostic.message},
          {"notes", notes}};
}

std::string json_line(const Json& value) {
  // Escaping all but ASCII keeps control characters of any range away from a terminal.
  return value.dump(-1, ' ', true, Json::error_handler_t::replace);
}

std::string json_text(const Json& document) {
  std::string text = "{";
  for (const auto& [key, value] : document.items()) {
    text += (text.size() > 1 ? ",\n \"" : "\"") + key + "\": ";
    if (!value.is_array() || value.empty() || !value.front().is_object()) {
      text += json_line(value);
      continue;
    }
    for (const Json& entry : value) {
      text += (&entry == &value.front() ? "[\n  " : ",\n  ") + json_line(entry);
    }
    text += "]";
  }
  return text + "}\n";
}

}  // namespace muster
