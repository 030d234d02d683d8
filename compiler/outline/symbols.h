#pragma once

#include <string>
#include <vector>

#include "compiler/syntax/declarations.h"

namespace muster {

/// A declared name, for an editor.
struct Symbol {
  std::string name;
  /// Such as "table".
  std::string sort;
  /// The kind of a field or an entity, or the type of a word.
  std::string owner;
  Span span;
  Span whole;
};

std::vector<Symbol> symbols_of(const std::vector<syntax::Declaration>& declarations);

}  // namespace muster
