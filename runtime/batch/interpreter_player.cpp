#include "runtime/batch/player.h"
#include "runtime/interpreter/game.h"

namespace muster {
namespace {

class InterpreterPlayer final : public Player {
 public:
  explicit InterpreterPlayer(const Bytecode& bytecode)
      : program_(&bytecode.program()), game_(bytecode, {}) {}

  std::optional<Fault> play(GameId first, uint64_t count, std::vector<Tally>& tallies,
                            GameRows* rows) override {
    for (uint64_t played = 0; played < count; ++played) {
      game_.restart({first.seed, first.number + played});
      if (game_.play() == Game::Status::Faulted) return game_.fault();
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
  void copy_results(GameRows& rows, uint64_t game) const {
    size_t column = 0;
    for (const ir::Measure& measure : program_->measures) {
      for (const int32_t value : game_.slots(measure.variable))
        rows.from(column++, game)[0] = value;
    }
  }

  const ir::Program* program_;
  Game game_;
};

}  // namespace

std::unique_ptr<Player> make_interpreter_player(const Bytecode& bytecode) {
  return std::make_unique<InterpreterPlayer>(bytecode);
}

}  // namespace muster
