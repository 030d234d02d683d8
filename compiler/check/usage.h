// What can be told from the text of the rules alone, before anything is lowered.
#pragma once

#include <functional>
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
  bool ends_game = false;
  bool reorders_sides = false;
  bool advances_clock = false;
};

void visit_statements(std::span<const syntax::Statement> block,
                      const std::function<void(const syntax::Statement&)>& visit);
void visit_expressions(const syntax::Expr& expr,
                       const std::function<void(const syntax::Expr&)>& visit);

/// Whether any of the statements sets the plain name.
bool assigns(std::span<const syntax::Statement> block, const std::string& name);

}  // namespace muster
