#include "services/results/game_lines.h"

#include "services/formats/layout.h"
#include "services/results/results_json.h"
#include "services/results/write.h"

namespace muster {

GameLines::GameLines(const ir::Program& program, OutputFormat format)
    : program_(&program),
      columns_(game_columns(program)),
      is_json_(format == OutputFormat::AsJson) {
  for (const GameColumn& column : columns_)
    prefixes_.push_back(is_json_ ? "," + json_line(column.title) + ":" : ",");
}

std::string GameLines::header() const {
  if (is_json_) return "";
  std::string text = "game";
  for (const GameColumn& column : columns_) text += "," + csv_text(column.title);
  return text + "\n";
}

std::string GameLines::lines(const GameRows& rows) const {
  std::string text;
  for (const size_t game : games_that_count(*program_, rows)) {
    text += fmt::format("{}{}", is_json_ ? "{\"game\":" : "", rows.first_game + game);
    for (size_t at = 0; at < columns_.size(); ++at) {
      const ir::Format& format = program_->formats[program_->measures[columns_[at].measure].format];
      const int32_t value = rows.column(at)[game];
      text += prefixes_[at];
      text += is_json_ ? json_line(value_as_json(*program_, format, value))
                       : value_as_csv(*program_, format, value);
    }
    text += is_json_ ? "}\n" : "\n";
  }
  return text;
}

}  // namespace muster
