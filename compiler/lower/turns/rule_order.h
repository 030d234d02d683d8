#pragma once

#include <vector>

#include "compiler/compose/ruleset.h"
#include "compiler/source/diagnostics.h"
#include "compiler/source/references.h"

namespace muster {

struct PlacedRule {
  const syntax::Declaration* declaration;
  /// The rule whose phase or event it runs in: itself, or the one that it is before or after.
  const syntax::Declaration* leader;

  const syntax::Rule& rule() const { return *declaration->as<syntax::Rule>(); }
  const syntax::Rule& placement() const { return *leader->as<syntax::Rule>(); }
  bool is_called(const std::string& name) const {
    return declaration->name.text == name || rule().group.text == name;
  }
};

/// The rules in declared order, with each `before` and `after` next to the rule or group it names.
std::vector<PlacedRule> order_rules(const Ruleset& ruleset, Diagnostics& diagnostics,
                                    References& references);
/// Notes the rule or the group that a name means.
void note_rules(const std::vector<PlacedRule>& rules, const syntax::Name& name,
                References& references);

/// The names of all rules and groups.
std::vector<std::string> rule_names(const Ruleset& ruleset);

}  // namespace muster
