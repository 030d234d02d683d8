#include "compiler/source/sources.h"

#include <fmt/format.h>

#include "compiler/source/text.h"

namespace muster {

Span Sources::add(std::string name, std::string text) {
  const auto size = static_cast<uint32_t>(text.size());
  files_.push_back({std::move(name), std::move(text)});
  return {static_cast<int32_t>(files_.size()) - 1, 0, size};
}

std::string_view Sources::text(Span span) const {
  return std::string_view(files_[span.file].text).substr(span.begin, span.end - span.begin);
}

Span Sources::span_of(Span within, std::string_view part) const {
  const auto begin = static_cast<uint32_t>(part.data() - files_[within.file].text.data());
  return {within.file, begin, begin + static_cast<uint32_t>(part.size())};
}

Sources::Location Sources::locate(Span span) const {
  const std::string_view whole = files_[span.file].text;
  size_t line = 1;
  size_t start = whole.starts_with("\uFEFF") && span.begin >= 3 ? 3 : 0;
  for (size_t at = 0; at < span.begin; ++at) {
    if (whole[at] == '\n' || (whole[at] == '\r' && whole.substr(at + 1, 1) != "\n")) {
      ++line;
      start = at + 1;
    }
  }
  const std::string_view before = whole.substr(start, span.begin - start);
  const std::string_view line_text =
      whole.substr(start, whole.find_first_of("\r\n", span.begin) - start);
  return {name(span), line, count_characters(before) + 1, line_text, before};
}

std::string Sources::position(Span span) const {
  const Location location = locate(span);
  return fmt::format("{}:{}:{}", location.name, location.line, location.column);
}

}  // namespace muster
