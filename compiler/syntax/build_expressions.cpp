#include "compiler/source/text.h"
#include "compiler/syntax/parser.h"
#include "compiler/syntax/tree_builder.h"

namespace muster::syntax {
namespace {

using K = Expr::Kind;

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
  return {normalised(sources_->text(span(node))), span(node)};
}

Name TreeBuilder::phrase(P::PhraseContext* context) const {
  Name words{"", span(context)};
  for (Node* word : context->children) words.text += (words ? " " : "") + name(word).text;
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

Expr TreeBuilder::make(K kind, Node* node, Name word, std::vector<Expr> operands) const {
  return {kind, span(node), std::move(word), std::move(operands), {}};
}

Expr TreeBuilder::leaf(K kind, Node* node) const {
  return has(node) ? make(kind, node, name(node)) : Expr{};
}

Expr TreeBuilder::build(P::ExpressionContext* context) {
  if (auto* c = as<P::ConditionalContext>(context)) {
    return make(K::Conditional, c, {}, each(c->expression()));
  }
  auto* c = as<P::PlainContext>(context);
  if (c == nullptr) return {};
  Expr value = build(c->logic());
  if (has(c->sum())) value = make(K::Numbers, c, {}, {std::move(value), build(c->sum())});
  if (has(c->name()) || !c->filters()->children.empty()) {
    value = filtered(c, name(c->name()), std::move(value), c->filters());
  }
  if (!has(c->expression())) return value;
  return make(K::Otherwise, c, {}, {std::move(value), build(c->expression())});
}

Expr TreeBuilder::build(P::ChoiceContext* context) {
  Expr choice =
      make(K::Choice, context, name(context->name()),
           {build(context->member()), build(context->amount()), build(context->selection())});
  choice.flags = {has(context->SECRETLY()), has(context->UP()) || has(context->MAY())};
  return choice;
}

Expr TreeBuilder::build(P::PolicyAnswerContext* context) {
  if (has(context->expression())) return build(context->expression());
  return make(K::Pick, context, name(context->children.front()),
              {filtered(context, {}, {}, context->filters())});
}

Expr TreeBuilder::filtered(Node* node, Name member, Expr list, P::FiltersContext* filters) {
  Expr ranking;
  if (has(filters->sum())) {
    ranking = make(K::Ranking, filters->sum(),
                   name(has(filters->HIGHEST()) ? filters->HIGHEST() : filters->LOWEST()),
                   {build(filters->sum())});
  }
  return make(K::Selection, node, std::move(member),
              {std::move(list), build(filters->logic()), std::move(ranking)});
}

Expr TreeBuilder::build(P::SelectionContext* context) {
  if (context == nullptr) return {};
  Expr list = has(context->TO()) ? make(K::Numbers, context, {}, each(context->sum()))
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
    result = {token_type(word) == P::AND ? K::And : K::Or,
              whole,
              {},
              moved({std::move(result), std::move(terms[at])}),
              {}};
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
  if (has(context->NOT())) return make(K::Not, context, {}, {build(context->negation())});
  Expr any = make(K::Any, context, {}, {build(context->selection())});
  if (has(context->NO())) return make(K::Not, context, {}, {std::move(any)});
  return any;
}

Expr TreeBuilder::build(P::ComparisonContext* context) {
  if (has(context->HOLDS())) return make(K::Holds, context, {}, each(context->sum()));
  if (has(context->ORDERING())) {
    Name sign = name(context->ORDERING());
    if (sign.text == "\u2264") sign.text = "<=";
    if (sign.text == "\u2265") sign.text = ">=";
    return make(K::Compare, context, sign, each(context->sum()));
  }
  if (!has(context->IS())) return build(context->sum(0));
  Expr test = matches(context, build(context->sum(0)), context->pattern());
  if (has(context->NOT())) return make(K::Not, context, {}, {std::move(test)});
  return test;
}

Expr TreeBuilder::matches(Node* node, Expr value, P::PatternContext* pattern) {
  if (has(pattern->sum(1))) {
    return make(K::Between, node, {},
                {std::move(value), build(pattern->sum(0)), build(pattern->sum(1))});
  }
  std::string sign = "is";
  if (has(pattern->LEAST()) || has(pattern->MORE_WORD())) sign = ">=";
  if (has(pattern->MOST()) || has(pattern->LESS()) || has(pattern->UP()) ||
      has(pattern->WITHIN())) {
    sign = "<=";
  }
  if (has(pattern->OVER())) sign = ">";
  if (has(pattern->UNDER())) sign = "<";
  return make(K::Compare, node, {sign, span(pattern)}, {std::move(value), build(pattern->sum(0))});
}

Expr TreeBuilder::build(P::SumContext* context) {
  if (context == nullptr) return {};
  std::vector<Expr> terms = each(context->product());
  Expr result = std::move(terms.front());
  for (size_t at = 1; at < terms.size(); ++at) {
    Node* sign = context->children[(2 * at) - 1];
    const Span whole = joined(result.span, terms[at].span);
    result = {K::Arithmetic,
              whole,
              {token_type(sign) == P::PLUS ? "+" : "-", span(sign)},
              moved({std::move(result), std::move(terms[at]), {}}),
              {}};
  }
  return result;
}

Expr TreeBuilder::build(P::ProductContext* context) {
  std::vector<Expr> factors = each(context->unary());
  const Expr rounding = has(context->ROUNDED()) ? leaf(K::Name, context->children.back()) : Expr{};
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
    result = {K::Arithmetic,
              whole,
              {token_type(sign) == P::STAR ? "*" : "/", span(sign)},
              moved({std::move(result), std::move(factors[at]), rounding}),
              {}};
  }
  return result;
}

Expr TreeBuilder::build(P::UnaryContext* context) {
  if (auto* c = as<P::MinusContext>(context)) return make(K::Negate, c, {}, {build(c->unary())});
  if (auto* c = as<P::OneOfContext>(context)) return make(K::OneOf, c, {}, each(c->sum()));
  if (auto* c = as<P::AggregateContext>(context)) {
    return make(K::Aggregate, c, name(c->children.front()),
                {build(c->sum()), build(c->selection())});
  }
  if (auto* c = as<P::PickContext>(context)) {
    return make(K::Pick, c, name(c->children.front()), {build(c->selection())});
  }
  if (auto* c = as<P::DrawCardContext>(context)) return make(K::Draw, c, {}, {build(c->member())});
  if (auto* c = as<P::RolledContext>(context)) return build(c->roll());
  if (auto* c = as<P::CreatedContext>(context)) return build(c->creation());
  auto* c = as<P::OperandContext>(context);
  if (has(c->OF())) return make(K::Of, c, {}, {build(c->postfix()), build(c->member())});
  if (!has(c->EXCEPT())) return build(c->postfix());
  return make(K::Except, c, {},
              {build(c->postfix()), build(c->primary().front()), build(c->primary().back())});
}

Expr TreeBuilder::build(P::RollContext* context) {
  if (!has(context->ON())) return build(context->dice);
  Expr roll = call(context, context->name(), context->arguments());
  roll.kind = K::RollOn;
  roll.operands.insert(roll.operands.begin(), {build(context->dice), build(context->modifier)});
  return roll;
}

Expr TreeBuilder::build(P::CreationContext* context) {
  std::vector<Expr> operands = each(context->bindings()->binding());
  operands.insert(operands.begin(), build(context->member()));
  return make(K::New, context, name(context->name()), std::move(operands));
}

Expr TreeBuilder::build(P::BindingContext* context) {
  return make(K::Binding, context, name(context->name()), {build(context->expression())});
}

Expr TreeBuilder::build(P::PostfixContext* context) {
  if (context == nullptr) return {};
  if (has(context->moment())) return leaf(K::Time, context->moment());
  if (context->children.size() == 1) return build(context->member());
  return make(K::Quantity, context, name(context->children.back()), {build(context->member())});
}

Expr TreeBuilder::build(P::MemberContext* context) {
  if (context == nullptr) return {};
  Expr result = build(context->primary());
  for (auto* field_name : context->name()) {
    const Span whole = joined(result.span, span(field_name));
    result = {K::Member, whole, name(field_name), moved({std::move(result)}), {}};
  }
  return result;
}

Expr TreeBuilder::build(P::PrimaryContext* context) {
  if (context == nullptr) return {};
  if (has(context->expression())) return build(context->expression());
  if (has(context->THIS())) return make(K::This, context, name(context->name()));
  if (has(context->name())) return call(context, context->name(), context->arguments());
  if (has(context->text())) return build(context->text());
  if (has(context->NUMBER())) return leaf(K::Number, context);
  if (has(context->DICE())) return leaf(K::Dice, context);
  if (has(context->NONE())) return leaf(K::None, context);
  if (!has(context->INCHES())) return leaf(K::Truth, context);
  Expr amount = leaf(K::Number, context);
  amount.name.text.erase(amount.name.text.find_first_not_of("0123456789."));
  return make(K::Quantity, context, {"inches", span(context)}, {std::move(amount)});
}

Expr TreeBuilder::build(P::AmountContext* context) {
  if (context == nullptr) return {};
  if (has(context->expression())) return build(context->expression());
  return leaf(has(context->NUMBER()) ? K::Number : K::Name, context);
}

Expr TreeBuilder::call(Node* node, P::NameContext* callee, P::ArgumentsContext* arguments) {
  if (arguments == nullptr) return make(K::Name, node, name(callee));
  return make(K::Call, node, name(callee), each(arguments->expression()));
}

Expr TreeBuilder::build(P::TextContext* context) {
  if (context == nullptr) return {};
  Expr text = make(K::Text, context);
  Expr prose = make(K::Prose, context);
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
        throw Mistake(Code::Unclosed, sources_->span_of(text.span, inner.substr(at, 1)),
                      "This '{{' is never closed. For the sign itself, write '\\{{'.");
      }
      text.operands.push_back(std::exchange(prose, make(K::Prose, context)));
      text.operands.push_back(parse_expression(
          *sources_, sources_->span_of(text.span, inner.substr(at + 1, close - at - 1))));
      at = close;
    }
  }
  text.operands.push_back(std::move(prose));
  return text;
}

}  // namespace muster::syntax
