#include "runtime/batch/simulator.h"

#include <algorithm>
#include <chrono>
#include <mutex>
#include <utility>

#include "runtime/interpreter/game.h"
#include "runtime/ir/verify.h"
#include "runtime/lockstep/group.h"
#include "runtime/passes/batch_functions.h"
#include "runtime/passes/open_program.h"
#include "runtime/passes/prepare.h"
#include "runtime/passes/specialise.h"
#include "runtime/passes/unused_data.h"

namespace muster {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// A thread asks for about this much work at a time, which bounds how long stopping takes.
constexpr auto kShareTime = 4ms;
/// The interpreter's games cost far less in a full group, so a share may take this long to fill
/// one.
constexpr auto kGroupTime = 200ms;

/// Each game's results are handed over in blocks of about this many values, which is 4 MB.
constexpr size_t kValuesInRows = size_t{1} << 20U;
/// `Engine::Auto` gives a trial of the interpreter no more time than this.
constexpr auto kProbeTime = 20ms;
/// It leaves a longer program to the interpreter, since LLVM would take over half a gigabyte.
constexpr int32_t kMostInstructionsCompiled = 20'000;

/// A set-up with no chance in it is the same in every game, so it is played once.
void play_fixed_setup(ir::Program& program) {
  if (std::ranges::any_of(program.setup.code, ir::is_chance, &ir::Instruction::op)) return;
  const Bytecode bytecode(program);
  Game game(bytecode, {});
  if (game.advance() != Game::Status::Going) return;
  for (int32_t variable = 0; variable < std::ssize(program.variables); ++variable)
    std::ranges::copy(game.slots(variable), program.variables[variable].initial.begin());
  program.setup.code.clear();
}

ir::Program specialised(ir::Program program) {
  play_fixed_setup(program);
  ir::specialise(program);
  ir::remove_unused_data(program, true);
  ir::verify(program);
  return program;
}

/// On the way from one game to a full group: as many as would fit the time, at the rate so far.
uint64_t toward_a_group(uint64_t games, Seconds taken, Seconds allowed) {
  const uint64_t most = std::min<uint64_t>(games * lockstep::kFewestGames, lockstep::kMostLanes);
  if (taken * most <= allowed * games) return most;
  const auto fitting = static_cast<uint64_t>(allowed * games / taken);
  const uint64_t spare = fitting > lockstep::kLaneBlock ? fitting % lockstep::kLaneBlock : 0;
  return std::max(games, fitting - spare);
}

/// Hands out games in order. Each share that is handed out is finished, so the games played are
/// an unbroken range, and every game below a fault has been seen.
class Dealer {
 public:
  struct Share {
    uint64_t offset;
    uint64_t games;
  };

  explicit Dealer(uint64_t games) : games_(games) {}

  Share take(uint64_t wanted, uint64_t just_finished) {
    const std::scoped_lock lock(mutex_);
    finished_ += just_finished;
    const uint64_t games = std::min(wanted, games_ - dealt_);
    return {std::exchange(dealt_, dealt_ + games), games};
  }

  void stop(const std::optional<Fault>& fault = std::nullopt) {
    const std::scoped_lock lock(mutex_);
    games_ = dealt_;
    if (fault && (!fault_ || fault->game < fault_->game)) fault_ = fault;
  }

  uint64_t finished() {
    const std::scoped_lock lock(mutex_);
    return finished_;
  }

  /// Once the threads are done.
  const std::optional<Fault>& fault() const { return fault_; }

 private:
  std::mutex mutex_;
  uint64_t games_;
  uint64_t dealt_ = 0;
  uint64_t finished_ = 0;
  std::optional<Fault> fault_;
};

/// One thread's part in a batch.
struct Worker {
  std::unique_ptr<Player> player;
  std::vector<Tally> tallies;
  uint64_t share_size;
  /// The interpreter takes any number, but prefers a group.
  bool takes_any_number = share_size == 1;

  void enlarge_share(Seconds taken) {
    if (takes_any_number && share_size < lockstep::kMostLanes) {
      share_size = toward_a_group(share_size, taken, kGroupTime);
    } else if (taken < kShareTime / 2) {
      share_size *= 2;
    }
  }

