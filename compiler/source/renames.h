#pragma once

#include <map>
#include <string>

namespace muster {

/// What a file's names are called in the ruleset that imports it.
using Renames = std::map<std::string, std::string>;

/// The text with each of its words renamed.
std::string renamed(const Renames& renames, std::string text);

}  // namespace muster
