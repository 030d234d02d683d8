#pragma once

#include <string>

#include "compiler/source/sources.h"

namespace muster {

/// Indents a ruleset that has no syntax errors, tidies its spaces and aligns its tables. Its words,
/// its comments and where its lines break stay as they are.
std::string formatted(const Sources& sources, Span text);

}  // namespace muster