  void play_shares(Dealer& dealer, GameId first, GameRows* rows,
                   const std::function<void()>& between_shares) try {
    for (auto share = dealer.take(share_size, 0); share.games > 0;) {
      const auto start = Clock::now();
      if (const auto fault =
              player->play({first.seed, first.number + share.offset}, share.games, tallies, rows)) {
        dealer.stop(fault);
        return;
      }
      if (share.games == share_size) enlarge_share(Clock::now() - start);
      share = dealer.take(share_size, share.games);
      between_shares();
    }
  } catch (...) {
    dealer.stop();
    throw;
  }
};

/// The caller's thread is the first worker, and the others each have one of their own.
struct Team {
  std::vector<Worker> workers;
  const Accelerators* accelerators;
};

/// Plays the next `games` of a batch, and returns whether it should go on.
bool play_on(Simulation& simulation, uint64_t games, const Batch& batch, Team& team,
             GameRows* rows) {
  Dealer dealer(games);
  const GameId first{batch.first.seed, batch.first.number + simulation.games};
  std::vector<Accelerators::Join> running;
  running.reserve(team.workers.size());
  bool goes_on = true;
  auto next_report = Clock::now() + std::chrono::milliseconds(kProgressMilliseconds);
  const auto report = [&] {
    if (!batch.progress || !goes_on || Clock::now() < next_report) return;
    goes_on = batch.progress(simulation.games + dealer.finished(), batch.games);
    if (!goes_on) dealer.stop();
    next_report = Clock::now() + std::chrono::milliseconds(kProgressMilliseconds);
  };
  try {
    for (Worker& worker : std::span(team.workers).subspan(1)) {
      running.push_back(
          team.accelerators->start_thread([&] { worker.play_shares(dealer, first, rows, [] {}); }));
    }
    team.workers.front().play_shares(dealer, first, rows, report);
    for (const Accelerators::Join& join : running) join();
  } catch (...) {
    // Leaving waits for the threads, which would otherwise play every game first.
    dealer.stop();
    throw;
  }
  simulation.fault = dealer.fault();
  simulation.games = simulation.fault ? simulation.fault->game - batch.first.number
                                      : simulation.games + dealer.finished();
  return goes_on && !simulation.fault;
}

void play_for_rows(Simulation& simulation, const Batch& batch, Team& team,
                   std::span<const ir::Variable> measured) {
  size_t columns = 0;
  for (const ir::Variable& variable : measured) columns += variable.size();
  GameRows rows;
  rows.stride = std::clamp<uint64_t>(kValuesInRows / std::max<size_t>(columns, 1), 1, batch.games);
  rows.values.resize(rows.stride * columns);
  for (bool goes_on = true; goes_on && simulation.games < batch.games;) {
    const uint64_t before = simulation.games;
    rows.first_game = batch.first.number + before;
    goes_on = play_on(simulation, std::min<uint64_t>(rows.stride, batch.games - before), batch,
                      team, &rows);
    if (simulation.fault) return;
    rows.games = simulation.games - before;
    goes_on = batch.take_rows(rows) && goes_on &&
              (!batch.progress || batch.progress(simulation.games, batch.games));
  }
}

std::vector<ir::Variable> variables_of_measures(const ir::Program& program) {
  std::vector<ir::Variable> measured;
  measured.reserve(program.measures.size());
  for (const ir::Measure& measure : program.measures) {
    measured.push_back(program.variables[measure.variable]);
  }
  return measured;
}

std::vector<Tally> empty_tallies(std::span<const ir::Variable> measured) {
  std::vector<Tally> tallies;
  tallies.reserve(measured.size());
  for (const ir::Variable& variable : measured) tallies.emplace_back(variable, measured.size());
  return tallies;
}

int32_t threads_for(const Batch& batch, const Accelerators& accelerators) {
  if (!accelerators.start_thread) return 1;
  return batch.threads == 0 ? accelerators.cores : batch.threads;
}

}  // namespace

