#include "services/formats/layout.h"

#include <algorithm>

#include "compiler/source/text.h"

namespace muster {
namespace {

constexpr size_t kPageWidth = 96;
constexpr size_t kWidestLabel = 34;

std::string shortened(std::string text) {
  if (display_width(text) <= kWidestLabel) return text;
  while (display_width(text) >= kWidestLabel || find_bad_utf8(text)) text.pop_back();
  return text + "\u2026";
}

}  // namespace

void TextTable::add(std::vector<std::string> cells) {
  for (std::string& cell : cells) cell = printable(cell);
  cells.front() = shortened(cells.front());
  rows_.push_back(std::move(cells));
}

void TextTable::add_heading(const std::string& text) { rows_.push_back({printable(text)}); }

std::string TextTable::text() const {
  std::vector<size_t> widths;
  for (const auto& row : rows_) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t column = 0; column < row.size() && row.size() > 1; ++column) {
      widths[column] = std::max(widths[column], display_width(row[column]));
    }
  }
  std::string text;
  for (const auto& row : rows_) {
    std::string line = row.front();
    for (size_t column = 1; column < row.size(); ++column) {
      const size_t after_label = column == 1 ? widths[0] - display_width(row[0]) : 0;
      line += std::string(after_label + 2 + widths[column] - display_width(row[column]), ' ') +
              row[column];
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

std::string wrapped(std::string_view first, std::string_view paragraph) {
  const std::string words = printable(paragraph);
  const size_t indent = display_width(first);
  std::string text(first);
  size_t width = indent;
  for (size_t start = 0; start < words.size();) {
    const std::string_view word =
        std::string_view(words).substr(start, words.find(' ', start) - start);
    if (width > indent) {
      const bool fits = width + 1 + display_width(word) <= kPageWidth;
      text += fits ? " " : "\n" + std::string(indent, ' ');
      width = fits ? width + 1 : indent;
    }
    text += word;
    width += display_width(word);
    start += word.size() + 1;
  }
  return text + "\n";
}

std::string csv_text(std::string_view text) { return csv_text_between(text, ','); }

std::string csv_text_between(std::string_view text, char separator) {
  std::string cell = printable(text);
  if (cell.find_first_of("=+-@") == cell.find_first_not_of(' ') && !trimmed(cell).empty() &&
      cell != "-") {
    cell.insert(0, "'");
  }
  if (cell.find_first_of(std::string{'"', ';', separator}) == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char byte : cell) quoted += byte == '"' ? std::string("\"\"") : std::string(1, byte);
  return quoted + '"';
}

}  // namespace muster
