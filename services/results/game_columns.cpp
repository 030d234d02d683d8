#include "services/results/game_columns.h"

#include <fmt/format.h>

#include <set>
#include <utility>

namespace muster {

std::vector<GameColumn> game_columns(const ir::Program& program) {
  std::vector<GameColumn> columns;
  std::set<std::string> titles{"game"};
  for (int32_t number = 0; std::cmp_less(number, program.result_count()); ++number) {
    const ir::Measure& measure = program.measures[number];
    const bool of_each_turn = measure.timing == ir::Measure::Timing::EachTurn;
    const int32_t width = of_each_turn ? program.turns : 1;
    for (int32_t slot = 0; slot < program.subject_count(measure) * width; ++slot) {
      GameColumn column{number, slot, {}, of_each_turn ? (slot % width) + 1 : 0, measure.name};
      if (measure.kind != ir::kNoId) {
        column.subject = program.kinds[measure.kind].entities[slot / width];
        column.title += " of " + *column.subject;
      }
      if (of_each_turn) column.title += fmt::format(", turn {}", column.turn);
      const std::string plain = column.title;
      for (int copy = 2; !titles.insert(column.title).second; ++copy) {
        column.title = fmt::format("{} ({})", plain, copy);
      }
      columns.push_back(std::move(column));
    }
  }
  return columns;
}

std::vector<size_t> games_that_count(const ir::Program& program, const GameRows& rows) {
  const size_t columns = rows.values.size() / rows.stride;
  std::vector<size_t> places;
  for (size_t place = 0; place < rows.games; ++place) {
    if (!program.has_given || ir::meets_given(rows.column(columns - 1)[place]))
      places.push_back(place);
  }
  return places;
}

}  // namespace muster
