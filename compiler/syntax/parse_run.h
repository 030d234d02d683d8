#pragma once

#include <MusterParser.h>

#include <cstdint>
#include <optional>

#include "compiler/source/diagnostics.h"
#include "compiler/syntax/tokens.h"

namespace muster::syntax {

using P = muster_grammar::MusterParser;

enum class Goal : uint8_t { Declaration, Expression, Policy };

/// The two give the same trees, which a test sees to.
enum class Prediction : uint8_t { ShortLookahead, AntlrAlone };

/// One run of the generated parser. It owns the parse tree.
class ParseRun {
 public:
  ParseRun(const Tokens& tokens, Goal goal, Prediction prediction = Prediction::ShortLookahead);

  /// Null if the tokens do not parse.
  antlr4::ParserRuleContext* tree() const { return tree_; }
  /// The index of the first token that fits nothing, which is past the last if they stop short.
  size_t stuck_at() const { return stuck_at_; }

 private:
  antlr4::ListTokenSource source_;
  antlr4::CommonTokenStream stream_;
  P parser_;
  antlr4::ParserRuleContext* tree_ = nullptr;
  size_t stuck_at_ = 0;
};

/// Says in the author's terms why some tokens do not parse.
Mistake explain_syntax_error(const Sources& sources, const Tokens& tokens, Goal goal,
                             size_t stuck_at);

}  // namespace muster::syntax
