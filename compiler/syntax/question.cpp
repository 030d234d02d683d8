#include "compiler/syntax/question.h"

#include <algorithm>
#include <initializer_list>
#include <mutex>
#include <span>

#include "compiler/source/text.h"
#include "compiler/syntax/parser_lock.h"
#include "compiler/syntax/tree_builder.h"

namespace muster::syntax {
namespace {

bool has_a_gap(std::string_view text) {
  return text.find_first_of(" \t\r\n") != std::string_view::npos;
}

Tokens tokens_of_question(const Sources& sources, Span text) {
  Lines lines = tokenise(sources, text);
  if (!lines.broken.empty()) {
    const Diagnostic& first = lines.broken.front().second;
    throw Mistake(first.code, first.span, "{}", first.message);
  }
  if (lines.declarations.size() != 1) throw Mistake(Code::Syntax, text, "This needs one value.");
  return std::move(lines.declarations.front());
}

/// Takes the words that only a question has out of its tokens, which leaves an expression.
class QuestionReader {
 public:
  QuestionReader(const Sources& sources, Span text, const std::set<std::string>& named_dice)
      : sources_(&sources), text_(text), tokens_(tokens_of_question(sources, text)) {
    for (size_t at = 0; at < tokens_.size(); ++at) {
      if (is(at, {P::DICE}) && named_dice.contains(std::string(sources.text(tokens_[at].span))))
        name_dice(at);
    }
  }

  Measure read() {
    const Measure::Timing timing = take_timing();
    if (tokens_.empty()) throw Mistake(Code::Syntax, text_, "This needs one value.");
    for (size_t at = 1; at < tokens_.size(); ++at) reword_comparison(at);
    for (size_t at = 1; at < tokens_.size(); ++at) {
      if (const size_t length = length_of_when(at)) at = wrap_timed(at, length);
    }
    const ParseRun run(tokens_, Goal::Expression);
    if (run.tree() == nullptr)
      throw explain_syntax_error(*sources_, tokens_, Goal::Expression, run.stuck_at());
    return {timing, {}, expression_of(run, tokens_)};
  }

 private:
  using Types = std::initializer_list<size_t>;

  bool is(size_t at, Types types) const {
    return at < tokens_.size() && std::ranges::count(types, tokens_[at].type) > 0;
  }
  bool is_turn(size_t at) const { return is(at, {P::TURN, P::TURNS, P::ROUND, P::ROUNDS}); }
  Tokens::iterator place(size_t at) { return tokens_.begin() + static_cast<ptrdiff_t>(at); }

  Expr expression_of(const ParseRun& run, const Tokens& tokens) const {
    return TreeBuilder(*sources_, tokens)
        .build(as<P::WholeExpressionContext>(run.tree())->expression());
  }

  /// Whatever throws the dice again would not be shared with the other uses of the name.
  void name_dice(size_t at) {
    const bool is_counted = at > 0 && is(at - 1, {P::NUMBER, P::CLOSE_BRACKET, P::WORD});
    if (is_counted || is(at + 1, {P::EXCEPT, P::REROLLING, P::EXPLODING})) {
      throw Mistake(Code::Ambiguous, tokens_[at].span,
                    "A question and its condition can share only plain dice, such as 4d6. For "
                    "these, write a ruleset that names the throw with 'let'.");
    }
    tokens_[at].type = P::WORD;
  }

  Measure::Timing take_timing() {
    if (is(0, {P::THE}) && is(1, {P::FIRST}) && is_turn(2)) tokens_.erase(place(0));
    if (is(0, {P::FIRST}) && is_turn(1) && is(2, {P::WHEN})) {
      tokens_.erase(place(0), place(3));
      return Measure::Timing::FirstTurnWhen;
    }
    if (is(1, {P::OF}) && is_turn(2) && is(3, {P::WHEN})) {
      if (!is_among(sources_->text(tokens_[0].span), {"count", "number"})) {
        throw Mistake(Code::Syntax, tokens_[0].span,
                      "Write 'count of turns when' or 'first turn when'.");
      }
      tokens_.erase(place(0), place(4));
      return Measure::Timing::TurnsWhen;
    }
    const size_t count = tokens_.size();
    if (count < 3 || !is(count - 2, {P::EACH}) || !is_turn(count - 1))
      return Measure::Timing::AtEnd;
    tokens_.resize(count - 2);
    return Measure::Timing::EachTurn;
  }

  /// `is before 2 PM` becomes `is under 2 PM`, and `is at most turn 5` loses its `turn`.
  void reword_comparison(size_t at) {
    const bool follows_is = is(at - 1, {P::IS}) || (is(at - 1, {P::NOT}) && is(at - 2, {P::IS}));
    const bool leads_to_value =
        is_turn(at + 1) || is(at + 1, {P::NUMBER, P::CLOCK, P::NOON, P::MONTH, P::WORD});
    if (follows_is && leads_to_value) {
      if (is(at, {P::BEFORE})) tokens_[at].type = P::UNDER;
      if (is(at, {P::AFTER})) tokens_[at].type = P::OVER;
      if (is(at, {P::BY})) tokens_[at].type = P::WITHIN;
      if (is(at, {P::ON, P::AT})) tokens_.erase(place(at));
    }
    const bool compares =
        is(at - 1, {P::IS, P::NOT, P::UNDER, P::OVER, P::WITHIN, P::LEAST, P::MOST, P::ORDERING});
    if (compares && is(at, {P::TURN}) && is(at + 1, {P::NUMBER})) tokens_.erase(place(at));
  }

