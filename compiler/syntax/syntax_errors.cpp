// ANTLR's own account of an error is in terms of the grammar. This finds out what the author could
// have written instead, by trying each possibility on the parser.
#include <algorithm>
#include <map>
#include <span>

#include "compiler/source/text.h"
#include "compiler/syntax/line_patterns.h"
#include "compiler/syntax/parse_run.h"

namespace muster::syntax {
namespace {

/// With more possibilities than this, a line to copy helps more than a list of them.
constexpr size_t kMostAlternatives = 2;

/// The tokens up to the end of the line where the parser stuck. Of the earlier lines between each
/// pair of braces only the last stays, since the rest have no bearing on what can come next.
std::pair<Tokens, size_t> abridged(const Tokens& tokens, size_t stuck_at) {
  struct Block {
    ptrdiff_t last_line;
    ptrdiff_t this_line;
  };
  std::vector<Block> open;
  Tokens kept;
  for (const Token& token : std::span(tokens).first(stuck_at)) {
    if (token.type == P::TABLE_ROW && !kept.empty() && kept.back().type == P::TABLE_ROW) {
      kept.pop_back();
    }
    kept.push_back(token);
    if (token.type == P::OPEN_BRACE) open.push_back({std::ssize(kept), std::ssize(kept)});
    if (open.empty()) continue;
    if (token.type == P::CLOSE_BRACE) open.pop_back();
    if (token.type == P::NEWLINE) {
      kept.erase(kept.begin() + open.back().last_line, kept.begin() + open.back().this_line);
      open.back().this_line = std::ssize(kept);
    }
  }
  const size_t before = kept.size();
  for (const Token& token : std::span(tokens).subspan(stuck_at)) {
    kept.push_back(token);
    if (token.type == P::NEWLINE) break;
  }
  return {kept, before};
}

class Explainer {
 public:
  Explainer(const Sources& sources, const Tokens& tokens, Goal goal, size_t stuck_at)
      : sources_(&sources),
        tokens_(&tokens),
        goal_(goal),
        stuck_at_(stuck_at),
        line_start_(stuck_at),
        line_end_(stuck_at) {
    while (line_start_ > 0 && tokens[line_start_ - 1].type != P::NEWLINE) --line_start_;
    while (line_end_ < tokens.size() && tokens[line_end_].type != P::NEWLINE) ++line_end_;
  }

  Mistake explain() const {
    if (auto mistake = misspelt_keyword()) return std::move(*mistake);
    if (tokens_->size() > 1 && tokens_->front().type == P::IMPORT &&
        (*tokens_)[1].type != P::STRING) {
      return {Code::Syntax, (*tokens_)[1].span, "The name of a file goes between quotation marks."};
    }
    if (auto mistake = unfinished_throw()) return std::move(*mistake);
    if (auto mistake = habit_from_elsewhere()) return std::move(*mistake);
    if (goal_ == Goal::Declaration && stuck_at_ <= 2 && tokens_->front().type == P::WORD) {
      return {Code::Syntax, tokens_->front().span,
              "A declaration starts with a word such as 'rule', 'table', 'kind', 'roster' or "
              "'setting', and '{}' is not one.",
              text(0)};
    }
    const std::vector<std::string> wanted = alternatives();
    const bool can_list = !wanted.empty() && wanted.size() <= kMostAlternatives;
    if (stuck_at_ == line_end_) {
      const Span last = (*tokens_)[stuck_at_ - 1].span;
      const Span after{last.file, last.end, last.end};
      if (!can_list) return {Code::Syntax, after, "This line stops too soon.{}", pattern()};
      return {Code::Syntax, after, "This line needs {} after '{}'.", listed(wanted),
              text(stuck_at_ - 1)};
    }
    const Token& token = (*tokens_)[stuck_at_];
    if (token.type == P::TABLE_ROW) {
      if (stuck_at_ == 0 || pattern().empty() ||
          !is_among(text(line_start_), {"table", "roster", "change"})) {
        return {Code::Syntax, token.span, "This row has no 'table' or 'roster' line above it."};
      }
      const Span last = (*tokens_)[stuck_at_ - 1].span;
      return {Code::Syntax, last, "This line is not finished, but a table row comes next.{}",
              pattern()};
    }
    const bool is_reserved = token.type <= P::YES && fits(P::WORD) && !fits(P::NUMBER);
    if (is_reserved) {
      return {Code::Syntax, token.span, "'{}' is a reserved word, so it cannot be a name.",
              text(stuck_at_)};
    }
    if (!can_list)
      return {Code::Syntax, token.span, "'{}' does not belong here.{}", text(stuck_at_), pattern()};
    return {Code::Syntax, token.span, "This should be {}, not '{}'.", listed(wanted),
            text(stuck_at_)};
  }

