// Rules as JSON, with every file that they use, for a saved game or for another machine.
#pragma once

#include "services/compiled_rules.h"
#include "services/results/json.h"

namespace muster {

Json pack_rules(const CompiledRules& rules);

/// Compiles what was packed, with the changes in `more` on top. It reads no file. Throws
/// `Json::exception` if the JSON is not from `pack_rules`.
std::shared_ptr<CompiledRules> unpack_rules(const Json& packed, const Request& more = {},
                                            jit::Options options = {});

}  // namespace muster
