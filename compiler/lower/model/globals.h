#pragma once

#include <map>
#include <string>
#include <vector>

#include "compiler/compose/ruleset.h"
#include "compiler/source/diagnostics.h"
#include "compiler/source/references.h"

namespace muster {

/// The names that mean the same everywhere in a ruleset. Whatever takes a `Name` notes what it
/// means.
class Globals {
 public:
  Globals(const Ruleset& ruleset, Diagnostics& diagnostics, References& references);

  /// A setting, track, fact, deck, die, function, action, table, type or kind, or else null.
  const syntax::Declaration* find(const std::string& name) const;
  const syntax::Declaration* find(const syntax::Name& name) const;
  std::vector<std::string> names() const;
  /// Throws `Mistake`.
  const syntax::Declaration& event(const syntax::Name& name) const;
  void note_unit(const syntax::Name& name) const;

 private:
  const Ruleset* ruleset_;
  References* references_;
  std::map<std::string, const syntax::Declaration*> globals_;
};

}  // namespace muster
