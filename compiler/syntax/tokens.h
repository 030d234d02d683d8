#pragma once

#include <cstddef>
#include <vector>

#include "compiler/source/diagnostics.h"

namespace muster::syntax {

struct Token {
  /// One of the generated lexer's token types.
  size_t type = 0;
  Span span;
};

using Tokens = std::vector<Token>;

/// Every token, with the line breaks. Throws `Mistake` for bad UTF-8.
Tokens lex(const Sources& sources, Span span);

struct Lines {
  /// The tokens of each declaration, without the line breaks that end no statement.
  std::vector<Tokens> declarations;
  /// Those with unmatched brackets or nesting past the limits, which would take the parser down.
  std::vector<std::pair<Span, Diagnostic>> broken;
};

Lines tokenise(const Sources& sources, Span text);

}  // namespace muster::syntax
