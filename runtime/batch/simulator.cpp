#include "runtime/batch/simulator.h"

#include <algorithm>
#include <chrono>
#include <future>
#include <mutex>
#include <utility>

#include "runtime/jit/loader.h"
#include "runtime/passes/prepare.h"

namespace muster {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// A thread asks for about this much work at a time, which bounds how long stopping takes.
constexpr auto kShareTime = 4ms;
constexpr auto kProgressInterval = 40ms;

/// The cost of the JIT as `--engine auto` sees it: loading LLVM, and then each IR instruction.
constexpr Seconds kJitStartTime = 30ms;
constexpr Seconds kJitTimePerInstruction = 400us;
constexpr auto kProbeTime = 1ms;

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

void play_shares(Dealer& dealer, Player& player, GameId first, uint64_t share_size,
                 std::vector<Tally>& tallies) {
  for (auto share = dealer.take(share_size, 0); share.games > 0;
       share = dealer.take(share_size, share.games)) {
    const auto start = Clock::now();
    if (const auto fault =
            player.play({first.seed, first.number + share.offset}, share.games, tallies)) {
      dealer.stop(fault);
      return;
    }
    if (Clock::now() - start < kShareTime / 2) share_size *= 2;
  }
}

}  // namespace

Simulator::Simulator(ir::Program program, jit::Options options)
    : program_(ir::prepare_for_batches(std::move(program))),
      options_(options),
      bytecode_(program_) {}

const jit::MachineCode& Simulator::machine_code() {
  if (!machine_code_) machine_code_ = jit::compile(program_, options_);
  return *machine_code_;
}

std::vector<Tally> Simulator::empty_tallies() const {
  std::vector<Tally> tallies;
  tallies.reserve(program_.measures.size());
  for (const ir::Measure& measure : program_.measures) {
    tallies.emplace_back(program_.variables[measure.variable]);
  }
  return tallies;
}

/// Times the interpreter on a few games, and sets the whole batch against the cost of compiling.
Engine Simulator::quicker_engine(const Batch& batch) {
  if (machine_code_) return Engine::Jit;
  const auto player = make_interpreter_player(bytecode_);
  std::vector<Tally> tallies = empty_tallies();
  const auto start = Clock::now();
  uint64_t played = 0;
  for (; played < batch.games && (played == 0 || Clock::now() - start < kProbeTime); ++played) {
    if (player->play({batch.first.seed, batch.first.number + played}, 1, tallies)) {
      return Engine::Interpreter;
    }
  }
  if (played == batch.games) return Engine::Interpreter;
  const Seconds each = Seconds(Clock::now() - start) / std::max<uint64_t>(played, 1);

  Seconds compiling = kJitStartTime;
  for (const ir::Function* function : program_.sequence()) {
    compiling += kJitTimePerInstruction * function->size();
  }
  if (each * batch.games / batch.threads < compiling) return Engine::Interpreter;
  try {
    machine_code();
    return Engine::Jit;
  } catch (const jit::Unavailable&) {
    return Engine::Interpreter;
  }
}

Simulation Simulator::simulate(const Batch& batch) {
  const Engine engine = batch.engine == Engine::Auto ? quicker_engine(batch) : batch.engine;
  const jit::MachineCode* code = engine == Engine::Jit ? &machine_code() : nullptr;

  Dealer dealer(batch.games);
  std::vector<std::future<std::vector<Tally>>> workers;
  workers.reserve(batch.threads);
  for (int32_t thread = 0; thread < batch.threads; ++thread) {
    workers.push_back(std::async(std::launch::async, [&] {
      const auto player =
          code == nullptr ? make_interpreter_player(bytecode_) : make_lane_player(program_, *code);
      std::vector<Tally> tallies = empty_tallies();
      play_shares(dealer, *player, batch.first, code == nullptr ? 1 : code->lanes, tallies);
      return tallies;
    }));
  }

  std::vector<Tally> total = empty_tallies();
  for (auto& worker : workers) {
    while (worker.wait_for(kProgressInterval) == std::future_status::timeout) {
      if (batch.progress && !batch.progress(dealer.finished())) dealer.stop();
    }
    const std::vector<Tally> tallies = worker.get();
    for (size_t measure = 0; measure < total.size(); ++measure) {
      total[measure].add(tallies[measure]);
    }
  }

  Simulation simulation{batch.first, dealer.finished(), engine, {}, dealer.fault()};
  if (simulation.fault) {
    simulation.games = simulation.fault->game - batch.first.number;
  } else {
    for (const Tally& tally : total) simulation.measures.push_back(tally.counts());
  }
  return simulation;
}

}  // namespace muster
