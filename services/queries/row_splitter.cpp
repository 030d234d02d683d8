#include "services/queries/row_splitter.h"

#include <algorithm>

#include "compiler/source/csv.h"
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

}  // namespace

std::vector<InputRow> RowSplitter::take(std::string_view text) {
  has_ended_ = text.empty();
  unread_.append(text);
  if (!has_started_ && unread_.starts_with("\uFEFF")) unread_.erase(0, 3);
  std::string_view rest = unread_;
  for (size_t taken = 1; taken > 0 && !rest.empty(); rest.remove_prefix(taken))
    taken = take_row(rest);
  unread_ = std::string(rest);
  if (unread_.size() > limits::kRowBytes) {
    throw Mistake(Code::BadInput, {},
                  "The row at line {} of '{}' is longer than {} MB. Is a quotation mark left open?",
                  line_, name_, limits::kRowBytes >> 20U);
  }
  return std::exchange(rows_, {});
}

size_t RowSplitter::take_row(std::string_view text) {
  std::string_view written = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
  const size_t first = written.find_first_not_of(" \t\r\n");
  if (!has_started_ && first != std::string_view::npos) {
    is_json_ = written[first] == '{';
    separator_ = separator_of(written);
  }
  InputRow row;
  if (!is_json_) {
    CsvRow split = first_csv_row(text, separator_);
    if (split.is_open && !has_ended_) return 0;
    if (split.is_open) row.problem = "A quotation mark in this row is never closed.";
    for (CsvRow::Cell& cell : split.cells) row.cells.push_back(std::move(cell.text));
    written = split.written;
  }
  if (written.size() == text.size() && !written.ends_with('\n') && !has_ended_) return 0;

  const auto is_blank = [](const std::string& cell) { return trimmed(cell).empty(); };
  if (is_json_ ? first != std::string_view::npos : !std::ranges::all_of(row.cells, is_blank)) {
    if (!std::exchange(has_started_, true) && find_bad_utf8(written)) {
      throw Mistake(Code::BadInput, {}, "'{}' is not UTF-8 text. Save it as 'CSV UTF-8'.", name_);
    }
    rows_.push_back(is_json_ ? read_json(written) : std::move(row));
    rows_.back().line = line_;
  }
  line_ += std::max<ptrdiff_t>(std::ranges::count(written, '\n'), 1);
  return written.size();
}

}  // namespace muster
