#include "compiler/syntax/tokens.h"

#include <MusterLexer.h>

#include <algorithm>
#include <optional>

#include "compiler/source/diagnostics.h"
#include "compiler/source/limits.h"
#include "compiler/source/text.h"

namespace muster::syntax {
namespace {

using L = muster_grammar::MusterLexer;

Tokens lex(const Sources& sources, Span span) {
  std::string_view text = sources.text(span);
  if (text.starts_with("\uFEFF")) text.remove_prefix(3);
  const uint32_t first = sources.span_of(span, text).begin;
  if (const auto bad = find_bad_utf8(text)) {
    throw Mistake(sources.span_of(span, text.substr(*bad, 1)),
                  "This is not UTF-8 text. Save the file as UTF-8.");
  }
  // ANTLR counts characters, and spans count bytes.
  std::vector<uint32_t> offsets;
  for (uint32_t at = 0; at <= text.size(); ++at) {
    if (at == text.size() || (static_cast<unsigned char>(text[at]) & 0xC0U) != 0x80U) {
      offsets.push_back(first + at);
    }
  }
  // The leading space keeps ANTLR from dropping a second byte order mark and miscounting.
  antlr4::ANTLRInputStream input(" " + std::string(text));
  L lexer(&input);
  Tokens tokens;
  for (const auto& token : lexer.getAllTokens()) {
    tokens.push_back(
        {token->getType(),
         {span.file, offsets[token->getStartIndex() - 1], offsets[token->getStopIndex()]}});
  }
  return tokens;
}

bool is_among(size_t type, std::initializer_list<size_t> types) {
  return std::ranges::count(types, type) > 0;
}

/// A statement goes on if its line cannot end there, or if the next cannot start one.
bool continues(const Tokens& before, const Tokens& all, size_t next) {
  if (before.empty() || is_among(before.back().type, {L::NEWLINE, L::COMMA, L::COLON, L::EQUALS,
                                                      L::AND, L::OR, L::THEN, L::ELSE, L::WHERE})) {
    return true;
  }
  if (next == all.size()) return false;
  if (all[next].type == L::OTHERWISE) {
    return next + 1 < all.size() && all[next + 1].type != L::COLON;
  }
  return is_among(all[next].type, {L::NEWLINE, L::TABLE_ROW, L::STRING, L::COMMA, L::AND, L::OR,
                                   L::THEN, L::ELSE, L::WHERE, L::WITH, L::WITHIN, L::PLUS});
}

class Brackets {
 public:
  explicit Brackets(const Sources& sources) : sources_(&sources) {}

  void see(const Token& token, bool starts_line) {
    if (starts_line) indent_ = token.span.begin - line_start_;
    if (token.type == L::NEWLINE) line_start_ = token.span.end;
    if (is_among(token.type, {L::OPEN_BRACE, L::OPEN_BRACKET})) {
      open_.push_back({token, indent_});
      if (open_.size() > limits::kBracketDepth) {
        throw Mistake(token.span, "Brackets are nested more than {} deep here.",
                      limits::kBracketDepth);
      }
    }
    if (!is_among(token.type, {L::CLOSE_BRACE, L::CLOSE_BRACKET})) return;
    if (open_.empty()) {
      throw Mistake(token.span, "This '{}' closes nothing.", sources_->text(token.span));
    }
    if (in_round() != (token.type == L::CLOSE_BRACKET)) {
      if (in_round()) throw never_closed(open_.back().token);
      throw Mistake(token.span, "This ')' closes nothing.");
    }
    if (starts_line && indent_ < open_.back().indent && !suspect_) suspect_ = open_.back().token;
    open_.pop_back();
    if (open_.empty()) suspect_.reset();
  }

  void finish() const {
    if (!open_.empty()) throw never_closed(suspect_.value_or(open_.back().token));
  }

  bool in_round() const { return !open_.empty() && open_.back().token.type == L::OPEN_BRACKET; }
  bool none_open() const { return open_.empty(); }

 private:
  struct Opener {
    Token token;
    uint32_t indent;
  };

  Mistake never_closed(const Token& opener) const {
    return {opener.span, "This '{}' is never closed.", sources_->text(opener.span)};
  }

  const Sources* sources_;
  std::vector<Opener> open_;
  uint32_t line_start_ = 0;
  uint32_t indent_ = 0;
  /// A bracket whose closer is indented less than it is, and so probably belongs to another.
  std::optional<Token> suspect_;
};

}  // namespace

std::vector<Tokens> tokenise(const Sources& sources, Span text) {
  const Tokens all = lex(sources, text);
  std::vector<Tokens> declarations(1);
  Brackets brackets(sources);
  size_t words = 0;
  for (size_t at = 0; at < all.size(); ++at) {
    const Token& token = all[at];
    if (token.type == L::STRAY &&
        (sources.text(token.span) == "\"" || sources.text(token.span) == "\u201C")) {
      throw Mistake(token.span, "This text has no closing quotation mark on its line.");
    }
    brackets.see(token, at == 0 || all[at - 1].type == L::NEWLINE);
    if (token.type != L::NEWLINE) {
      declarations.back().push_back(token);
      if (token.type != L::TABLE_ROW && ++words > limits::kWordsInStatement) {
        throw Mistake(token.span, "This statement has more than {} words. Split it up.",
                      limits::kWordsInStatement);
      }
    } else if (!brackets.in_round() && !continues(declarations.back(), all, at + 1)) {
      words = 0;
      if (brackets.none_open()) {
        declarations.emplace_back();
      } else {
        declarations.back().push_back(token);
      }
    }
  }
  brackets.finish();
  if (declarations.back().empty()) declarations.pop_back();
  return declarations;
}

}  // namespace muster::syntax
