// What can be told from the text of the rules alone, before anything is lowered.
#pragma once

#include <set>
#include <span>
#include <string>

#include "compiler/compose/ruleset.h"

namespace muster {

struct Usage {
  explicit Usage(const Ruleset& ruleset);

  /// Names of fields that some rule sets, in any kind. Every other field is a constant.
  std::set<std::string> assigned_fields;
  /// The words of every declared type, deck and die.
  std::set<std::string> words;
  std::vector<std::vector<syntax::Name>> word_lists;
  bool ends_game = false;
  bool ends_at_once = false;
  bool reorders_sides = false;
  bool advances_clock = false;
};

/// Whether any of the statements sets the plain name.
bool assigns(std::span<const syntax::Statement> block, const std::string& name);

}  // namespace muster
