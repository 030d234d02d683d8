#include "tests/support/engines.h"

#include <algorithm>
#include <stdexcept>

#include "native/accelerators.h"
#include "runtime/interpreter/game.h"
#include "runtime/lockstep/group.h"
#include "runtime/passes/prepare.h"
#include "runtime/solver/odds.h"

namespace muster::testing {
namespace {

/// The games' numbers cross from 32 bits into 64.
constexpr GameId kFirst{77, UINT32_MAX - 100};

Played play_one_by_one(const ir::Program& program) {
  const Bytecode bytecode(program);
  Played played;
  while (played.games.size() < kGamesCompared) {
    Game game(bytecode, {kFirst.seed, kFirst.number + played.games.size()});
    if (game.play() != Game::Status::Over) {
      played.fault = game.fault();
      break;
    }
    std::vector<int32_t>& results = played.games.emplace_back();
    played.counts.resize(program.measures.size());
    for (size_t measure = 0; measure < program.measures.size(); ++measure) {
      const auto values = game.slots(program.measures[measure].variable);
      results.insert(results.end(), values.begin(), values.end());
      played.counts[measure].resize(values.size());
      for (size_t slot = 0; slot < values.size(); ++slot)
        ++played.counts[measure][slot][values[slot]];
    }
  }
  return played;
}

}  // namespace

Played watch_games(const ir::Program& compiled) {
  return play_one_by_one(ir::prepare_for_watching(compiled));
}

bool agrees_one_by_one(const Simulator& simulator, const Played& expected) {
  return play_one_by_one(simulator.program()) == expected;
}

bool agrees_in_groups(const Simulator& simulator, const Played& expected) {
  const lockstep::GroupCode code(simulator.program());
  lockstep::Group group(code, nullptr);
  if (group.capacity() == 0) return false;
  std::vector<std::vector<int32_t>> games;
  while (games.size() < expected.games.size()) {
    const size_t first = games.size();
    games.resize(std::min(first + group.capacity(), expected.games.size()));
    if (!group.play({kFirst.seed, kFirst.number + first}, games.size() - first)) return false;
    for (const ir::Measure& measure : simulator.program().measures) {
      const std::span<const int32_t> values = group.values_of(measure.variable);
      for (size_t game = first; game < games.size(); ++game) {
        for (size_t at = game - first; at < values.size(); at += group.lanes())
          games[game].push_back(values[at]);
      }
    }
  }
  if (games != expected.games) return false;
  if (!expected.fault) return true;
  const size_t to_fault = std::min(games.size() + 1, group.capacity());
  return !group.play({kFirst.seed, expected.fault->game + 1 - to_fault}, to_fault);
}

Played play_batch(Simulator& simulator, Engine engine, int32_t threads) {
  Played played;
  const Simulation whole = simulator.simulate({kFirst, kGamesCompared, engine, threads});
  if (whole.engine != engine) throw std::logic_error("the batch ran on another engine");
  played.fault = whole.fault;
  if (whole.games == 0) return played;
  const auto take_rows = [&](const GameRows& rows) {
    for (size_t game = 0; game < rows.games; ++game) {
      std::vector<int32_t>& results = played.games.emplace_back();
      for (size_t at = game; at < rows.values.size(); at += rows.stride)
        results.push_back(rows.values[at]);
    }
    return true;
  };
  played.counts =
      simulator.simulate({kFirst, whole.games, engine, threads, {}, take_rows}).measures;
  return played;
}

std::vector<std::vector<Counts>> count_games(Simulator& simulator, uint64_t games, Engine engine) {
  Simulation simulation = simulator.simulate({{}, games, engine});
  if (simulation.fault) throw std::logic_error(simulation.fault->message);
  if (simulation.games != games || simulation.engine != engine || simulation.measures.empty())
    throw std::logic_error("the batch did not count what it was asked to");
  return std::move(simulation.measures);
}

std::unique_ptr<Simulator> simulator_of_width(const ir::Program& program, int32_t width) {
  auto simulator = std::make_unique<Simulator>(program, native::accelerators({width}));
  if (simulator->machine_code().vector_width != width)
    throw std::logic_error("the JIT has used vectors of another width");
  return simulator;
}

bool solver_agrees(const ir::Program& compiled, const Enumeration& expected) {
  const Odds odds = solve(compiled, {.fractions = true});
  // With a condition that no game meets there are no odds, and so no search for faults.
  if (odds.given && odds.given->fraction == 0) return expected.counted == 0;
  if (odds.fault || !expected.faults.empty())
    return odds.fault && expected.faults.contains(odds.fault->span);
  if (compiled.has_given && (!odds.given || odds.given->fraction != expected.counted)) return false;
  std::vector<std::vector<Fractions>> solved(odds.measures.size());
  for (size_t measure = 0; measure < solved.size(); ++measure) {
    for (size_t subject = 0; subject < odds.measures[measure].size(); ++subject) {
      for (const Chances& chances : odds.of(measure, subject)) {
        Fractions& fractions = solved[measure].emplace_back();
        for (const auto& [value, chance] : chances) fractions[value] = chance.fraction.value();
      }
    }
  }
  return solved == expected.measures;
}

}  // namespace muster::testing
