#include "compiler/syntax/rows.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <sstream>

#include "compiler/source/diagnostics.h"
#include "compiler/source/text.h"

namespace muster::syntax {
namespace {

bool has_bars(std::string_view line) { return trimmed(line).starts_with('|'); }

bool expects_rows(std::string_view line) {
  std::istringstream stream{std::string(line.substr(0, line.find('#')))};
  std::vector<std::string> words{std::istream_iterator<std::string>(stream), {}};
  if (!words.empty() && words.front() == "given") words.erase(words.begin());
  if (words.size() < 2 || line.find('"') < line.find('#')) return false;
  const std::string& sort = words[words[0] == "change" ? 1 : 0];
  return sort == "table" || sort == "roster" || (words[0] == "change" && words.size() == 2) ||
         (words[0] == "add" && words.size() == 3);
}

/// Visits each with whether it is the first of its table.
void each_tabbed_row(std::string_view text,
                     const std::function<void(std::string_view, bool)>& visit) {
  if (text.find('\t') == std::string_view::npos) return;
  bool is_expected = false;
  bool has_begun = false;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(std::min(
        line.size() + (text.substr(line.size()).starts_with("\r\n") ? 2 : 1), text.size()));
    const std::string_view words = trimmed(line);
    if (words.empty() && (!has_begun || line.find('\t') != std::string_view::npos)) continue;
    if (words.starts_with('#') && words.find('\t') == std::string_view::npos) continue;
    const bool has_tabs = (has_begun ? line : words).find('\t') != std::string_view::npos;
    const bool is_first = !has_begun;
    has_begun = is_expected && has_tabs && !has_bars(line) && words != "}";
    if (has_begun) visit(line, is_first);
    is_expected = has_begun || expects_rows(line);
  }
}

}  // namespace

std::vector<std::string_view> find_tabbed_rows(std::string_view text) {
  std::vector<std::string_view> rows;
  each_tabbed_row(text, [&](std::string_view row, bool) { rows.push_back(row); });
  return rows;
}

size_t count_implied_cells(std::string_view text) {
  size_t implied = 0;
  size_t in_header = 0;
  each_tabbed_row(text, [&](std::string_view row, bool is_header) {
    const size_t tabs = std::ranges::count(row, '\t');
    if (is_header) in_header = tabs;
    implied += in_header - std::min(tabs, in_header);
  });
  return implied;
}

std::vector<std::vector<std::string_view>> split_rows(const std::vector<std::string_view>& lines) {
  // A tab at the start of a row is an empty cell, unless every row has it.
  size_t indent = std::string_view::npos;
  for (const std::string_view line : lines) {
    if (!has_bars(line)) {
      indent = std::min<size_t>(
          indent, std::ranges::count(line.substr(0, line.find_first_not_of(" \t")), '\t'));
    }
  }
  std::vector<std::vector<std::string_view>> rows;
  for (std::string_view rest : lines) {
    const char separator = has_bars(rest) ? '|' : '\t';
    if (separator == '|') rest = trimmed(rest).substr(1);
    for (size_t left = separator == '|' ? 0 : indent; left > 0; --left)
      rest.remove_prefix(rest.find('\t') + 1);
    std::vector<std::string_view>& row = rows.emplace_back();
    while (!rest.empty()) {
      const size_t end = std::min(rest.find(separator), rest.size());
      row.push_back(trimmed(rest.substr(0, end)));
      rest.remove_prefix(std::min(end + 1, rest.size()));
    }
    if (separator == '|') continue;
    // Editors drop the tabs of empty cells at the end of a line, and spreadsheets add more.
    while (row.back().empty()) row.pop_back();
    row.resize(std::max(row.size(), rows.front().size()), rest);
  }
  return rows;
}

bool is_rule_line(const std::vector<std::string_view>& row) {
  return std::ranges::all_of(row, [](std::string_view cell) {
    return cell.find_first_not_of("-:") == std::string_view::npos && cell.size() > 1 &&
           cell.find('-') != std::string_view::npos;
  });
}

Grid read_rows(const Sources& sources, const std::vector<Span>& lines) {
  std::vector<std::string_view> texts;
  texts.reserve(lines.size());
  for (const Span line : lines) texts.push_back(sources.text(line));
  const auto rows = split_rows(texts);
  Grid grid;
  for (size_t at = 0; at < rows.size(); ++at) {
    const std::vector<std::string_view>& row = rows[at];
    if (row.empty()) throw Mistake(Code::TableShape, lines[at], "This row has no cells.");
    if (at == 1 && is_rule_line(row)) continue;
    if (row.size() != rows.front().size()) {
      throw Mistake(Code::TableShape, lines[at], "This row has {} cell{}, but the header has {}.",
                    row.size(), row.size() == 1 ? "" : "s", rows.front().size());
    }
    std::vector<Name>& cells = grid.emplace_back();
    for (const std::string_view cell : row) {
      cells.push_back({plain_cell(cell), sources.span_of(lines[at], cell)});
      demand_token_fits(cells.back().span);
    }
  }
  return grid;
}

}  // namespace muster::syntax
