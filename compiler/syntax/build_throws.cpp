// What can be done to a throw: keeping its best dice, re-rolling and exploding.

#include "compiler/syntax/tree_builder.h"

namespace muster::syntax {
namespace {

/// A rule book re-rolls "1s", which the grammar reads as it would "1cm".
Expr without_plural(const Expr& face) {
  const auto* quantity = face.as<form::Quantity>();
  return quantity != nullptr && face.name.text == "s" && quantity->amount.is<form::Number>()
             ? quantity->amount
             : face;
}

}  // namespace

Expr TreeBuilder::build_best(P::BestContext* context) {
  const Name end = name(context->how);
  if (!has(context->member())) return make(form::Of{word(end), build(context->unary())}, context);
  return make(form::Best{build(context->member()), build(context->unary())}, context, end);
}

Expr TreeBuilder::thrown_again(Expr dice, const std::vector<P::AgainContext*>& clauses) {
  using Into = form::Explode::Into;
  for (P::AgainContext* clause : clauses) {
    const Span whole = joined(dice.span, span(clause));
    const Expr condition =
        has(clause->WHERE()) ? build(clause->logic()) : build(clause->chosenFaces());
    if (has(clause->REROLLING())) {
      dice = {form::Reroll{dice, condition}, whole};
      continue;
    }
    form::Explode explosion{dice, condition, build(clause->sum())};
    if (has(clause->AS())) explosion.into = has(clause->EXTRA()) ? Into::ExtraDice : Into::OneDie;
    dice = {std::move(explosion), whole};
  }
  return dice;
}

Expr TreeBuilder::build(P::ChosenFacesContext* context) {
  if (context == nullptr) return {};
  Expr any;
  for (const Expr& test : each(context->someFaces()))
    any = any ? Expr{form::Or{any, test}, joined(any.span, test.span)} : test;
  return any;
}

Expr TreeBuilder::build(P::SomeFacesContext* context) {
  const Expr face = word({"it", span(context)});
  if (has(context->ORDERING()))
    return ordered(context, face, context->ORDERING(), build(context->sum()));
  Expr test = matches(context, face, context->pattern(), "is");
  const auto* comparison = test.as<form::Compare>();
  if (comparison == nullptr) return test;
  // As in a table, 1-2 is a range.
  const auto* ends = comparison->right.as<form::Arithmetic>();
  if (test.name.text == "is" && ends != nullptr && comparison->right.name.text == "-" &&
      ends->left.is<form::Number>() && ends->right.is<form::Number>()) {
    return make(form::Between{face, ends->left, ends->right}, context);
  }
  return make(form::Compare{face, without_plural(comparison->right)}, context, test.name);
}

}  // namespace muster::syntax
