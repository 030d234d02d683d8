#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "services/queries/row_splitter.h"

namespace muster {

/// Writes rows of cells as CSV or Markdown, with the signs that the input had.
class RowWriter {
 public:
  explicit RowWriter(RowsForm form) : form_(form) {}

  std::string header(const std::vector<std::string>& names) const;
  std::string line(const std::vector<std::string>& cells) const;

  /// These give a cell for `line`, in which users' text stays text.
  std::string text(std::string_view words) const;
  std::string as_given(const InputRow& row, size_t column) const;
  /// It takes a number with a decimal point.
  std::string number(std::string digits) const;

 private:
  RowsForm form_;
};

}  // namespace muster
