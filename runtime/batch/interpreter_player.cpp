#include "runtime/batch/player.h"
#include "runtime/interpreter/game.h"

namespace muster {
namespace {

class InterpreterPlayer final : public Player {
 public:
  explicit InterpreterPlayer(const Bytecode& bytecode)
      : program_(&bytecode.program()), game_(bytecode, {}) {}

  std::optional<Fault> play(GameId first, uint64_t count, std::vector<Tally>& tallies) override {
    for (uint64_t played = 0; played < count; ++played) {
      game_.restart({first.seed, first.number + played});
      if (game_.play() == Game::Status::Faulted) return game_.fault();
      if (program_->has_given &&
          !meets_given(game_.slots(program_->measures.back().variable).front())) {
        continue;
      }
      for (size_t measure = 0; measure < tallies.size(); ++measure) {
        const auto results = game_.slots(program_->measures[measure].variable);
        for (int32_t slot = 0; slot < std::ssize(results); ++slot) {
          tallies[measure].add(slot, results.subspan(slot, 1));
        }
      }
    }
    return std::nullopt;
  }

 private:
  const ir::Program* program_;
  Game game_;
};

}  // namespace

std::unique_ptr<Player> make_interpreter_player(const Bytecode& bytecode) {
  return std::make_unique<InterpreterPlayer>(bytecode);
}

}  // namespace muster
