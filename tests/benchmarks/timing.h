#pragma once

#include <functional>
#include <map>
#include <string>

#include "runtime/ir/program.h"

namespace muster::benchmarks {

using Contestants = std::map<std::string, std::function<double()>>;

/// The median nanoseconds that each takes, over repetitions that are taken in turns.
std::map<std::string, double> race(const Contestants& contestants);

ir::Program compile_text(const std::string& text);

/// These print their figures. The first returns whether its contestants gave the same odds.
bool time_simulating();
/// These two have to come before any other use of the parser or the JIT.
void time_limits();
void time_starting();
void time_scaling();
void time_solving();
void time_hosting();
void time_looking_ahead();

}  // namespace muster::benchmarks