Simulation run_batch(const Batch& batch, const Accelerators& accelerators,
                     std::span<const ir::Variable> measured, uint64_t games_at_once,
                     const std::function<std::unique_ptr<Player>()>& make_player) {
  const int32_t threads = threads_for(batch, accelerators);
  Team team{{}, &accelerators};
  std::vector<Worker>& workers = team.workers;
  workers.reserve(threads);
  for (int32_t thread = 0; thread < threads; ++thread) {
    workers.push_back({make_player(), empty_tallies(measured), games_at_once});
  }
  Simulation simulation{batch.first, 0, Engine::Auto, {}, {}};
  if (batch.take_rows) {
    play_for_rows(simulation, batch, team, measured);
  } else {
    play_on(simulation, batch.games, batch, team, nullptr);
  }
  if (simulation.fault) return simulation;

  for (size_t measure = 0; measure < measured.size(); ++measure) {
    Tally& total = workers.front().tallies[measure];
    for (Worker& other : std::span(workers).subspan(1)) {
      total.add(std::move(other.tallies[measure]));
    }
    simulation.measures.push_back(std::move(total).counts());
  }
  return simulation;
}

Simulator::Simulator(ir::Program program, Accelerators accelerators)
    : program_(specialised(ir::prepare_for_batches(std::move(program)))),
      accelerators_(std::move(accelerators)),
      bytecode_(program_),
      measured_(variables_of_measures(program_)) {}

Simulator::Simulator(const ir::OpenProgram& open, Accelerators accelerators)
    : program_(open.program()),
      accelerators_(std::move(accelerators)),
      bytecode_(program_),
      measured_(variables_of_measures(program_)) {}

const jit::MachineCode& Simulator::machine_code() {
  const std::scoped_lock lock(compiling_);
  if (!machine_code_)
    machine_code_ = accelerators_.compilers().games(program_, accelerators_.jit_options);
  return *machine_code_;
}

bool Simulator::has_machine_code() {
  const std::scoped_lock lock(compiling_);
  return machine_code_ != nullptr;
}

/// Times the interpreter on a few games, and sets the whole batch against the cost of compiling.
Engine Simulator::quicker_engine(const Batch& batch, const ir::Start* from) {
  if (!accelerators_.load_jit) return Engine::Interpreter;
  if (has_machine_code()) return Engine::Jit;
  int32_t instructions = 0;
  for (const ir::Function* function : ir::batch_functions(program_))
    instructions += function->size();
  if (instructions > kMostInstructionsCompiled) return Engine::Interpreter;

  const auto player = make_interpreter_player(bytecode_, from);
  std::vector<Tally> tallies = empty_tallies(measured_);
  double seconds = 0;
  // More games together only cost less each, so a trial that is quick enough settles it.
  for (uint64_t games = 1, before = 0; games >= 2 * before;) {
    const auto start = Clock::now();
    if (player->play(batch.first, games, tallies, nullptr)) return Engine::Interpreter;
    if (games == batch.games && from == nullptr) return Engine::Interpreter;
    const Seconds taken = Clock::now() - start;
    seconds = (taken * batch.games / games / threads_for(batch, accelerators_)).count();
    if (seconds < seconds_to_compile(instructions)) break;
    before = std::exchange(games, std::min(toward_a_group(games, taken, kProbeTime), batch.games));
  }
  if (from != nullptr) seconds += seconds_from_positions_.fetch_add(seconds);
  if (seconds < seconds_to_compile(instructions)) return Engine::Interpreter;
  try {
    machine_code();
    return Engine::Jit;
  } catch (const NoJit&) {
    return Engine::Interpreter;
  }
}

Simulation Simulator::simulate(const Batch& batch, const ir::Start* start) {
  const Engine engine = batch.engine == Engine::Auto ? quicker_engine(batch, start) : batch.engine;
  const jit::MachineCode* code = engine == Engine::Jit ? &machine_code() : nullptr;
  Simulation simulation =
      run_batch(batch, accelerators_, measured_, code == nullptr ? 1 : code->lanes, [&] {
        return code == nullptr ? make_interpreter_player(bytecode_, start)
                               : make_lane_player(bytecode_, *code, start);
      });
  simulation.engine = engine;
  return simulation;
}

}  // namespace muster
