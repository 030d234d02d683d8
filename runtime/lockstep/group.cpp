#include "runtime/lockstep/group.h"

#include <algorithm>

#include "runtime/ir/layout.h"

namespace muster::lockstep {
namespace {

size_t bytes_for_a_game(const GroupCode& code) {
  int32_t most_results = 1;
  for (const ir::Measure& measure : code.program->measures)
    most_results = std::max(most_results, code.program->variables[measure.variable].size());
  return code.byte_rows + (sizeof(int32_t) * (code.word_rows + most_results));
}

size_t capacity_for(const GroupCode& code) {
  constexpr size_t kMostBytes = size_t{1} << 24U;
  return std::min(kMostBytes / bytes_for_a_game(code) / kLaneBlock * kLaneBlock, kMostLanes);
}

}  // namespace

Group::Group(const GroupCode& code, const ir::Start* start)
    : code_(&code),
      start_(start),
      finish_(static_cast<int32_t>(code.program->steps.size()) + 1),
      capacity_(capacity_for(code)),
      registers_(code.registers),
      selections_(code.deepest + 1) {
  if (start == nullptr)
    from_set_up_ = {.slots = ir::SlotLayout(*code.program).initial, .opening = {0}};
}

bool Group::play(GameId first, size_t games) {
  set_out(first, games);
  return std::ranges::all_of(start().opening,
                             [&](int32_t function) { return run(function, start().turn); }) &&
         (start().has_finished || play_turns());
}

double Group::gain() const {
  // A pass costs as much as so many instructions of one game, and one more for so many lanes.
  constexpr double kEachPass = 3;
  constexpr double kLanesForOne = 40;
  const double cost = kEachPass + (static_cast<double>(lanes_) / kLanesForOne);
  return passes_ == 0 ? 1 : static_cast<double>(games_served_) / (passes_ * cost);
}

void Group::set_out(GameId first, size_t games) {
  passes_ = games_served_ = 0;
  lanes_ = (games + kLaneBlock - 1) / kLaneBlock * kLaneBlock;
  bytes_.resize(code_->byte_rows * lanes_);
  words_.resize(code_->word_rows * lanes_);
  for (const auto& [place, value] : code_->constants) fill_row(place, 0, value);
  auto value = start().slots.begin();
  for (size_t variable = 0; variable < code_->variables.size(); ++variable) {
    for (int32_t slot = 0; slot < code_->program->variables[variable].size(); ++slot)
      fill_row(code_->variables[variable], slot, *value++);
  }
  for (size_t purpose = 0; purpose < streams_.size(); ++purpose) {
    if (code_->uses_stream.at(purpose))
      streams_.at(purpose).seed(first, games, static_cast<ir::Stream>(purpose));
  }
  selections_.front().select_first(games, lanes_);
}

void Group::fill_row(Place place, int32_t row, int32_t value) {
  const size_t first = (place.first_row + row) * lanes_;
  if (place.is_wide) {
    in_all_lanes(lanes_, &words_[first], [value] { return value; });
  } else {
    in_all_lanes(lanes_, &bytes_[first], [entry = as_entry<int8_t>(value)] { return entry; });
  }
}

bool Group::play_turns() {
  const Selection& going = selections_.front();
  int32_t turn = std::max(start().turn, 1);
  if (!finish_ended_games(turn)) return false;
  for (int32_t place = start().next_place;; place = 1, ++turn) {
    for (; place < finish_ && going.count() > 0; ++place) {
      if (!play_place(place, turn) || !finish_ended_games(turn)) return false;
    }
    if (going.count() == 0) return true;
    if (turn == code_->program->turns) return play_place(finish_, turn);
  }
}

bool Group::finish_ended_games(int32_t turn) {
  if (code_->program->over == ir::kNoId) return true;
  const int8_t* over = &bytes_[code_->variables[code_->program->over].first_row * lanes_];
  Selection& selected = selections_.front();
  Selection going;
  going.select(selected, [](int8_t is_over) { return is_over != 1; }, over);
  if (going.count() == selected.count()) return true;
  selected.select(selected, [](int8_t is_over) { return is_over == 1; }, over);
  if (!play_place(finish_, turn)) return false;
  selected = going;
  return true;
}

bool Group::play_place(int32_t place, int32_t turn) {
  const bool is_judged = place == start().judged_place && turn == start().turn;
  return run(place, turn) && (!is_judged || run(start().judge, turn));
}

std::span<const int32_t> Group::values_of(int32_t variable) {
  const Place place = code_->variables[variable];
  const size_t first = place.first_row * lanes_;
  const size_t count = code_->program->variables[variable].size() * lanes_;
  if (place.is_wide) return std::span(words_).subspan(first, count);
  spare_words_.resize(count);
  in_all_lanes(
      count, spare_words_.data(), [](int8_t entry) { return as_value(entry); }, &bytes_[first]);
  return spare_words_;
}

}  // namespace muster::lockstep