  /// The tokens in a phrase such as `on turn 3` or `by 2 PM`, or 0 if none starts there.
  size_t length_of_when(size_t at) const {
    if (is(at - 1, {P::MODIFIED, P::SHIFTED, P::ROLL})) return 0;
    if (is(at, {P::ON, P::BY, P::AFTER}) && is_turn(at + 1)) {
      if (is(at + 2, {P::NUMBER, P::WORD})) return 3;
      size_t end = at + 2;
      for (int32_t depth = 0; is(at + 2, {P::OPEN_BRACKET}) && end < tokens_.size(); ++end) {
        depth += (is(end, {P::OPEN_BRACKET}) ? 1 : 0) - (is(end, {P::CLOSE_BRACKET}) ? 1 : 0);
        if (depth == 0) return end + 1 - at;
      }
      return 0;
    }
    const size_t moment = is(at, {P::AT, P::BY}) ? length_of_moment(at + 1) : 0;
    return moment == 0 ? 0 : moment + 1;
  }

  size_t length_of_moment(size_t first) const {
    constexpr size_t kLongestMoment = 9;
    if (!is(first, {P::NUMBER, P::CLOCK, P::NOON, P::MONTH})) return 0;
    for (size_t length = std::min(kLongestMoment, tokens_.size() - first); length > 0; --length) {
      const auto stretch = std::span(tokens_).subspan(first, length);
      const Tokens tokens(stretch.begin(), stretch.end());
      const ParseRun run(tokens, Goal::Expression);
      const Expr moment = run.tree() == nullptr ? Expr{} : expression_of(run, tokens);
      const bool is_date = moment.is<form::Quantity>() && length == 2 && is(first + 1, {P::MONTH});
      if (moment.is<form::Time>() || is_date ||
          (moment.is<form::Number>() && moment.name.text.size() == 4)) {
        return length;
      }
    }
    return 0;
  }

  /// The phrase reaches back to the start of its clause, or to the last phrase of its sort.
  size_t start_of_clause(size_t end) const {
    int32_t depth = 0;
    for (size_t at = end; at-- > 0;) {
      if (depth == 0 && at == last_wrapped_) {
        ++at;
        while (at < end && is(at, {P::PLUS, P::MINUS, P::STAR, P::SLASH, P::ORDERING, P::IS, P::NOT,
                                   P::AT, P::LEAST, P::MOST, P::OVER, P::UNDER})) {
          ++at;
        }
        return at;
      }
      depth += (is(at, {P::CLOSE_BRACKET}) ? 1 : 0) - (is(at, {P::OPEN_BRACKET}) ? 1 : 0);
      const bool is_joint = is(at, {P::AND, P::WHERE, P::IF, P::THEN, P::ELSE}) ||
                            (is(at, {P::COMMA}) && !is(at - 1, {P::MERIDIEM, P::CLOCK, P::NOON})) ||
                            (is(at, {P::OR}) && !is(at + 1, {P::MORE_WORD, P::LESS}));
      if (depth < 0 || (depth == 0 && is_joint)) return at + 1;
    }
    return 0;
  }

  /// Respells a clause and its phrase as a call, whose name is all of their text. Gives the place
  /// of its last token.
  size_t wrap_timed(size_t at, size_t length) {
    const size_t end = at + length;
    const bool covers_all = end == tokens_.size() && !last_wrapped_;
    const size_t start = covers_all ? 0 : start_of_clause(at);
    if (start == at) throw Mistake(Code::Syntax, tokens_[at].span, "A value comes before this.");
    const size_t limit = at + (is_turn(at + 1) ? 2 : 1);
    const Span link = joined(tokens_[at].span, tokens_[limit - 1].span);
    Tokens call{{P::WORD, joined(tokens_[start].span, tokens_[end - 1].span)},
                {P::OPEN_BRACKET, tokens_[start].span}};
    call.insert(call.end(), place(start), place(at));
    call.insert(call.end(), {{P::COMMA, link}, {P::WORD, link}, {P::COMMA, link}});
    call.insert(call.end(), place(limit), place(end));
    call.push_back({P::CLOSE_BRACKET, tokens_[end - 1].span});
    tokens_.insert(tokens_.erase(place(start), place(end)), call.begin(), call.end());
    last_wrapped_ = start + call.size() - 1;
    return *last_wrapped_;
  }

  const Sources* sources_;
  Span text_;
  Tokens tokens_;
  std::optional<size_t> last_wrapped_;
};

}  // namespace

std::optional<Timed> as_timed(const Expr& expr) {
  const auto* call = expr.as<form::Call>();
  if (call == nullptr || !has_a_gap(expr.name.text)) return std::nullopt;
  const std::string& link = call->arguments.at(1).name.text;
  return Timed{call->arguments[0], call->arguments.at(2), link.starts_with("by"), link.size() == 2};
}

Measure parse_question(const Sources& sources, Span text, const std::set<std::string>& named_dice) {
  const ParserLock parser;
  const std::scoped_lock lock(parser);
  return QuestionReader(sources, text, named_dice).read();
}

std::vector<Name> dice_in(const Sources& sources, Span text) {
  const ParserLock parser;
  const std::scoped_lock lock(parser);
  std::vector<Name> dice;
  for (const Token& token : tokens_of_question(sources, text)) {
    if (token.type == P::DICE) dice.push_back({std::string(sources.text(token.span)), token.span});
  }
  return dice;
}

}  // namespace muster::syntax
