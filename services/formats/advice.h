// Words for what would change a premise.
#pragma once

#include <string>

#include "compiler/outline/premise.h"

namespace muster {

/// As an entry in its list of a `Request`. Capitals stand for what the user has to put in.
std::string as_request_entry(const Remedy& remedy);
/// As an option of the command, which is how results in text and JSON give it.
std::string as_option(const Remedy& remedy);

}  // namespace muster
