#include "compiler/source/sources.h"

#include <fmt/format.h>

#include "compiler/source/text.h"

namespace muster {
namespace {

constexpr size_t kLandmarkBytes = 1024;

}  // namespace

Sources::Line Sources::File::line_at(size_t to, size_t from, Line line) const {
  for (size_t at = from; at < to; ++at) {
    if (text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n'))
      line = {line.number + 1, at + 1};
  }
  return line;
}

Span Sources::add(std::string name, std::string text, Renames renames) {
  const auto size = static_cast<uint32_t>(text.size());
  File& file =
      files_.emplace_back(File{std::move(name), std::move(text), {Line()}, std::move(renames)});
  for (size_t at = kLandmarkBytes; at <= size; at += kLandmarkBytes)
    file.landmarks.push_back(file.line_at(at, at - kLandmarkBytes, file.landmarks.back()));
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
  const File& file = files_[span.file];
  const std::string_view whole = file.text;
  const size_t landmark = span.begin / kLandmarkBytes;
  auto [line, start] =
      file.line_at(span.begin, landmark * kLandmarkBytes, file.landmarks[landmark]);
  if (start == 0 && whole.starts_with("\uFEFF") && span.begin >= 3) start = 3;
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
