#pragma once

#include <cstddef>
#include <vector>

#include "compiler/source/sources.h"

namespace muster::syntax {

struct Token {
  /// One of the generated lexer's token types.
  size_t type = 0;
  Span span;
};

using Tokens = std::vector<Token>;

/// Splits a text into the tokens of each declaration, without the line breaks that end no
/// statement. It throws `Mistake` for bad UTF-8, unmatched brackets and nesting past the limits,
/// any of which would take the parser down.
std::vector<Tokens> tokenise(const Sources& sources, Span text);

}  // namespace muster::syntax
