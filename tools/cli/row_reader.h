// Reads CSV or JSON Lines a block at a time.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "services/results/json.h"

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

class RowReader {
 public:
  /// An empty path or "-" is standard input. These throw `Mistake`, with no position.
  explicit RowReader(const std::string& path);
  RowReader(const RowReader&) = delete;
  RowReader& operator=(const RowReader&) = delete;
  ~RowReader();

  /// The rows that have arrived, which are none only at the end. So a tool can write a row to a
  /// pipe and wait for its answer.
  std::vector<InputRow> next_rows();

  const std::string& name() const { return name_; }
  /// These are known once there has been a row.
  bool is_json() const { return is_json_; }
  bool has_decimal_commas() const { return separator_ == ';'; }

 private:
  /// Takes a row from the start of the text, and gives its length. That is 0 if more has to arrive.
  size_t take_row(std::string_view text);

  std::string name_;
  int descriptor_ = 0;
  bool has_ended_ = false;
  bool has_started_ = false;
  bool is_json_ = false;
  char separator_ = ',';
  uint64_t line_ = 1;
  std::string unread_;
  std::vector<InputRow> rows_;
};

}  // namespace muster
