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
  QuestionReader(const Sources& sources, Span text)
      : sources_(&sources), text_(text), tokens_(tokens_of_question(sources, text)) {}

  Measure read() {
    const Measure::Timing timing = take_timing();
    if (tokens_.empty()) throw Mistake(Code::Syntax, text_, "This needs one value.");
    for (size_t at = 1; at < tokens_.size(); ++at) reword_comparison(at);
    for (size_t at = 1; at < tokens_.size(); ++at) {
      if (const size_t length = length_of_when(at)) at = wrap_timed(at, length);
    }
    const ParseRun run(tokens_, Goal::Expression);
    if (run.tree() == nullptr) {
      demand_quoted_names();
      throw explain_syntax_error(*sources_, tokens_, Goal::Expression, run.stuck_at());
    }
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

  /// The text from the start of one token to the end of the one before another.
  std::string text_of(size_t first, size_t end) const {
    return first >= end
               ? ""
               : std::string(sources_->text(joined(tokens_[first].span, tokens_[end - 1].span)));
  }

  /// For `arrival of Foot Guards`.
  void demand_quoted_names() const {
    const auto has_capital = [&](size_t at) {
      const std::string word = text_of(at, at + 1);
      return is_word(word) && word != lower_case(word);
    };
    for (size_t first = 2; first < tokens_.size(); ++first) {
      if (!is(first - 1, {P::OF})) continue;
      size_t end = first;
      while (end < tokens_.size() && (is(end, {P::WORD, P::NUMBER}) || has_capital(end))) ++end;
      if (end < first + 2 || !(has_capital(first) || has_capital(end - 1))) continue;
      throw Mistake(Code::Syntax, joined(tokens_[first].span, tokens_[end - 1].span),
                    "A name of several words goes in quotation marks, as in '{} \"{}\"'.",
                    text_of(first - 2, first), text_of(first, end));
    }
  }

  /// The places of `not`, and of the `no` of `no Unit`, that are in no brackets.
  std::vector<size_t> denials_in(size_t start, size_t end) const {
    std::vector<size_t> denials;
    int32_t depth = 0;
    for (size_t at = start; at < end; ++at) {
      depth += (is(at, {P::OPEN_BRACKET}) ? 1 : 0) - (is(at, {P::CLOSE_BRACKET}) ? 1 : 0);
      const bool is_of_none = is(at, {P::NO}) && at + 1 < end && !is(at + 1, {P::AND, P::OR});
      if (depth == 0 && (is(at, {P::NOT}) || is_of_none)) denials.push_back(at);
    }
    return denials;
  }

  /// The clause without its one denial, or nothing if denying all of that would say something else.
  std::string affirmed(size_t start, size_t denial, size_t end) const {
    for (size_t at = start; at < end; ++at) {
      const bool hides_denial = at < denial && is(at, {P::ANY, P::ALL, P::WHERE, P::DOES});
      if (hides_denial || is(at, {P::IF, P::AND}) ||
          (is(at, {P::OR}) && !is(at + 1, {P::MORE_WORD, P::LESS}))) {
        return "";
      }
    }
    return std::string(
        trimmed(fmt::format("{} {}{}", text_of(start, denial), is(denial, {P::NO}) ? "any " : "",
                            text_of(denial + 1, end))));
  }

  void demand_plain_deadline(size_t start, size_t by, size_t end) const {
    const std::vector<size_t> denials = denials_in(start, by);
    if (denials.empty()) return;
    const std::string clause = text_of(start, by);
    const std::string when = text_of(by + 1, end);
    const std::string opposite = denials.size() == 1 ? affirmed(start, denials.front(), by) : "";
    const std::string usual =
        opposite.empty() ? fmt::format("For how things stand then, write '{} {} {}'.", clause,
                                       is_turn(by + 1) ? "on" : "at", when)
                         : fmt::format("If it has not happened by then, write 'not ({} by {})'.",
                                       opposite, when);
    throw NegatedDeadline({Code::Ambiguous, joined(tokens_[start].span, tokens_[end - 1].span),
                           "'{}' with 'by' can mean two things. {} If any one moment up to then "
                           "will do, write '({}) by {}'.",
                           text_of(denials.front(), denials.front() + 1), usual, clause, when});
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
          (moment.is<form::Number>() && is_digits(moment.name.text) &&
           (moment.name.text.size() == 3 || moment.name.text.size() == 4))) {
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
    if (is(at, {P::BY})) demand_plain_deadline(start, at, end);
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
  Timed timed{call->arguments[0], call->arguments.at(2), link.starts_with("by"), link.size() == 2};
  std::string& limit = timed.limit.name.text;
  if (timed.is_by_clock && timed.limit.is<form::Number>() && limit.size() == 3)
    limit.insert(0, "0");
  return timed;
}

Measure parse_question(const Sources& sources, Span text) {
  const ParserLock parser;
  const std::scoped_lock lock(parser);
  return QuestionReader(sources, text).read();
}

}  // namespace muster::syntax
