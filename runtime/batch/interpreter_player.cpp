// Interprets games in groups where that is quicker, and otherwise one by one.
#include <algorithm>
#include <array>

#include "runtime/batch/player.h"
#include "runtime/interpreter/game.h"
#include "runtime/lockstep/group.h"

namespace muster {
namespace {

/// A group loses time if its games have little in common. Another is then tried only after so many
/// games alone that the same loss again would be a small part of the whole.
uint64_t games_to_make_up_for(const lockstep::Group& group) {
  constexpr double kTimesTheLoss = 8;
  constexpr double kLeastGain = 0.01;
  const double loss = std::max((1 / std::max(group.gain(), kLeastGain)) - 1, 0.0);
  return static_cast<uint64_t>(kTimesTheLoss * loss * static_cast<double>(group.capacity()));
}

class InterpreterPlayer final : public Player {
 public:
  InterpreterPlayer(const Bytecode& bytecode, const ir::Start* start)
      : bytecode_(&bytecode), program_(&bytecode.program()), start_(start), game_(bytecode, {}) {}

  std::optional<Fault> play(GameId first, uint64_t count, std::vector<Tally>& tallies,
                            GameRows* rows) override {
    while (count > 0) {
      const bool is_in_step = owed_alone_ == 0 && count >= lockstep::kFewestGames;
      const uint64_t capacity = is_in_step ? group().capacity() : 0;
      uint64_t games = std::min(count, capacity);
      if (games > 0 && group_->play(first, games)) {
        take_results(first.number, games, group_->lanes(), tallies, rows,
                     [&](int32_t variable) { return group_->values_of(variable); });
        owed_alone_ = games_to_make_up_for(*group_);
      } else {
        games = owed_alone_ == 0 ? count : std::min(count, owed_alone_);
        owed_alone_ -= std::min(games, owed_alone_);
        if (auto fault = play_alone(first, games, tallies, rows)) return fault;
      }
      first.number += games;
      count -= games;
    }
    return std::nullopt;
  }

 private:
  lockstep::Group& group() {
    if (!group_) group_ = std::make_unique<lockstep::Group>(bytecode_->for_groups(), start_);
    return *group_;
  }

  /// Only this can say which game is the first to fault, and why.
  std::optional<Fault> play_alone(GameId first, uint64_t count, std::vector<Tally>& tallies,
                                  GameRows* rows) {
    for (uint64_t played = 0; played < count; ++played) {
      if (play_game({first.seed, first.number + played}) == Game::Status::Faulted)
        return game_.fault();
      take_results(first.number + played, 1, 1, tallies, rows,
                   [&](int32_t variable) { return game_.slots(variable); });
    }
    return std::nullopt;
  }

  Game::Status play_game(GameId id) {
    if (start_ != nullptr) return game_.play_from(*start_, id);
    game_.restart(id);
    return game_.play();
  }

  /// `values_of` gives a row of `lanes` values for each slot of a variable.
  template <class Values>
  void take_results(uint64_t first_game, size_t games, size_t lanes, std::vector<Tally>& tallies,
                    GameRows* rows, const Values& values_of) const {
    constexpr size_t kBits = 64;
    std::array<uint64_t, lockstep::kMostLanes / kBits> counted{};
    const std::span<const int32_t> given = program_->has_given
                                               ? values_of(program_->measures.back().variable)
                                               : std::span<const int32_t>();
    for (size_t lane = 0; lane < games; ++lane) {
      counted[lane / kBits] |= static_cast<uint64_t>(given.empty() || ir::meets_given(given[lane]))
                               << (lane % kBits);
    }
    size_t column = 0;
    for (size_t measure = 0; measure < program_->measures.size(); ++measure) {
      const std::span<const int32_t> values = values_of(program_->measures[measure].variable);
      for (size_t lane = 0; lane < games; lane += kBits)
        tallies[measure].add_lanes(values.subspan(lane), lanes, counted[lane / kBits]);
      for (size_t at = 0; rows != nullptr && at < values.size(); at += lanes)
        std::ranges::copy(values.subspan(at, games), rows->from(column++, first_game).begin());
    }
  }

  const Bytecode* bytecode_;
  const ir::Program* program_;
  const ir::Start* start_;
  Game game_;
  std::unique_ptr<lockstep::Group> group_;
  /// How many games to play one by one before the next group.
  uint64_t owed_alone_ = 0;
};

}  // namespace

std::unique_ptr<Player> make_interpreter_player(const Bytecode& bytecode, const ir::Start* start) {
  return std::make_unique<InterpreterPlayer>(bytecode, start);
}

}  // namespace muster
