#include "runtime/batch/player.h"
#include "runtime/interpreter/game.h"

namespace muster {
namespace {

class InterpreterPlayer final : public Player {
 public:
  InterpreterPlayer(const Bytecode& bytecode, const ir::Start* start)
      : program_(&bytecode.program()), start_(start), game_(bytecode, {}) {}

  std::optional<Fault> play(GameId first, uint64_t count, std::vector<Tally>& tallies,
                            GameRows* rows) override {
    for (uint64_t played = 0; played < count; ++played) {
      if (play_game({first.seed, first.number + played}) == Game::Status::Faulted)
        return game_.fault();
      if (rows != nullptr) copy_results(*rows, first.number + played);
      if (program_->has_given &&
          !ir::meets_given(game_.slots(program_->measures.back().variable).front())) {
        continue;
      }
      for (size_t measure = 0; measure < tallies.size(); ++measure) {
        tallies[measure].add_lanes(game_.slots(program_->measures[measure].variable), 1, 1);
      }
    }
    return std::nullopt;
  }

 private:
  Game::Status play_game(GameId id) {
    if (start_ != nullptr) return game_.play_from(*start_, id);
    game_.restart(id);
    return game_.play();
  }

  void copy_results(GameRows& rows, uint64_t game) const {
    size_t column = 0;
    for (const ir::Measure& measure : program_->measures) {
      for (const int32_t value : game_.slots(measure.variable))
        rows.from(column++, game)[0] = value;
    }
  }

  const ir::Program* program_;
  const ir::Start* start_;
  Game game_;
};

}  // namespace

std::unique_ptr<Player> make_interpreter_player(const Bytecode& bytecode, const ir::Start* start) {
  return std::make_unique<InterpreterPlayer>(bytecode, start);
}

}  // namespace muster
