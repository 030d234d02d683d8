// Rules as JSON, with every file that they use, for a saved game or for another machine.
#pragma once

#include "services/formats/json.h"
#include "services/rules/compiled_rules.h"

namespace muster {

Json pack_rules(const CompiledRules& rules);

/// Compiles what was packed, with the changes in `more` on top. It reads no file. Throws
/// `Json::exception` if the JSON is not from `pack_rules`.
std::shared_ptr<CompiledRules> unpack_rules(const Json& packed, const Request& more = {},
                                            const Accelerators& accelerators = {});

}  // namespace muster
