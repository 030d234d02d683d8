#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "compiler/source/diagnostics.h"

namespace muster::syntax {

struct Token {
  /// One of the generated lexer's token types.
  size_t type = 0;
  Span span;
};

using Tokens = std::vector<Token>;

/// The type of every word and sign that the grammar spells out.
const std::map<std::string, size_t>& spellings();

/// Whether a statement goes on past a line break, which follows a token of one type and comes
/// before all[next]. Inside round brackets it always does.
bool goes_on(size_t last_type, const Tokens& all, size_t next);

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
