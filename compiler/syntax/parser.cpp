#include "compiler/syntax/parser.h"

#include <mutex>

#include "compiler/source/limits.h"
#include "compiler/syntax/parser_lock.h"
#include "compiler/syntax/tree_builder.h"

namespace muster::syntax {
namespace {

std::mutex& antlr_mutex() {
  static constinit std::mutex mutex;
  return mutex;
}

int& times_locked_by_thread() {
  static constinit thread_local int times = 0;
  return times;
}

const ParserLock& antlr_lock() {
  static constexpr ParserLock kLock;
  return kLock;
}

template <class Use>
void parse(const Sources& sources, const Tokens& tokens, Goal goal, const Use& use) {
  const ParseRun run(tokens, goal);
  if (run.tree() == nullptr) throw explain_syntax_error(sources, tokens, goal, run.stuck_at());
  use(TreeBuilder(sources, tokens), run.tree());
}

Expr parse_fragment(const Sources& sources, Span text, Goal goal) {
  const std::scoped_lock lock(antlr_lock());
  const auto [lines, broken] = tokenise(sources, text);
  if (!broken.empty()) {
    const Diagnostic& first = broken.front().second;
    throw Mistake(first.code, first.span, "{}", first.message);
  }
  if (lines.size() != 1) throw Mistake(Code::Syntax, text, "This needs one value.");
  Expr result;
  parse(sources, lines.front(), goal, [&](TreeBuilder builder, antlr4::ParserRuleContext* tree) {
    result = goal == Goal::Policy
                 ? builder.build(as<P::WholePolicyContext>(tree)->policyAnswer())
                 : builder.build(as<P::WholeExpressionContext>(tree)->expression());
  });
  return result;
}

}  // namespace

void ParserLock::lock() {
  if (times_locked_by_thread()++ == 0) antlr_mutex().lock();
}

void ParserLock::unlock() {
  if (--times_locked_by_thread() == 0) antlr_mutex().unlock();
}

File parse_file(const Sources& sources, Span text, Diagnostics& diagnostics) {
  const std::scoped_lock lock(antlr_lock());
  File file;
  Lines lines;
  if (!diagnostics.attempt([&] { lines = tokenise(sources, text); })) file.broken.push_back(text);
  for (const auto& [declaration, problem] : lines.broken) {
    diagnostics.add(problem);
    file.broken.push_back(declaration);
  }
  for (const Tokens& tokens : lines.declarations) {
    const bool parsed = diagnostics.attempt([&] {
      parse(sources, tokens, Goal::Declaration,
            [&](TreeBuilder builder, antlr4::ParserRuleContext* tree) {
              builder.add_to(file, as<P::WholeDeclarationContext>(tree));
            });
    });
    if (!parsed) file.broken.push_back(joined(tokens.front().span, tokens.back().span));
    if (file.broken.size() >= limits::kSyntaxErrors) {
      diagnostics.add(Mistake(Code::Limit, tokens.back().span,
                              "With so many problems, the rest of this file was not read."));
      break;
    }
  }
  return file;
}

std::vector<std::string> keywords() {
  const std::scoped_lock lock(antlr_lock());
  std::vector<std::string> words;
  for (const auto& [spelling, type] : spellings()) {
    if (type < P::MERIDIEM) words.push_back(spelling);
  }
  return words;
}

std::vector<Piece> find_pieces(const Sources& sources, Span text) {
  const std::scoped_lock lock(antlr_lock());
  const Tokens all = lex(sources, text);
  std::vector<Piece> pieces;
  std::optional<size_t> last_type;
  int round_brackets = 0;
  for (size_t at = 0; at < all.size(); ++at) {
    const size_t type = all[at].type;
    const bool starts_line = last_type && type != P::NEWLINE && all[at - 1].type == P::NEWLINE;
    pieces.push_back(
        {all[at].span, starts_line && (round_brackets > 0 || goes_on(*last_type, all, at))});
    round_brackets += (type == P::OPEN_BRACKET ? 1 : 0) - (type == P::CLOSE_BRACKET ? 1 : 0);
    if (type != P::NEWLINE) last_type = type;
  }
  return pieces;
}

Expr parse_expression(const Sources& sources, Span text) {
  return parse_fragment(sources, text, Goal::Expression);
}

Expr parse_policy(const Sources& sources, Span text) {
  return parse_fragment(sources, text, Goal::Policy);
}

}  // namespace muster::syntax
