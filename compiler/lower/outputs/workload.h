#pragma once

#include "compiler/lower/model/model.h"

namespace muster {

/// Throws `Abandoned` if a game, a query or the requirements of the finished program could take too
/// long. It also spends what the program's measures will cost to weave into its steps.
void demand_bearable_work(Model& model);

}  // namespace muster