 private:
  std::string_view text(size_t token) const { return sources_->text((*tokens_)[token].span); }

  std::string pattern() const {
    // A block can be on one line with its statement.
    size_t start = std::min(stuck_at_, line_end_ - 1);
    while (start > line_start_ &&
           (start == stuck_at_ || (*tokens_)[start - 1].type != P::OPEN_BRACE))
      --start;
    const std::string_view line =
        goal_ == Goal::Declaration && start < tokens_->size() ? pattern_for(text(start)) : "";
    return line.empty() ? "" : fmt::format(" Such a line is like: {}", line);
  }

  /// Whether the parser gets through the first `count` of the tokens.
  bool gets_through(Tokens tokens, size_t count) const {
    tokens.resize(std::min(count, tokens.size()));
    const ParseRun run(tokens, goal_);
    return run.tree() != nullptr || run.stuck_at() >= count;
  }

  bool fits_before(size_t token, size_t type) const {
    Tokens tokens = *tokens_;
    tokens.resize(token);
    tokens.push_back({type, {}});
    return gets_through(tokens, token + 1);
  }

  bool fits(size_t type) const { return fits_before(stuck_at_, type); }

  bool mends_line(size_t token, size_t type) const {
    Tokens tokens = *tokens_;
    tokens[token].type = type;
    return gets_through(tokens, line_end_ + 1);
  }

  std::optional<Mistake> misspelt_keyword() const {
    for (size_t at = line_start_; at <= stuck_at_ && at < line_end_; ++at) {
      if ((*tokens_)[at].type != P::WORD && at != stuck_at_) continue;
      for (const auto& [keyword, type] : spellings()) {
        if (closest(text(at), {keyword}) && mends_line(at, type)) {
          return Mistake(Code::Syntax, (*tokens_)[at].span,
                         "'{}' means nothing here. Did you mean '{}'?", text(at), keyword);
        }
      }
    }
    return std::nullopt;
  }

  /// Looks back for a word after dice that starts a clause, and that nothing has ended since.
  std::optional<Mistake> unfinished_throw() const {
    for (size_t at = std::min(stuck_at_ + 1, line_end_); at-- > line_start_ + 1;) {
      if (at < stuck_at_ && text(at) == "as" && fits_before(at + 1, P::EXTRA) &&
          !fits_before(at + 1, P::WORD)) {
        return Mistake(Code::Syntax, (*tokens_)[at].span,
                       "Write 'as extra dice' if each counts by itself, or 'as one die' if it adds "
                       "to the die that exploded.");
      }
      if (at < stuck_at_ && is_among(text(at), {"once", "times", "die", "dice"})) break;
      const std::string_view advice = advice_on_throw(text(at));
      if (!advice.empty() && (*tokens_)[at - 1].type == P::DICE)
        return Mistake(Code::Syntax, (*tokens_)[at].span, "{}", advice);
    }
    return std::nullopt;
  }

