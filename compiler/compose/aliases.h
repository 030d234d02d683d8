#pragma once

#include <string>
#include <vector>

#include "compiler/syntax/declarations.h"

namespace muster {

/// What the `with ... as` of those that import a file makes of its names.
struct Aliases {
  /// These go by what the file's names are called so far.
  bool has_phase(const syntax::File& file, const std::string& name) const;
  bool declares(const syntax::File& file, const std::string& name) const;

  void rename(const syntax::Use::Alias& alias);

  /// A phase's name is apart from all others, so a rule that shares it keeps its own.
  std::vector<syntax::Use::Alias> phases;
  Renames names;
};

}  // namespace muster
