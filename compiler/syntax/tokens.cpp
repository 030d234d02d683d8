#include "compiler/syntax/tokens.h"

#include <MusterLexer.h>

#include <algorithm>
#include <bit>
#include <optional>

#include "compiler/grid/inline_rows.h"
#include "compiler/source/diagnostics.h"
#include "compiler/source/limits.h"
#include "compiler/source/text.h"

namespace muster::syntax {
namespace {

using L = muster_grammar::MusterLexer;

bool is_among(size_t type, std::initializer_list<size_t> types) {
  return std::ranges::count(types, type) > 0;
}

class Brackets {
 public:
  Brackets(const Sources& sources, uint32_t line_start)
      : sources_(&sources), line_start_(line_start) {}

  void see(const Token& token, bool starts_line) {
    if (starts_line) indent_ = token.span.begin - line_start_;
    if (token.type == L::NEWLINE) line_start_ = token.span.end;
    if (is_among(token.type, {L::OPEN_BRACE, L::OPEN_BRACKET})) {
      open_.push_back({token, indent_});
      if (open_.size() > limits::kBracketDepth) {
        throw Mistake(Code::Limit, token.span, "Brackets are nested more than {} deep here.",
                      limits::kBracketDepth);
      }
    }
    if (!is_among(token.type, {L::CLOSE_BRACE, L::CLOSE_BRACKET})) return;
    if (open_.empty()) {
      throw Mistake(Code::Unclosed, token.span, "This '{}' closes nothing.",
                    sources_->text(token.span));
    }
    if (in_round() != (token.type == L::CLOSE_BRACKET)) {
      if (in_round()) throw never_closed(open_.back().token);
      throw Mistake(Code::Unclosed, token.span, "This ')' closes nothing.");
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
    return {Code::Unclosed, opener.span, "This '{}' is never closed.", sources_->text(opener.span)};
  }

  const Sources* sources_;
  std::vector<Opener> open_;
  uint32_t line_start_;
  uint32_t indent_ = 0;
  /// A bracket whose closer is indented less than it is, and so probably belongs to another.
  std::optional<Token> suspect_;
};

Span without_quotes(const Sources& sources, const Token& token) {
  if (token.type != L::STRING) return token.span;
  const uint32_t mark = sources.text(token.span).starts_with('"') ? 1 : sizeof("\u201C") - 1;
  return {token.span.file, token.span.begin + mark, token.span.end - mark};
}

/// Takes the declaration that starts at `at`, and leaves that just past it. Throws `Mistake`.
Tokens take_declaration(const Sources& sources, const Tokens& all, size_t& at) {
  Tokens declaration;
  Brackets brackets(sources, at == 0 ? all.front().span.begin : all[at - 1].span.end);
  for (size_t words = 0; at < all.size();) {
    const Token& token = all[at++];
    if (token.type == L::STRAY &&
        (sources.text(token.span) == "\"" || sources.text(token.span) == "\u201C")) {
      throw Mistake(Code::Unclosed, token.span,
                    "This text has no closing quotation mark on its line.");
    }
    if (token.type != L::TABLE_ROW) demand_token_fits(without_quotes(sources, token));
    brackets.see(token, at == 1 || all[at - 2].type == L::NEWLINE);
    if (token.type != L::NEWLINE) {
      declaration.push_back(token);
      if (token.type != L::TABLE_ROW && ++words > limits::kWordsInStatement) {
        throw Mistake(Code::Limit, token.span,
                      "This statement has more than {} words and signs. Split it up.",
                      limits::kWordsInStatement);
      }
    } else if (!brackets.in_round() && !declaration.empty() &&
               !goes_on(declaration.back().type, all, at)) {
      if (brackets.none_open()) break;
      words = 0;
      declaration.push_back(token);
    }
  }
  brackets.finish();
  return declaration;
}

/// The next line after the place that starts at its very edge with a word that begins declarations.
size_t next_fresh_start(const Tokens& all, size_t from, Span place) {
  for (size_t at = from + 1; at < all.size(); ++at) {
    const bool is_at_edge =
        all[at - 1].type == L::NEWLINE && all[at - 1].span.end == all[at].span.begin;
    if (is_at_edge && all[at].span.begin > place.begin &&
        is_among(all[at].type, {L::RULE,    L::TABLE,   L::ROSTER, L::KIND,   L::MEASURE, L::TEST,
                                L::SETTING, L::TRACK,   L::FACT,   L::EVENT,  L::ACTION,  L::POLICY,
                                L::DECK,    L::SIDES,   L::PHASES, L::PLAY,   L::START,   L::STOP,
                                L::ASSUME,  L::ASSUMED, L::CHANGE, L::IMPORT, L::DEFINE})) {
      return at;
    }
  }
  return all.size();
}

/// Whether a line such as `-1: nothing` starts here. It is a result or a card, and ends no sum.
bool starts_signed_label(const Tokens& all, size_t start) {
  const auto end =
      std::find_if(all.begin() + static_cast<ptrdiff_t>(start), all.end(), [&](const Token& token) {
        return is_among(token.type, {L::COLON, L::NEWLINE, L::OPEN_BRACE}) ||
               (token.type == L::COMMA && all[start].type == L::PLUS);
      });
  return end != all.end() && end->type == L::COLON;
}

/// The same for `"Heavy rain", "Snow": ...`, which is no part of a text above it.
bool starts_quoted_label(const Tokens& all, size_t start) {
  const auto end =
      std::find_if(all.begin() + static_cast<ptrdiff_t>(start), all.end(),
                   [](const Token& token) { return !is_among(token.type, {L::STRING, L::COMMA}); });
  return end != all.end() && end->type == L::COLON;
}

/// Its length in bytes, and what the lexer is to see of it. The text is valid UTF-8.
std::pair<size_t, std::string_view> first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const std::string_view character = text.substr(0, std::max(1, std::countl_one(lead)));
  return {character.size(), character.size() > 1 && is_word(character) ? "\u00AA" : character};
}

}  // namespace

const std::map<std::string, size_t>& spellings() {
  static const auto all = [] {
    antlr4::ANTLRInputStream nothing;
    const L lexer(&nothing);
    std::map<std::string, size_t> found;
    for (size_t type = 1; type <= lexer.getVocabulary().getMaxTokenType(); ++type) {
      const std::string quoted(lexer.getVocabulary().getLiteralName(type));
      if (!quoted.empty()) found[quoted.substr(1, quoted.size() - 2)] = type;
    }
    return found;
  }();
  return all;
}

bool goes_on(size_t last_type, const Tokens& all, size_t next) {
  // It does if its line cannot end there, or if the next cannot start one.
  if (is_among(last_type, {L::NEWLINE, L::COMMA, L::COLON, L::EQUALS, L::AND, L::OR, L::THEN,
                           L::ELSE, L::WHERE}))
    return true;
  if (next == all.size()) return false;
  if (is_among(all[next].type, {L::PLUS, L::MINUS})) return !starts_signed_label(all, next);
  if (all[next].type == L::STRING) return !starts_quoted_label(all, next);
  if (all[next].type == L::OTHERWISE)
    return next + 1 < all.size() && all[next + 1].type != L::COLON;
  return is_among(all[next].type, {L::NEWLINE, L::TABLE_ROW, L::COMMA, L::AND, L::OR, L::THEN,
                                   L::ELSE, L::WHERE, L::WITH, L::WITHIN});
}

Tokens lex(const Sources& sources, Span span) {
  std::string_view text = sources.text(span);
  if (text.starts_with("\uFEFF")) text.remove_prefix(3);
  if (const auto bad = find_bad_utf8(text)) {
    throw Mistake(Code::Encoding, sources.span_of(span, text.substr(*bad, 1)),
                  "This is not UTF-8 text. Save the file as UTF-8.");
  }
  // The leading space keeps ANTLR from dropping a second byte order mark and miscounting.
  std::string shown = " ";
  // ANTLR counts characters, and spans count bytes.
  std::vector<uint32_t> offsets;
  const auto show = [&](std::string_view part) {
    while (!part.empty()) {
      const auto [length, stand_in] = first_character(part);
      shown += stand_in;
      offsets.push_back(sources.span_of(span, part).begin);
      part.remove_prefix(length);
    }
  };
  // To the lexer, a row that no bar starts is one bar.
  for (const std::string_view row : find_unmarked_rows(text)) {
    show(text.substr(0, row.data() - text.data()));
    shown += '|';
    offsets.push_back(sources.span_of(span, row).begin);
    text.remove_prefix(row.data() - text.data() + row.size());
  }
  show(text);
  offsets.push_back(span.end);

  antlr4::ANTLRInputStream input(shown);
  L lexer(&input);
  Tokens tokens;
  for (const auto& token : lexer.getAllTokens()) {
    tokens.push_back(
        {token->getType(),
         {span.file, offsets[token->getStartIndex() - 1], offsets[token->getStopIndex()]}});
  }
  return tokens;
}

Lines tokenise(const Sources& sources, Span text) {
  const Tokens all = lex(sources, text);
  Lines lines;
  for (size_t at = 0; at < all.size() && lines.broken.size() < limits::kSyntaxErrors;) {
    const size_t first = at;
    try {
      Tokens declaration = take_declaration(sources, all, at);
      if (!declaration.empty()) lines.declarations.push_back(std::move(declaration));
    } catch (const Mistake& mistake) {
      at = next_fresh_start(all, first, mistake.diagnostic.span);
      const auto start = std::find_if(all.begin() + static_cast<ptrdiff_t>(first), all.end(),
                                      [](const Token& token) { return token.type != L::NEWLINE; });
      lines.broken.emplace_back(joined(start->span, all[at - 1].span), mistake.diagnostic);
    }
  }
  return lines;
}

}  // namespace muster::syntax