  std::optional<Mistake> habit_from_elsewhere() const {
    if (stuck_at_ > 0 && (*tokens_)[stuck_at_ - 1].type == P::PERCENT && fits(P::CHANCE)) {
      return Mistake(Code::Syntax, (*tokens_)[stuck_at_ - 1].span,
                     "As a condition, this is written 'chance 25%'.");
    }
    if (stuck_at_ == line_end_) return std::nullopt;
    const Token& token = (*tokens_)[stuck_at_];
    const std::string_view written = text(stuck_at_);
    if (token.type == P::EQUALS && fits(P::IS)) {
      return Mistake(Code::Syntax, token.span, "To compare two values, write 'is'.");
    }
    const std::string_view previous = stuck_at_ > 0 ? text(stuck_at_ - 1) : "";
    const auto is_on_line = [&](std::string_view word) {
      for (size_t at = line_start_; at < line_end_; ++at) {
        if (text(at) == word) return true;
      }
      return false;
    };
    if (token.type == P::THEN && fits(P::OPEN_BRACE)) {
      return Mistake(Code::Syntax, token.span, "What an 'if' does goes in braces, with no 'then'.");
    }
    if (token.type == P::WHERE && is_on_line("with")) {
      return Mistake(Code::Syntax, token.span,
                     "Put the 'where' before 'with highest' or 'with lowest'.");
    }
    if (token.type == P::NUMBER && is_among(previous, {"best", "worst", "top", "bottom"}) &&
        is_on_line("of")) {
      return Mistake(Code::Syntax, (*tokens_)[stuck_at_ - 1].span, "{}", advice_on_throw("keep"));
    }
    if (is_on_line("divided"))
      return Mistake(Code::Syntax, token.span, "To divide, write 'a / b' and how it is rounded.");
    if (is_on_line("shifted")) {
      return Mistake(
          Code::Syntax, token.span,
          "A shift is written 'shifted by 1' for a column up, and 'shifted by -1' for one down.");
    }
    if (previous == "of" && stuck_at_ > 1 && text(stuck_at_ - 2) == "order") {
      return Mistake(Code::Syntax, token.span,
                     "Say which comes first, with 'in order of highest' or 'in order of lowest'.");
    }
    if (token.type == P::COLON && stuck_at_ > 0 && (*tokens_)[stuck_at_ - 1].type == P::NUMBER &&
        fits(P::STAR)) {
      return Mistake(Code::Syntax, token.span,
                     "Outside a table, odds are written '3 against 1', and a time like 3:00.");
    }
    if (is_on_line("than")) {
      return Mistake(Code::Syntax, token.span,
                     "To compare, write 'is over', 'is under', 'is at least' or 'is at most'.");
    }
    if (previous == "x" && fits(P::STAR)) {
      return Mistake(Code::Syntax, (*tokens_)[stuck_at_ - 1].span, "To multiply, write '*'.");
    }
    if (token.type == P::PERCENT) {
      return Mistake(
          Code::Syntax, token.span,
          "A share is written 'a * 25 / 100' and how it is rounded, and a chance 'chance 25%'.");
    }
    if (token.type == P::STAR && is_on_line("rounded")) {
      return Mistake(Code::Syntax, token.span,
                     "To go on after 'rounded', put the division in brackets.");
    }
    if (written == "!")
      return Mistake(Code::Syntax, token.span, "Write 'not' or 'is not' in place of '!'.");
    if (written == "&") return Mistake(Code::Syntax, token.span, "Write 'and' in place of '&'.");
    if (written == ";") {
      return Mistake(Code::Syntax, token.span, "A statement ends with its line, and needs no ';'.");
    }
    if (written == "'")
      return Mistake(Code::Syntax, token.span, "Text goes between double quotation marks.");
    if (written == "/" && stuck_at_ == line_start_) {
      return Mistake(Code::Syntax, token.span, "A comment starts with '#'.");
    }
    return std::nullopt;
  }

  std::vector<std::string> alternatives() const {
    const bool takes_name = fits(P::WORD);
    // Where a value has just ended, any operator could follow, and none is what was meant.
    const bool after_value = fits(P::STAR) || fits(P::DOT);
    if (takes_name && !after_value) return {fits(P::NUMBER) ? "a value" : "a name"};

    std::vector<std::string> wanted;
    const auto closes_value = [](const std::string& spelling) {
      return is_among(spelling, {")", "{", "=", ":", "then", "else", "times", "into", "among"});
    };
    for (const auto& [spelling, type] : spellings()) {
      const bool could_be_name = takes_name && type > P::YES && type < P::MERIDIEM;
      if (could_be_name || (after_value && !closes_value(spelling))) continue;
      if (fits(type)) wanted.push_back("'" + spelling + "'");
    }
    if (fits(P::NUMBER)) wanted.emplace_back("a number");
    if (fits(P::CLOCK)) wanted = {"a time, such as 8:30 AM"};
    if (fits(P::STRING)) wanted.emplace_back("text in quotation marks");
    if (fits(P::TABLE_ROW)) wanted.emplace_back("rows that start with '|'");
    if (stuck_at_ < line_end_ && (fits(P::NEWLINE) || is_complete())) {
      wanted.emplace_back("the end of the line");
    }
    return wanted;
  }

  bool is_complete() const {
    Tokens tokens = *tokens_;
    tokens.resize(stuck_at_);
    return ParseRun(tokens, goal_).tree() != nullptr;
  }

  const Sources* sources_;
  const Tokens* tokens_;
  Goal goal_;
  size_t stuck_at_;
  size_t line_start_;
  size_t line_end_;
};

}  // namespace

Mistake explain_syntax_error(const Sources& sources, const Tokens& tokens, Goal goal,
                             size_t stuck_at) {
  const auto [few, stuck_among_few] = abridged(tokens, stuck_at);
  try {
    return Explainer(sources, few, goal, stuck_among_few).explain();
  } catch (const Abandoned&) {
    return {Code::Syntax, tokens[std::min(stuck_at, tokens.size() - 1)].span,
            "This line cannot be read beyond here."};
  }
}

}  // namespace muster::syntax
