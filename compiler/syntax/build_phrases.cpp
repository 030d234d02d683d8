// Sentence forms that are built, as far as they can be, of the forms that there are.

#include "compiler/source/text.h"
#include "compiler/syntax/tree_builder.h"

namespace muster::syntax {
namespace {

/// In `first highest Unit of Red`, `highest` is the author's name for a number.
Expr with_word_as_count(const Expr& list) {
  const auto* best = list.as<form::Best>();
  const auto* nth = list.as<form::Nth>();
  if (best == nullptr && nth == nullptr) return list;
  const Expr& kind = best == nullptr ? nth->place : best->count;
  if (!kind.is<form::Word>()) return list;
  const Expr several{form::Quantity{word(list.name)}, joined(list.name.span, kind.span), kind.name};
  return {form::Of{several, best == nullptr ? nth->list : best->list}, list.span};
}

}  // namespace

Expr TreeBuilder::build(P::SurveyContext* context) {
  const bool of_all = has(context->ALL());
  Expr test = matches(context, word({"it", span(context->children[1])}), context->pattern(), "are");
  // All are so if none is not.
  if (has(context->NOT()) != of_all) test = make(form::Not{test}, context);
  const Expr list = of_all ? build(context->selection()) : build(context->sum());
  const Expr any = make(form::Any{make(form::Selection{list, test}, context)}, context);
  return has(context->ANY()) ? any : make(form::Not{any}, context);
}

form::Chance TreeBuilder::build(P::LikelihoodContext* context) {
  return {build(context->member(0)), has(context->PERCENT())
                                         ? make(form::Number{}, context, {"100", span(context)})
                                         : build(context->member(1))};
}

Expr TreeBuilder::build(P::ChanceContext* context) {
  if (has(context->likelihood())) return make(build(context->likelihood()), context);
  const Expr out_of = has(context->PERCENT())
                          ? make(form::Number{}, context, {"100", span(context)})
                          : leaf<form::Number>(context->NUMBER(1));
  return make(form::Chance{leaf<form::Number>(context->NUMBER(0)), out_of}, context);
}

Expr TreeBuilder::build_pick(P::PickContext* context) {
  const Expr selection = build(context->selection());
  Expr one = make(form::Pick{selection}, context, name(context->how));
  // The grammar reads the '2 Unit' of 'first 2 Unit' as it would '2 hexes'.
  form::Selection several = selection.parts<form::Selection>();
  if (several.list.span.begin == selection.span.begin)
    several.list = with_word_as_count(several.list);
  const auto* owned = several.list.as<form::Of>();
  const Expr head = owned == nullptr ? several.list : owned->kind;
  if (!head.is<form::Quantity>()) return one;
  const Expr list = word(head.name);
  several.list = owned == nullptr
                     ? list
                     : Expr{form::Of{list, owned->owner}, joined(list.span, owned->owner.span)};
  return make(
      form::Few{
          head.parts<form::Quantity>().amount, {several, selection.span, selection.name}, one},
      context, one.name);
}

Expr TreeBuilder::build_phrase(P::UnaryContext* context) {
  if (auto* c = as<P::FewContext>(context)) {
    const Expr count = has(c->NUMBER()) ? leaf<form::Number>(c->NUMBER()) : build(c->expression());
    return make(form::Few{count, build(c->selection())}, c, name(c->how));
  }
  if (auto* c = as<P::RemainderContext>(context)) {
    return make(form::Arithmetic{build(c->unary(0)), build(c->unary(1))}, c,
                {"mod", span(c->REMAINDER())});
  }
  if (auto* c = as<P::NeighbourContext>(context))
    return make(form::Neighbour{build(c->member())}, c, name(c->how));
  auto* c = as<P::ExtremeContext>(context);
  const Name which = name(c->name());
  const bool is_least = is_among(which.text, {"lesser", "least", "lower", "lowest", "smaller",
                                              "smallest", "earlier", "minimum"});
  if (!is_least && !is_among(which.text, {"greater", "greatest", "higher", "highest", "larger",
                                          "largest", "later", "maximum"})) {
    throw Mistake(
        Code::Syntax, which.span,
        "Write 'the lesser of' or 'the greater of' two values, or 'the remainder of a / b'.");
  }
  return make(form::Call{each(c->sum())}, c, {is_least ? "min" : "max", which.span});
}

Expr TreeBuilder::build(P::TimingContext* context) {
  const auto compared = [&](const std::string& subject, const std::string& sign,
                            const Expr& value) {
    return make(form::Compare{word({subject, span(context)}), value}, context,
                {sign, span(context)});
  };
  if (has(context->statedMoment()))
    return compared("time", "is", leaf<form::Time>(context->statedMoment()));
  if (has(context->LAST())) return compared("turn", "is", word({"last_turn", span(context)}));
  if (has(context->FIRST()))
    return compared("turn", "is", make(form::Number{}, context, {"1", span(context)}));
  std::vector<Expr> turns = each(context->sum());
  if (has(context->TO()))
    return make(form::Between{word({"turn", span(context)}), turns[0], turns[1]}, context);
  for (auto* number : context->NUMBER()) turns.push_back(leaf<form::Number>(number));
  if (turns.size() == 1) return compared("turn", has(context->FROM()) ? ">=" : "is", turns.front());
  if (has(context->FROM()))
    throw Mistake(Code::Syntax, span(context), "Write 'on turns 1 and 3', or 'from turn 1 to 3'.");
  return compared("turn", "is", make(form::OneOf{turns}, context));
}

}  // namespace muster::syntax
