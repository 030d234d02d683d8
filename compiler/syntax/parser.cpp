#include "compiler/syntax/parser.h"

#include <mutex>

#include "compiler/syntax/tree_builder.h"

namespace muster::syntax {
namespace {

/// Explaining one takes many runs of the parser, and a file that is not a ruleset has thousands.
constexpr int kMostSyntaxErrors = 20;

/// ANTLR's runtime shares unguarded caches between parsers. The lock is taken again for the values
/// inside a text.
std::recursive_mutex& antlr_lock() {
  static std::recursive_mutex lock;
  return lock;
}

template <class Use>
void parse(const Sources& sources, const Tokens& tokens, Goal goal, const Use& use) {
  const ParseRun run(tokens, goal);
  if (run.tree() == nullptr) throw explain_syntax_error(sources, tokens, goal, run.stuck_at());
  use(TreeBuilder(sources, tokens), run.tree());
}

Expr parse_fragment(const Sources& sources, Span text, Goal goal) {
  const std::scoped_lock lock(antlr_lock());
  const std::vector<Tokens> lines = tokenise(sources, text);
  if (lines.size() != 1) throw Mistake(text, "This needs one value.");
  Expr result;
  parse(sources, lines.front(), goal, [&](TreeBuilder builder, antlr4::ParserRuleContext* tree) {
    result = goal == Goal::Policy
                 ? builder.build(as<P::WholePolicyContext>(tree)->policyAnswer())
                 : builder.build(as<P::WholeExpressionContext>(tree)->expression());
  });
  return result;
}

}  // namespace

File parse_file(const Sources& sources, Span text, Diagnostics& diagnostics) {
  const std::scoped_lock lock(antlr_lock());
  File file;
  std::vector<Tokens> declarations;
  diagnostics.attempt([&] { declarations = tokenise(sources, text); });
  int errors = 0;
  for (const Tokens& tokens : declarations) {
    const bool parsed = diagnostics.attempt([&] {
      parse(sources, tokens, Goal::Declaration,
            [&](TreeBuilder builder, antlr4::ParserRuleContext* tree) {
              builder.add_to(file, as<P::WholeDeclarationContext>(tree));
            });
    });
    if (!parsed && ++errors == kMostSyntaxErrors) {
      diagnostics.add(Mistake(tokens.back().span,
                              "With so many problems, the rest of this file was not read."));
      break;
    }
  }
  return file;
}

Expr parse_expression(const Sources& sources, Span text) {
  return parse_fragment(sources, text, Goal::Expression);
}

Expr parse_policy(const Sources& sources, Span text) {
  return parse_fragment(sources, text, Goal::Policy);
}

}  // namespace muster::syntax
