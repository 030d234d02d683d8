#pragma once

#include <functional>
#include <map>
#include <string>

#include "compiler/compose/request.h"
#include "runtime/ir/program.h"

namespace muster::benchmarks {

using Contestants = std::map<std::string, std::function<double()>>;

/// The median nanoseconds that each takes, over repetitions that are taken in turns.
std::map<std::string, double> race(const Contestants& contestants);

inline constexpr const char* kGettysburg = "import \"cwb/gettysburg\"";

/// The request has any changes to make to it.
ir::Program compile_text(const std::string& text, Request request = {});

/// These print their figures. The first returns whether its contestants gave the same odds, and
/// keeps to the workloads with `only` in their names.
bool time_simulating(const std::string& only);
/// These two have to come before any other use of the parser or the JIT.
void time_limits();
void time_starting();
void time_scaling();
void time_solving();
void time_hosting();
void time_looking_ahead();

}  // namespace muster::benchmarks
