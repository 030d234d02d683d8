#pragma once

#include <string>
#include <vector>

#include "services/formats/output_format.h"
#include "services/results/game_columns.h"

namespace muster {

/// A line of JSON for each game, or in any other format a line of CSV.
class GameLines {
 public:
  GameLines(const ir::Program& program, OutputFormat format);

  std::string header() const;
  std::string lines(const GameRows& rows) const;

 private:
  const ir::Program* program_;
  std::vector<GameColumn> columns_;
  bool is_json_;
  /// What stands before each column's value.
  std::vector<std::string> prefixes_;
};

}  // namespace muster
