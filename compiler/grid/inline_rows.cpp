#include "compiler/grid/inline_rows.h"

#include <algorithm>
#include <functional>

#include "compiler/grid/markdown.h"
#include "compiler/source/diagnostics.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

bool starts_with_bar(std::string_view line) { return trimmed(line).starts_with(kBar); }

bool has_bar(std::string_view line) { return find_bar(line) != std::string_view::npos; }

bool has_tab(std::string_view line) { return line.find('\t') != std::string_view::npos; }

bool expects_rows(std::string_view line) {
  constexpr std::string_view kSpaces = " \t\n\v\f\r";
  const std::string_view code = line.substr(0, line.find('#'));
  std::vector<std::string_view> words;
  for (size_t start = code.find_first_not_of(kSpaces); start != std::string_view::npos;
       start = code.find_first_not_of(kSpaces, start + words.back().size())) {
    words.push_back(code.substr(start, code.find_first_of(kSpaces, start) - start));
  }
  if (!words.empty() && words.front() == "given") words.erase(words.begin());
  if (words.size() < 2 || line.find('"') < line.find('#')) return false;
  const std::string_view sort = words[words[0] == "change" ? 1 : 0];
  return sort == "table" || sort == "roster" || (words[0] == "change" && words.size() == 2) ||
         (words[0] == "add" && words.size() == 3);
}

/// Tabs can line up the bars of Markdown, and a spreadsheet's cell can have a bar in it.
bool heads_markdown(std::string_view header, std::string_view next) {
  return !starts_with_bar(header) && has_bar(header) &&
         (!has_tab(trimmed(header)) || (has_bar(next) && is_rule_line(first_row(next, kBar))));
}

enum class Unmarked : uint8_t { TabbedHeader, TabbedRow, Markdown };

void each_unmarked_row(std::string_view text,
                       const std::function<void(std::string_view, Unmarked)>& visit) {
  bool is_expected = false;
  std::optional<Unmarked> last;
  bool follows_bar = false;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(first_line(text).size());
    const std::string_view words = trimmed(line);
    // Markdown can leave the first bar off any row. A statement has one only in a text or a
    // comment.
    const bool goes_on_without_bar =
        follows_bar && !starts_with_bar(line) &&
        find_bar(line) < std::min(line.find_first_of("\"#\t"), line.find("\u201C"));
    follows_bar = starts_with_bar(line) || goes_on_without_bar;
    if (goes_on_without_bar && !last) {
      visit(line, Unmarked::Markdown);
      continue;
    }
    const bool is_markdown = last == Unmarked::Markdown;
    if (words.empty() && (!last || has_tab(line))) continue;
    // A row can start with a number such as #1.
    const bool is_numbered =
        is_markdown && words.size() > 1 && is_digit(words[1]) && has_bar(words);
    if (words.starts_with('#') && !has_tab(words) && !is_numbered) continue;
    if (is_markdown ? has_bar(line)
                    : is_expected && !last && heads_markdown(line, first_line(text))) {
      last = Unmarked::Markdown;
    } else if (is_expected && !is_markdown && has_tab(last ? line : words) &&
               !starts_with_bar(line) && words != "}") {
      last = last ? Unmarked::TabbedRow : Unmarked::TabbedHeader;
    } else {
      last.reset();
    }
    if (last) visit(line, *last);
    is_expected = last || expects_rows(line);
  }
}

Row tabbed_row(std::string_view line, size_t indent, size_t least_cells) {
  Row row{.written = line};
  for (; indent > 0; --indent) line.remove_prefix(line.find('\t') + 1);
  while (!line.empty()) {
    const size_t end = std::min(line.find('\t'), line.size());
    const std::string_view cell = trimmed(line.substr(0, end));
    row.cells.push_back({without_marks(cell), cell});
    line.remove_prefix(std::min(end + 1, line.size()));
  }
  // Editors drop the tabs of empty cells at the end of a line, and spreadsheets add more.
  while (row.cells.back().written.empty()) row.cells.pop_back();
  row.cells.resize(std::max(row.cells.size(), least_cells), {"", line});
  return row;
}

}  // namespace

std::vector<std::string_view> find_unmarked_rows(std::string_view text) {
  std::vector<std::string_view> rows;
  each_unmarked_row(text, [&](std::string_view row, Unmarked) { rows.push_back(row); });
  return rows;
}

size_t count_implied_cells(std::string_view text) {
  size_t implied = 0;
  size_t in_header = 0;
  each_unmarked_row(text, [&](std::string_view row, Unmarked sort) {
    const size_t tabs = std::ranges::count(row, '\t');
    if (sort == Unmarked::TabbedHeader) in_header = tabs;
    if (sort == Unmarked::TabbedRow) implied += in_header - std::min(tabs, in_header);
  });
  return implied;
}

std::vector<Row> split_rows(const std::vector<std::string_view>& lines) {
  const bool is_markdown =
      !lines.empty() && (starts_with_bar(lines.front()) ||
                         heads_markdown(lines.front(), lines.size() > 1 ? lines[1] : ""));
  const auto is_barred = [&](std::string_view line) {
    return starts_with_bar(line) || (is_markdown && has_bar(line));
  };
  // A tab at the start of a row is an empty cell, unless every row has it.
  size_t indent = std::string_view::npos;
  for (const std::string_view line : lines) {
    if (is_barred(line)) continue;
    indent = std::min<size_t>(
        indent, std::ranges::count(line.substr(0, line.find_first_not_of(" \t")), '\t'));
  }
  std::vector<Row> rows;
  rows.reserve(lines.size());
  for (const std::string_view line : lines) {
    rows.push_back(is_barred(line)
                       ? first_row(line, kBar)
                       : tabbed_row(line, indent, rows.empty() ? 0 : rows.front().cells.size()));
  }
  return rows;
}

Grid read_rows(const Sources& sources, const std::vector<Span>& lines) {
  if (lines.empty()) return {};
  std::vector<std::string_view> texts;
  texts.reserve(lines.size());
  for (const Span line : lines) texts.push_back(sources.text(line));
  Grid grid = grid_of(sources, lines.front(), split_rows(texts));
  if (grid.empty()) throw Mistake(Code::TableShape, lines.front(), "This row has no cells.");
  demand_even_rows(grid);
  return grid;
}

}  // namespace muster
