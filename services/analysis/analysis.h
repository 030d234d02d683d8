// Simulating and solving, with what goes wrong put into words.
#pragma once

#include "services/results/results.h"

namespace muster {

inline constexpr uint64_t kMostGames = 1'000'000'000'000'000;
inline constexpr uint64_t kLastFirstGame = UINT64_MAX - kMostGames;
inline constexpr uint64_t kMostThreads = 1024;
inline constexpr uint64_t kMostStates = 1'000'000'000;

/// A program that starts where the rules do.
ir::Program program_to_play(const CompiledRules& rules);

/// Such as "rule mud", or empty if the place is in none.
std::string rule_at(const CompiledRules& rules, Span place);

/// For a fault that the solver has found.
Stopped in_some_games(const CompiledRules& rules, const Fault& fault);

/// Says in which game and turn each of the reasons arose.
std::vector<Diagnostic> in_game(const ir::Program& program, std::vector<Diagnostic> reasons,
                                const Fault& fault, uint64_t seed);

/// A fault in a simulation, and the game that has it.
class GameStopped : public Stopped {
 public:
  GameStopped(std::shared_ptr<const Sources> texts, std::vector<Diagnostic> why, uint64_t number)
      : Stopped(std::move(texts), std::move(why)), game(number) {}

  uint64_t game;
};

/// Throws `Stopped`, or `JobFailure` if outcomes are to be drawn and the rules do not split. A
/// batch that was stopped before any game had ended gives nothing.
std::optional<Results> simulate_rules(const CompiledRules& rules, Batch batch);

/// For a job that has no use for part of a batch. Stopping it throws `Cancelled`.
Results simulate_to_the_end(const CompiledRules& rules, Batch batch, const Progress& progress);

struct Solution {
  Results results;
  /// Why the results that are left out could not be solved.
  std::vector<Diagnostic> obstacles;
};

/// Throws `Stopped` if a game can fault or the condition is impossible, and `Cancelled`.
Solution solve_rules(const CompiledRules& rules, const SolverOptions& options);

}  // namespace muster
