#include "compiler/source/text.h"
#include "compiler/syntax/parser.h"
#include "compiler/syntax/tree_builder.h"

namespace muster::syntax {
namespace {

std::string_view without_quotes(std::string_view string) {
  const size_t mark = string.front() == '"' ? 1 : 3;
  return string.substr(mark, string.size() - (2 * mark));
}

size_t token_type(antlr4::tree::ParseTree* node) {
  auto* terminal = dynamic_cast<antlr4::tree::TerminalNode*>(node);
  return terminal == nullptr ? 0 : terminal->getSymbol()->getType();
}

}  // namespace

Span TreeBuilder::span(Node* node) const {
  const auto tokens = node->getSourceInterval();
  return joined((*tokens_)[tokens.a].span, (*tokens_)[tokens.b].span);
}

Name TreeBuilder::name(Node* node) const {
  if (node == nullptr) return {};
  const std::string text = normalised(sources_->text(span(node)));
  return {token_type(node) == 0 ? renamed(sources_->renames(span(node)), text) : text, span(node)};
}

Name TreeBuilder::name(antlr4::Token* token) const {
  const Span place = (*tokens_)[token->getTokenIndex()].span;
  return {std::string(sources_->text(place)), place};
}

std::vector<Name> TreeBuilder::words_of(P::PhraseContext* context) const {
  std::vector<Name> words;
  words.reserve(context->children.size());
  for (Node* word : context->children) words.push_back(name(word));
  // An import can rename an event of several words, and its subject may stand before those.
  const Renames& renames = sources_->renames(span(context));
  std::string ending = words.back().text;
  for (size_t first = words.size() - 1; first-- > 0 && !renames.empty();) {
    ending.insert(0, words[first].text + " ");
    if (const auto found = renames.find(ending); found != renames.end()) {
      words[first] = {found->second, joined(words[first].span, words.back().span)};
      words.resize(first + 1);
      break;
    }
  }
  return words;
}

Name TreeBuilder::phrase(P::PhraseContext* context) const {
  Name words{"", span(context)};
  for (const Name& word : words_of(context)) words.text += (words ? " " : "") + word.text;
  return words;
}

Name TreeBuilder::quoted(Node* string) const {
  if (string == nullptr) return {};
  const std::string_view inner = without_quotes(sources_->text(span(string)));
  if (inner.empty()) throw Mistake(Code::Syntax, span(string), "This text is empty.");
  std::string text;
  for (size_t at = 0; at < inner.size(); ++at) text += inner[inner[at] == '\\' ? ++at : at];
  return {normalised(text), span(string)};
}

std::vector<Name> TreeBuilder::names(P::NamesContext* context) const {
  std::vector<Name> all;
  for (auto* each_name : context->name()) all.push_back(name(each_name));
  return all;
}

Expr TreeBuilder::build(P::ExpressionContext* context) {
  if (auto* c = as<P::ConditionalContext>(context)) {
    return make(form::Conditional{build(c->expression(0)), build(c->expression(1)),
                                  build(c->expression(2))},
                c);
  }
  auto* c = as<P::PlainContext>(context);
  if (c == nullptr) return {};
  Expr value = build(c->logic());
  if (has(c->sum())) value = make(form::Numbers{value, build(c->sum())}, c);
  if (has(c->name()) || !c->filters()->children.empty()) {
    value = filtered(c, name(c->name()), std::move(value), c->filters());
  }
  if (!has(c->expression())) return value;
  return make(form::Otherwise{value, build(c->expression())}, c);
}

Expr TreeBuilder::build(P::ChoiceContext* context) {
  return make(
      form::Choice{build(context->member()), build(context->amount()), build(context->selection()),
                   has(context->SECRETLY()), has(context->UP()) || has(context->MAY())},
      context, name(context->name()));
}

Expr TreeBuilder::build(P::PolicyAnswerContext* context) {
  if (has(context->expression())) return build(context->expression());
  return make(form::Pick{filtered(context, {}, {}, context->filters())}, context,
              name(context->children.front()));
}

Expr TreeBuilder::filtered(Node* node, Name member, Expr list, P::FiltersContext* filters) {
  Expr condition = build(filters->logic(0));
  if (const Expr second = build(filters->logic(1)))
    condition = make(form::And{condition, second}, filters);
  return make(
      form::Selection{std::move(list), condition, build(filters->best), build(filters->order)},
      node, std::move(member));
}

Expr TreeBuilder::build(P::RankingContext* context) {
  if (context == nullptr) return {};
  return make(form::Ranking{build(context->sum())}, context->sum(),
              name(context->children.front()));
}

Expr TreeBuilder::build(P::SelectionContext* context) {
  if (context == nullptr) return {};
  Expr list = has(context->TO())
                  ? make(form::Numbers{build(context->sum(0)), build(context->sum(1))}, context)
                  : build(context->sum(0));
  return filtered(context, name(context->name()), std::move(list), context->filters());
}

Expr TreeBuilder::joined_logic(Node* node, std::vector<Expr> terms) const {
  Expr result = std::move(terms.front());
  for (size_t at = 1; at < terms.size(); ++at) {
    Node* word = node->children[(2 * at) - 1];
    if (token_type(word) != token_type(node->children[1])) {
      throw Mistake(Code::AndWithOr, span(word),
                    "This mixes 'and' with 'or'. Add brackets to say which comes first.");
    }
    const Span whole = joined(result.span, terms[at].span);
    result = token_type(word) == P::AND ? Expr{form::And{result, terms[at]}, whole}
                                        : Expr{form::Or{result, terms[at]}, whole};
  }
  return result;
}

Expr TreeBuilder::build(P::LogicContext* context) {
  return has(context) ? joined_logic(context, each(context->negation())) : Expr{};
}

Expr TreeBuilder::build(P::NegationContext* context) {
  if (context == nullptr) return {};
  if (has(context->comparison())) return build(context->comparison());
  if (has(context->choice())) return build(context->choice());
  if (has(context->survey())) return build(context->survey());
  if (has(context->chance())) return build(context->chance());
  if (has(context->NOT())) return make(form::Not{build(context->negation())}, context);
  Expr any = make(form::Any{build(context->selection())}, context);
  if (has(context->NO())) return make(form::Not{any}, context);
  return any;
}

Expr TreeBuilder::build(P::ComparisonContext* context) {
  if (has(context->HOLDS()))
    return make(form::Holds{build(context->sum(0)), build(context->sum(1))}, context);
  if (has(context->CONTAINS()) || has(context->CONTAIN())) {
    const Expr test = make(form::Contains{build(context->sum(0)), build(context->sum(1))}, context);
    return has(context->NOT()) ? make(form::Not{test}, context) : test;
  }
  if (has(context->AGAINST()) || has(context->shift)) {
    Expr key = build(context->sum(0));
    if (has(context->AGAINST())) key = make(form::Against{key, build(context->sum(1))}, context);
    return has(context->shift) ? make(form::Shifted{key, build(context->shift)}, context) : key;
  }
  if (has(context->ORDERING())) {
    Expr left = build(context->sum(0));
    return ordered(context, std::move(left), context->ORDERING(), build(context->sum(1)));
  }
  if (!has(context->IS())) return build(context->sum(0));
  Expr test = matches(context, build(context->sum(0)), context->pattern(), "is");
  if (has(context->NOT())) return make(form::Not{test}, context);
  return test;
}

Expr TreeBuilder::ordered(Node* node, Expr left, Node* ordering, Expr right) const {
  Name sign = name(ordering);
  if (sign.text == "\u2264") sign.text = "<=";
  if (sign.text == "\u2265") sign.text = ">=";
  return make(form::Compare{std::move(left), std::move(right)}, node, sign);
}

Expr TreeBuilder::matches(Node* node, Expr value, P::PatternContext* pattern,
                          const std::string& verb) {
  if (has(pattern->IN()))
    return make(form::Contains{build(pattern->sum(0)), std::move(value)}, node);
  if (has(pattern->sum(1))) {
    return make(form::Between{std::move(value), build(pattern->sum(0)), build(pattern->sum(1))},
                node);
  }
  std::string sign = verb;
  if (has(pattern->LEAST()) || has(pattern->MORE_WORD()) || has(pattern->PLUS())) sign = ">=";
  if (has(pattern->MOST()) || has(pattern->LESS()) || has(pattern->UP()) ||
      has(pattern->WITHIN()) || has(pattern->MINUS())) {
    sign = "<=";
  }
  if (has(pattern->OVER())) sign = ">";
  if (has(pattern->UNDER())) sign = "<";
  return make(form::Compare{std::move(value), build(pattern->sum(0))}, node, {sign, span(pattern)});
}

Expr TreeBuilder::build(P::SumContext* context) {
  if (context == nullptr) return {};
  std::vector<Expr> terms = each(context->product());
  Expr result = std::move(terms.front());
  for (size_t at = 1; at < terms.size(); ++at) {
    Node* sign = context->children[(2 * at) - 1];
    const Span whole = joined(result.span, terms[at].span);
    result = {form::Arithmetic{result, terms[at]},
              whole,
              {token_type(sign) == P::PLUS ? "+" : "-", span(sign)}};
  }
  return result;
}

Expr TreeBuilder::build(P::ProductContext* context) {
  std::vector<Expr> factors = each(context->unary());
  const Expr rounding =
      has(context->ROUNDED()) ? leaf<form::Word>(context->children.back()) : Expr{};
  const auto divisions = context->SLASH();
  if (rounding &&
      (divisions.size() != 1 || divisions.front() != context->children[(2 * factors.size()) - 3])) {
    throw Mistake(Code::Syntax, span(context->ROUNDED()),
                  "'rounded' goes straight after one division, as in 'a * b / 2 rounded up'.");
  }
  Expr result = std::move(factors.front());
  for (size_t at = 1; at < factors.size(); ++at) {
    Node* sign = context->children[(2 * at) - 1];
    const Span whole = joined(result.span, factors[at].span);
    result = {form::Arithmetic{result, factors[at], rounding}, whole,
              token_type(sign) == P::STAR ? Name{"*", span(sign)} : name(sign)};
  }
  return result;
}

Expr TreeBuilder::build(P::UnaryContext* context) {
  if (auto* c = as<P::MinusContext>(context)) return make(form::Negate{build(c->unary())}, c);
  if (auto* c = as<P::OneOfContext>(context)) return make(form::OneOf{each(c->sum())}, c);
  if (auto* c = as<P::AggregateContext>(context)) {
    return make(form::Aggregate{build(c->sum()), build(c->selection())}, c, name(c->how));
  }
  if (auto* c = as<P::PickContext>(context)) return build_pick(c);
  if (auto* c = as<P::BestContext>(context)) return build_best(c);
  if (auto* c = as<P::NthContext>(context))
    return make(form::Nth{build(c->member()), build(c->unary())}, c, name(c->DIE()));
  if (auto* c = as<P::DrawCardContext>(context)) return make(form::Draw{build(c->member())}, c);
  if (auto* c = as<P::RolledContext>(context)) return build(c->roll());
  if (auto* c = as<P::CreatedContext>(context)) return build(c->creation());
  auto* c = as<P::OperandContext>(context);
  if (c == nullptr) return build_phrase(context);
  if (has(c->OF())) return make(form::Of{build(c->postfix()), build(c->member())}, c);
  if (!has(c->EXCEPT())) return build(c->postfix());
  return make(
      form::Except{build(c->postfix()), build(c->primary().front()), build(c->primary().back())},
      c);
}

Expr TreeBuilder::build(P::RollContext* context) {
  if (!has(context->ON())) return build(context->dice);
  form::RollOn roll{build(context->dice), build(context->modifier)};
  if (has(context->arguments())) roll.keys = each(context->arguments()->expression());
  return make(std::move(roll), context, name(context->name()));
}

Expr TreeBuilder::build(P::CreationContext* context) {
  return make(form::New{build(context->member()), each(context->bindings()->binding())}, context,
              name(context->name()));
}

Binding TreeBuilder::build(P::BindingContext* context) {
  return {name(context->name()), build(context->expression()), span(context)};
}

Expr TreeBuilder::build(P::PostfixContext* context) {
  if (context == nullptr) return {};
  if (has(context->moment())) return leaf<form::Time>(context->moment());
  Expr value = build(context->member());
  if (has(context->noun()) || has(context->DICE())) {
    const Name unit = name(context->children[1]);
    value = {form::Quantity{value}, joined(span(context->member()), unit.span), unit};
  }
  return thrown_again(std::move(value), context->again());
}

Expr TreeBuilder::build(P::MemberContext* context) {
  if (context == nullptr) return {};
  Expr result = build(context->primary());
  for (auto* field_name : context->part()) {
    const Span whole = joined(result.span, span(field_name));
    result = {form::Member{result}, whole, name(field_name)};
  }
  return result;
}

Expr TreeBuilder::build(P::PrimaryContext* context) {
  if (context == nullptr) return {};
  if (has(context->expression())) return build(context->expression());
  if (has(context->THIS())) return make(form::This{}, context, name(context->name()));
  if (has(context->name())) return call(context, context->name(), context->arguments());
  if (has(context->text())) return build(context->text());
  if (has(context->NUMBER())) return leaf<form::Number>(context);
  if (has(context->DICE())) return leaf<form::Dice>(context);
  if (has(context->NONE())) return leaf<form::None>(context);
  if (!has(context->INCHES())) return leaf<form::Truth>(context);
  Expr amount = leaf<form::Number>(context);
  amount.name.text.erase(amount.name.text.find_first_not_of("0123456789."));
  return make(form::Quantity{amount}, context, {"inches", span(context)});
}

Expr TreeBuilder::build(P::AmountContext* context) {
  if (context == nullptr) return {};
  if (has(context->expression())) return build(context->expression());
  return has(context->NUMBER()) ? leaf<form::Number>(context) : leaf<form::Word>(context);
}

Expr TreeBuilder::call(Node* node, P::NameContext* callee, P::ArgumentsContext* arguments) {
  if (arguments == nullptr) return make(form::Word{}, node, name(callee));
  return make(form::Call{each(arguments->expression())}, node, name(callee));
}

Expr TreeBuilder::build(P::TextContext* context) {
  if (context == nullptr) return {};
  const Span whole = span(context);
  form::Text text;
  Expr prose = make(form::Prose{}, context);
  const auto strings = context->STRING();
  for (auto* string : strings) {
    if (string != strings.front()) prose.name.text += ' ';
    const std::string_view inner = without_quotes(sources_->text(span(string)));
    for (size_t at = 0; at < inner.size(); ++at) {
      if (inner[at] != '{') {
        prose.name.text += inner[inner[at] == '\\' ? ++at : at];
        continue;
      }
      const size_t close = inner.find('}', at);
      if (close == std::string_view::npos) {
        throw Mistake(Code::Unclosed, sources_->span_of(whole, inner.substr(at, 1)),
                      "This '{{' is never closed. For the sign itself, write '\\{{'.");
      }
      text.pieces.push_back(std::exchange(prose, make(form::Prose{}, context)));
      text.pieces.push_back(parse_expression(
          *sources_, sources_->span_of(whole, inner.substr(at + 1, close - at - 1))));
      at = close;
    }
  }
  text.pieces.push_back(std::move(prose));
  return make(std::move(text), context);
}

}  // namespace muster::syntax
