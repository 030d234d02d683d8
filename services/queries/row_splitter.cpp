#include "services/queries/row_splitter.h"

#include <algorithm>

#include "compiler/grid/markdown.h"
#include "compiler/grid/other_formats.h"
#include "compiler/source/limits.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

InputRow read_json(std::string_view line) {
  Sources sources;
  InputRow row;
  try {
    row.object = parse_json(sources, sources.add("", std::string(line)), "a JSON object");
  } catch (const Mistake&) {
    row.object = nullptr;
  }
  if (!row.object.is_object()) row = {.problem = "This line is not a JSON object."};
  return row;
}

bool is_empty_line(std::string_view line) {
  return trimmed(line.substr(0, line.find_first_of("\r\n"))).empty();
}

/// A line of JSON can have a carriage return between its values.
std::string_view json_line_of(std::string_view text) {
  return text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
}

}  // namespace

std::vector<InputRow> RowSplitter::take(std::string_view text) {
  has_ended_ = text.empty();
  unread_.append(decoder_.take(text));
  if (line_ == 1 && unread_.starts_with("\uFEFF")) unread_.erase(0, 3);
  std::string_view rest = unread_;
  for (size_t taken = 1; taken > 0 && !rest.empty(); rest.remove_prefix(taken)) {
    taken = width_ == 0 ? take_first(rest) : take_row(rest);
    demand_row_fits(taken == 0 ? rest : rest.substr(0, taken));
    line_ +=
        taken == 0 ? 0 : std::max<ptrdiff_t>(std::ranges::count(rest.substr(0, taken), '\n'), 1);
  }
  unread_ = std::string(rest);

  if (has_ended_ && width_ == 0 && title_) rows_.push_back(*title_);
  return std::exchange(rows_, {});
}

void RowSplitter::demand_row_fits(std::string_view row) const {
  if (row.ends_with('\n')) row.remove_suffix(1);
  if (row.ends_with('\r')) row.remove_suffix(1);
  if (row.size() <= limits::kRowBytes) return;
  throw Mistake(Code::BadInput, {},
                "The row at line {} of '{}' is longer than {} MB. Is a quotation mark left open?",
                line_, name_, limits::kRowBytes >> 20U);
}

bool RowSplitter::is_whole(std::string_view written, std::string_view text) const {
  return written.size() < text.size() || written.ends_with('\n') || has_ended_;
}

InputRow RowSplitter::read_cells(const Row& row) const {
  InputRow read{line_};
  if (row.is_open) read.problem = "A quotation mark in this row is never closed.";
  // Any two bytes of Windows-1252 may happen to be UTF-8, so the row as a whole decides.
  const bool is_utf8 = !find_bad_utf8(row.written);
  const std::string decoded = is_utf8 ? "" : as_utf8(std::string(row.written));
  if (find_bad_utf8(decoded)) read.problem = "This row is not text.";
  const Row plain = is_utf8 ? Row{} : first_row(decoded, form_.separator);
  for (const Row::Cell& cell : (is_utf8 ? row : plain).cells) {
    read.cells.push_back(cell.text);
    if (form_.separator == kBar) read.written.emplace_back(cell.written);
  }
  return read;
}

size_t RowSplitter::take_first(std::string_view text) {
  const std::string_view line = first_line(text);
  if (!is_whole(line, text)) return 0;
  if (is_empty_line(line) || is_fence(line)) return line.size();
  const std::string_view words = trimmed(line.substr(0, line.find_first_of("\r\n")));
  if (words.starts_with('{') && words != "{") {
    form_ = {.is_json = true};
    width_ = 1;
    return take_row(text);
  }
  if (words == "{" || words == "[" || other_format_of(text).value_or("").starts_with("is JSON")) {
    throw Mistake(Code::BadInput, {},
                  "'{}' is one JSON document. Write it as JSON Lines, with an object on each line, "
                  "or as CSV.",
                  name_);
  }
  if (const auto other = other_format_of(text))
    throw Mistake(Code::BadInput, {}, "'{}' {}", name_, *other);
  if (const auto declared = declared_separator(line)) {
    form_ = {.separator = *declared, .names_separator = true};
    return line.size();
  }

  if (!form_.names_separator) form_.separator = separator_of(line);
  const Row row = first_row(text, form_.separator);
  if ((row.is_open && !has_ended_) || !is_whole(row.written, text)) return 0;
  if (row.filled_cells() == 0 || is_rule_line(row)) return row.written.size();
  InputRow header = read_cells(row);
  if (line.find('\0') != std::string_view::npos) {
    throw Mistake(Code::BadInput, {}, "'{}' is not text. Save it as 'CSV UTF-8'.", name_);
  }
  constexpr uint64_t kMostTitleLines = 10;
  if (row.filled_cells() == 1 && !is_header_(header.cells) && line_ <= kMostTitleLines) {
    if (!title_) title_ = std::move(header);
    return row.written.size();
  }
  // With one column, no sign has shown itself, and the results need one.
  if (row.cells.size() == 1 && !form_.names_separator && form_.separator != kBar)
    form_.separator = ',';
  width_ = row.cells.size();
  header_line_ = line_;
  const bool has_no_header = title_ && row.filled_cells() == 1 && !is_header_(header.cells);
  rows_.push_back(has_no_header ? *title_ : std::move(header));
  return row.written.size();
}

size_t RowSplitter::take_row(std::string_view text) {
  if (form_.is_json) {
    const std::string_view line = json_line_of(text);
    if (!is_whole(line, text)) return 0;
    if (line.find_first_not_of(" \t\r\n") == std::string_view::npos) return line.size();
    rows_.push_back(read_json(line));
    rows_.back().line = line_;
    return line.size();
  }
  const Row row = first_row(text, form_.separator);
  if ((row.is_open && !has_ended_) || !is_whole(row.written, text)) return 0;
  const bool is_markdown = form_.separator == kBar;
  if (is_fence(row.written) || (is_markdown && is_rule_line(row) && line_ == header_line_ + 1))
    return row.written.size();
  if (row.cells.size() <= 1 && is_empty_line(row.written)) {
    // With one column, that is how a spreadsheet writes an empty cell.
    empty_rows_ += width_ == 1 && !is_markdown ? 1 : 0;
    return row.written.size();
  }
  if (width_ > 1 && row.filled_cells() == 0 && !row.is_open) {
    ++empty_rows_;
    return row.written.size();
  }
  for (; empty_rows_ > 0; --empty_rows_) {
    rows_.push_back(
        {.line = line_ - empty_rows_, .cells = Cells(width_), .written = Cells(width_)});
  }
  rows_.push_back(read_cells(row));
  std::vector<std::string>& cells = rows_.back().cells;
  while (cells.size() > width_ && trimmed(cells.back()).empty()) cells.pop_back();
  return row.written.size();
}

}  // namespace muster
