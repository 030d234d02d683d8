// Splits CSV or JSON Lines into rows, as the text arrives.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "services/formats/json.h"

namespace muster {

struct InputRow {
  /// Where it starts, from 1.
  uint64_t line = 0;
  /// A row of CSV has cells, and a line of JSON an object.
  std::vector<std::string> cells;
  Json object;
  /// Why it is neither.
  std::string problem;
};

class RowSplitter {
 public:
  /// The name is what messages call the input.
  explicit RowSplitter(std::string name) : name_(std::move(name)) {}

  /// The rows that this text completes. No text is the end. Throws `Mistake`, with no position.
  std::vector<InputRow> take(std::string_view text);
  /// These are known once there has been a row.
  bool is_json() const { return is_json_; }
  bool has_decimal_commas() const { return separator_ == ';'; }

 private:
  /// Takes a row from the start of the text, and gives its length. That is 0 if more has to arrive.
  size_t take_row(std::string_view text);

  std::string name_;

  bool has_ended_ = false;
  bool has_started_ = false;
  bool is_json_ = false;
  char separator_ = ',';
  uint64_t line_ = 1;
  std::string unread_;
  std::vector<InputRow> rows_;
};

}  // namespace muster
