#pragma once

#include <set>
#include <string>
#include <vector>

#include "compiler/compose/ruleset.h"
#include "compiler/source/diagnostics.h"

namespace muster {

/// Lets checking go on past declarations that could not be read or applied, by telling which later
/// errors may only follow from their loss.
class LostDeclarations {
 public:
  /// `lost` is the text of each such declaration.
  LostDeclarations(const Sources& sources, const std::vector<Span>& lost);

  /// Whether something is lost on which nearly everything depends, such as the sides.
  bool is_total() const { return is_total_; }
  bool may_explain(const Diagnostic& diagnostic, const Ruleset& ruleset) const;

 private:
  const Sources* sources_;
  /// The words that the lost declarations may have given a meaning.
  std::set<std::string> words_;
  bool is_total_ = false;
};

}  // namespace muster
