// Splits CSV, Markdown or JSON Lines into rows, as the text arrives.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "compiler/grid/row.h"
#include "compiler/source/encoding.h"
#include "services/formats/json.h"

namespace muster {

struct InputRow {
  /// Where it starts, from 1.
  uint64_t line = 0;
  /// A row of CSV has cells, and a line of JSON an object.
  std::vector<std::string> cells;
  Json object;
  /// For Markdown, the cells with their marks.
  std::vector<std::string> written;
  /// Why it is neither.
  std::string problem;
};

/// How the rows were written, so that the answers can be too.
struct RowsForm {
  bool is_json = false;
  char separator = ',';
  /// Whether a line such as "sep=;" came first.
  bool names_separator = false;

  bool has_decimal_commas() const { return separator == ';'; }
};

class RowSplitter {
 public:
  using Cells = std::vector<std::string>;

  /// The name is what messages call the input. `is_header` tells a lone heading from a title.
  RowSplitter(std::string name, std::function<bool(const Cells&)> is_header)
      : name_(std::move(name)), is_header_(std::move(is_header)) {}

  /// The rows that this text completes, from the header on. No text is the end. Throws `Mistake`,
  /// with no position.
  std::vector<InputRow> take(std::string_view text);

  /// It is known once there has been a row.
  const RowsForm& form() const { return form_; }

 private:
  /// These take a row from the start of the text, and give its length. That is 0 if more has to
  /// arrive.
  size_t take_first(std::string_view text);
  size_t take_row(std::string_view text);
  void demand_row_fits(std::string_view row) const;
  bool is_whole(std::string_view written, std::string_view text) const;
  InputRow read_cells(const Row& row) const;

  std::string name_;
  std::function<bool(const Cells&)> is_header_;
  Utf16Stream decoder_;
  RowsForm form_;
  bool has_ended_ = false;
  /// The number of cells in the header, once it has come.
  size_t width_ = 0;
  uint64_t line_ = 1;
  uint64_t header_line_ = 0;
  std::string unread_;
  std::vector<InputRow> rows_;
  /// The first line that was passed over as a title, which is the header if no other comes.
  std::optional<InputRow> title_;
  /// They are held back until a row follows. Below the data they are a spreadsheet's padding.
  uint64_t empty_rows_ = 0;
};

}  // namespace muster
