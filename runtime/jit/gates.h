#pragma once

#include <vector>

#include "runtime/jit/chance.h"
#include "runtime/jit/entity_sets.h"
#include "runtime/planes/sliced_loop.h"

namespace muster::jit {

/// The set of a gate that is not a choice. For a test of a throw, it is the first word that passes.
using GateInput = llvm::function_ref<Lanes(planes::Gate::Id)>;

/// The set that each of a sliced loop's gates gives, for one word of entities. It makes the loop's
/// rolls on the way.
std::vector<Lanes> write_gates(LaneBuilder& lanes, Chance& chance, const ir::Program& program,
                               const ir::Function& function, const planes::SlicedLoop& loop,
                               EntitySets sets, GateInput input);

}  // namespace muster::jit
