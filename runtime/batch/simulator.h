#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "runtime/batch/accelerators.h"
#include "runtime/batch/player.h"

namespace muster::ir {
class OpenProgram;
}  // namespace muster::ir

namespace muster {

/// What chance decides in a simulation. A seed gives other games for each.
enum class Drawn : uint8_t {
  /// Each die and card, as the rules are played.
  Rolls,
  /// Only the results, from their exact odds.
  Outcomes,
};

struct Batch {
  GameId first;
  uint64_t games = 1;
  Engine engine = Engine::Auto;
  /// 0 is one for each core. A host that lends no threads always has one.
  int32_t threads = 1;
  /// Called on the caller's thread, every few hundredths of a second, with the games finished
  /// and the games asked for. Returning false stops the batch early.
  std::function<bool(uint64_t done, uint64_t total)> progress;
  /// If it is set, it is called on the caller's thread with every game's results, in order and a
  /// bounded number at a time. Returning false stops the batch early.
  std::function<bool(const GameRows&)> take_rows;
  /// For the job that chooses what is to run the batch. A `Simulator` always rolls.
  Drawn drawn = Drawn::Rolls;
};

struct Simulation {
  GameId first;
  /// Games finished, in one unbroken range from the first even if the batch was stopped.
  uint64_t games = 0;
  Engine engine = Engine::Interpreter;
  /// For each measure, the counts of each slot of its variable, over the games that meet the
  /// program's `given`. It is empty after a fault.
  std::vector<std::vector<Counts>> measures;
  /// The fault of the lowest game that has one.
  std::optional<Fault> fault;
  Drawn drawn = Drawn::Rolls;
};

/// Shares a batch out among players, one for each thread, who fill in the variables of the
/// measures. Each is given a multiple of `games_at_once` at a time, while there are that many.
Simulation run_batch(const Batch& batch, const Accelerators& accelerators,
                     std::span<const ir::Variable> measured, uint64_t games_at_once,
                     const std::function<std::unique_ptr<Player>()>& make_player);

/// Plays batches of one program. It compiles machine code when first needed, and keeps it. Any
/// number of threads can use it at once.
class Simulator {
 public:
  explicit Simulator(ir::Program program, Accelerators accelerators = {});
  Simulator(const ir::OpenProgram& open, Accelerators accelerators);
  Simulator(const Simulator&) = delete;
  Simulator& operator=(const Simulator&) = delete;
  ~Simulator() = default;

  /// The program as it is run, with its measures' variables.
  const ir::Program& program() const { return program_; }

  /// Throws `NoJit`.
  const jit::MachineCode& machine_code();

  /// Throws `NoJit` only if the batch insists on the JIT. An open program needs a start.
  Simulation simulate(const Batch& batch, const ir::Start* start = nullptr);

 private:
  Engine quicker_engine(const Batch& batch, const ir::Start* from);
  bool has_machine_code();

  ir::Program program_;
  Accelerators accelerators_;
  Bytecode bytecode_;
  std::vector<ir::Variable> measured_;
  /// Batches from positions are small and many, so together they can be worth compiling for.
  std::atomic<double> seconds_from_positions_ = 0;
  std::mutex compiling_;
  std::unique_ptr<jit::MachineCode> machine_code_;
};

}  // namespace muster
