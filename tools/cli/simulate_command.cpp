#include <fmt/format.h>
#include <sched.h>

#include <algorithm>

#include "runtime/passes/prepare.h"
#include "tools/cli/analysis.h"
#include "tools/cli/progress.h"
#include "tools/cli/workspace.h"
#include "tools/results/journal.h"
#include "tools/results/layout.h"

namespace muster {
namespace {

/// The cores that this process may use, which in a container can be fewer than the machine has.
int32_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? std::max(CPU_COUNT(&cores), 1) : 1;
}

/// A batch keeps no messages, so the game is played again to hear what was refused.
void explain_fault(Library& library, const ir::Program& compiled, const Fault& fault,
                   uint64_t seed) {
  const ir::Program program = ir::prepare_for_watching(compiled);
  const Bytecode bytecode(program);
  Journal journal(program);
  Game game(bytecode, {seed, fault.game}, &journal);
  journal.follow(game);
  game.play();
  print_fault(library, program, journal.refusals(fault), fault, seed);
  fmt::print(stderr,
             "To see that game roll by roll, use 'muster run' on the same rules with --seed {} "
             "--game {}\n",
             seed, fault.game);
}

Analysis simulate(const Options& options, const Request& request, Library& library) {
  const Compilation compilation = compile_to_play(request, library);
  if (!compilation.program) return {};
  Simulator simulator(*compilation.program, {.widest_vector = options.widest_vector});
  Simulation simulation;
  {
    Progress progress(options.games);
    simulation = simulator.simulate({options.game, options.games, options.engine,
                                     options.threads > 0 ? options.threads : usable_cores(),
                                     [&](uint64_t done) { return progress.update(done); }});
  }
  if (simulation.fault) {
    explain_fault(library, *compilation.program, *simulation.fault, options.game.seed);
    return {};
  }
  const bool interrupted = simulation.games < options.games;
  if (interrupted) {
    fmt::print(stderr, "Stopped after {} of {} games. The rest are --first-game {} --games {}\n",
               with_commas(simulation.games), with_commas(options.games),
               options.game.number + simulation.games, options.games - simulation.games);
    if (simulation.games == 0) return {std::nullopt, kInterrupted};
  }
  Results results(compilation, simulation);
  results.interrupted = interrupted;
  if (results.counted == 0) {
    fmt::print(stderr,
               "--given:1:1: error: This condition was met in none of the {} games. It is "
               "impossible, or too rare: 'muster odds' can tell which.\n",
               with_commas(results.games));
    return {};
  }
  return {std::move(results), interrupted ? kInterrupted : kDone};
}

}  // namespace

Status simulate_command(const Options& options) { return analyse_and_write(options, simulate); }

}  // namespace muster
