#include "compiler/grid/sheet.h"

#include <algorithm>

#include "compiler/grid/markdown_file.h"
#include "compiler/grid/other_formats.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

struct Contents {
  Grid grid;
  /// A Markdown table starts with its header, and a spreadsheet may have a title.
  bool may_have_title = false;
};

Contents contents_of(const Sources& sources, const Sheet& sheet) {
  std::string_view rest = sources.text(sheet.text);
  if (rest.starts_with("\uFEFF")) rest.remove_prefix(3);
  if (const auto other = other_format_of(rest)) {
    throw Mistake(Code::Encoding, sheet.section.span, "'{}' {}", sources.name(sheet.text), *other);
  }
  if (const auto bad = find_bad_utf8(rest)) {
    throw Mistake(Code::Encoding, sources.span_of(sheet.text, rest.substr(*bad, 1)),
                  "This is not text. From a spreadsheet, save the file as 'CSV UTF-8'.");
  }
  const std::optional<char> declared = declared_separator(rest);
  if (declared) rest.remove_prefix(first_line(rest).size());
  const char separator = declared ? *declared : separator_of(rest);
  Contents contents{.may_have_title = separator != kBar && !sheet.section};
  std::vector<Row> rows;
  if (!contents.may_have_title) rows = markdown_table(sources, sheet.text, rest, sheet.section);
  while (contents.may_have_title && !rest.empty()) {
    Row row = first_row(rest, separator);
    rest.remove_prefix(row.written.size());
    if ((row.filled_cells() > 0 || row.is_open) && !is_fence(row.written))
      rows.push_back(std::move(row));
  }
  contents.grid = grid_of(sources, sheet.text, rows);
  if (std::ranges::all_of(contents.grid, is_empty_row)) {
    throw Mistake(Code::TableShape, sheet.text,
                  "This file is empty. It needs at least a header that names its columns.");
  }
  return contents;
}

size_t count_filled(const std::vector<Name>& row) {
  return std::ranges::count_if(row, &Name::operator bool);
}

/// A spreadsheet keeps the separators of columns that are left empty, or that were once used.
void drop_empty_columns(Grid& grid) {
  const size_t width = std::ranges::max(grid, {}, &std::vector<Name>::size).size();
  std::vector<bool> is_used(width);
  for (const std::vector<Name>& row : grid) {
    for (size_t at = 0; at < row.size(); ++at) is_used[at] = is_used[at] || row[at];
  }
  for (std::vector<Name>& row : grid) {
    std::vector<Name> kept;
    for (size_t at = 0; at < row.size(); ++at) {
      if (is_used[at]) kept.push_back(std::move(row[at]));
    }
    row = std::move(kept);
    while (row.size() > grid.front().size() && !row.back()) row.pop_back();
  }
}

Grid from_header(Grid grid, const HeaderMerit& merit, Diagnostics& diagnostics) {
  const auto header = std::ranges::max_element(grid, {}, merit);
  // Sorting a sheet along with its header puts some of its rows above that.
  const auto is_like_data = [&](const std::vector<Name>& row) {
    return count_filled(row) >= std::clamp<size_t>(count_filled(*header), 1, 2);
  };
  if (const auto first = std::find_if(grid.begin(), header, is_like_data); first != header) {
    const auto others = std::count_if(first + 1, header, is_like_data);
    diagnostics.warn(Code::PassedOver, span_of(*first),
                     fmt::format("This row is above the header, so it is passed over{}. If it is "
                                 "data, move the header to the top.",
                                 others == 0 ? "" : fmt::format(" with {} more", others)));
  }
  grid.erase(grid.begin(), header);
  drop_empty_columns(grid);
  return grid;
}

}  // namespace

Grid read_sheet(const Sources& sources, const Sheet& sheet, const HeaderMerit& merit,
                Diagnostics& diagnostics) {
  return from_header(contents_of(sources, sheet).grid, merit, diagnostics);
}

Grid read_table_sheet(const Sources& sources, const Sheet& sheet, Diagnostics& diagnostics) {
  Contents contents = contents_of(sources, sheet);
  if (contents.may_have_title) {
    // A header has all of its cells, or all but its corner. A title has one.
    const size_t width = count_filled(std::ranges::max(contents.grid, {}, count_filled));
    const auto is_header = [&](const std::vector<Name>& row) {
      return count_filled(row) == width ||
             (count_filled(row) + 1 == width && !row.front() && row.size() >= width);
    };
    contents.grid = from_header(std::move(contents.grid), is_header, diagnostics);
  }
  demand_even_rows(contents.grid);
  return std::move(contents.grid);
}

}  // namespace muster
