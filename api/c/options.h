// A host's options, as the services take them. These throw `Misuse`.
#pragma once

#include <cstdint>

#include "api/c/boundary.h"
#include "compiler/compose/request.h"
#include "runtime/batch/simulator.h"
#include "runtime/solver/odds.h"
#include "services/analysis/answer.h"
#include "services/rules/platform.h"

namespace muster::api {

Request request_of(const muster_compile_options& options);
jit::Options jit_options_of(const muster_compile_options& options);
/// It lasts only as long as the call that was given the options.
Platform platform_of(const muster_compile_options& options);

Engine engine_of(muster_engine engine);
GameId game_after(uint64_t seed, uint64_t skip);
Progress progress_of(muster_progress progress, void* user);
/// Without its callbacks.
Batch batch_of(const muster_simulate_options& options);
/// The options can be null.
SolverOptions solver_options_of(const muster_odds_options* options);
SolveOrSample solve_or_sample_of(const muster_odds_options* options);
bool may_sample(const muster_odds_options* options);

}  // namespace muster::api
