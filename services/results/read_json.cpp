// Reading JSON that may come from anyone.
#include <algorithm>

#include "compiler/source/limits.h"
#include "services/results/json.h"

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
    if (keys.size() > limits::kJsonDepth || keys.back() > limits::kJsonKeys) {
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

}  // namespace muster
