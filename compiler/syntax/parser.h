// Text to syntax trees. Nothing outside this folder sees ANTLR.
#pragma once

#include <vector>

#include "compiler/source/diagnostics.h"
#include "compiler/syntax/declarations.h"

namespace muster::syntax {

/// Reports each declaration that cannot be read, and keeps the rest.
File parse_file(const Sources& sources, Span text, Diagnostics& diagnostics);

/// These throw `Mistake`.
Expr parse_expression(const Sources& sources, Span text);
/// What follows the colon of a `policy`.
Expr parse_policy(const Sources& sources, Span text);

/// Every word that the grammar spells out.
std::vector<std::string> keywords();

/// A word, a sign, a row or a line break. What lies between them is spaces and comments.
struct Piece {
  Span span;
  /// Whether it starts a line that belongs to the statement before.
  bool continues = false;
};

std::vector<Piece> find_pieces(const Sources& sources, Span text);

}  // namespace muster::syntax
