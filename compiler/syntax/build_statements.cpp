#include "compiler/syntax/tree_builder.h"

namespace muster::syntax {

using K = Expr::Kind;
using S = Statement::Kind;

Block TreeBuilder::build(P::BlockContext* context) { return each(context->statement()); }

Statement TreeBuilder::build(P::StatementContext* context) {
  const Span whole = span(context);
  if (auto* c = as<P::LetContext>(context)) {
    return {S::Let, whole, name(c->name()), {build(c->expression())}};
  }
  if (auto* c = as<P::AssignContext>(context)) {
    return {S::Assign, whole, name(c->children[1]), {build(c->member()), build(c->expression())}};
  }
  if (auto* c = as<P::TellContext>(context)) {
    return {S::Tell, whole, {}, {build(c->member()), build(c->text())}};
  }
  if (auto* c = as<P::RevealContext>(context)) return {S::Reveal, whole, {}, each(c->member())};
  if (auto* c = as<P::ReportContext>(context)) return build(c->reported());
  if (auto* c = as<P::DemandContext>(context)) {
    return {S::Require, whole, {}, {build(c->expression()), build(c->text())}};
  }
  if (auto* c = as<P::MovesFirstContext>(context)) {
    return {S::MovesFirst, whole, {}, {build(c->member())}};
  }
  if (auto* c = as<P::PerformContext>(context)) {
    return {S::Perform,
            whole,
            {},
            {has(c->creation()) ? build(c->creation()) : call(c, c->name(), c->arguments())}};
  }
  if (has(as<P::EndGameContext>(context))) return {S::EndGame, whole};
  if (has(as<P::NothingContext>(context))) return {S::Nothing, whole};
  return build_control(context);
}

Statement TreeBuilder::build_control(P::StatementContext* context) {
  const Span whole = span(context);
  if (auto* c = as<P::BranchContext>(context)) {
    Statement branch{S::Branch, whole};
    const auto conditions = c->expression();
    for (auto* block : c->block()) {
      const size_t arm = branch.body.size();
      branch.body.push_back({S::Arm,
                             span(block),
                             {},
                             {arm < conditions.size() ? build(conditions[arm]) : Expr{}},
                             build(block)});
    }
    return branch;
  }
  if (auto* c = as<P::InSecretContext>(context)) {
    return {S::InSecret, whole, {}, {build(c->member())}, build(c->block())};
  }
  if (auto* c = as<P::LoopContext>(context)) {
    Expr list = build(c->expression());
    if (list.kind != K::Selection || list.name) {
      list = make(K::Selection, c->expression(), {}, {std::move(list), {}, {}});
    }
    list.name = name(c->name());
    return {S::Loop, whole, {}, {std::move(list)}, build(c->block())};
  }
  if (auto* c = as<P::RepeatContext>(context)) {
    return {S::Repeat, whole, {}, {build(c->sum()), build(c->expression())}, build(c->block())};
  }
  if (auto* c = as<P::MatchContext>(context)) {
    return {S::Match,
            whole,
            {},
            {has(c->roll()) ? build(c->roll()) : build(c->expression())},
            each(c->arm())};
  }
  if (auto* c = as<P::LaterContext>(context)) {
    return {S::Later,
            whole,
            name(c->name()),
            {build(c->postfix()), build(c->member()), build(c->primary())},
            build(c->block())};
  }
  return build_cards(context);
}

Statement TreeBuilder::build_cards(P::StatementContext* context) {
  const Span whole = span(context);
  if (auto* c = as<P::DrawCardsContext>(context)) {
    return {S::DrawCards, whole, {}, {build(c->sum()), build(c->member(0)), build(c->member(1))}};
  }
  if (auto* c = as<P::ShuffleContext>(context)) {
    return {S::MoveCards,
            whole,
            {},
            {{},
             {},
             make(K::Selection, c->member(0), {}, {build(c->member(0)), {}, {}}),
             build(c->member(1))}};
  }
  auto* c = as<P::MoveCardsContext>(context);
  if (has(c->MOVE()) && !has(c->INTO())) {
    throw Mistake(Code::Syntax, whole, "Say where these cards go, with 'into' and a pile.");
  }
  Expr amount = build(c->sum());
  Expr card = leaf(K::Name, c->name());
  if (amount.kind == K::Quantity) {
    card = {K::Name, amount.name.span, amount.name, {}, {}};
    amount = Expr(amount[0]);
  }
  return {S::MoveCards,
          whole,
          {},
          {std::move(amount), std::move(card), build(c->selection()), build(c->member())}};
}

Statement TreeBuilder::build(P::ArmContext* context) {
  return {S::Arm,
          span(context),
          name(context->results()),
          {},
          has(context->block()) ? build(context->block()) : Block{build(context->statement())}};
}

Statement TreeBuilder::build(P::ReportedContext* context) {
  return {S::Report, span(context), phrase(context->phrase()), each(context->binding())};
}

Expr TreeBuilder::build(P::TriggerContext* context) {
  return joined_logic(context, each(context->triggerTerm()));
}

Expr TreeBuilder::build(P::TriggerTermContext* context) {
  if (has(context->sum())) return make(K::OnTurn, context, {}, {build(context->sum())});
  if (has(context->moment())) {
    return make(K::AtTime, context, {}, {leaf(K::Time, context->moment())});
  }
  if (has(context->negation())) return make(K::When, context, {}, {build(context->negation())});
  if (has(context->trigger())) return build(context->trigger());
  if (has(context->happening())) return build(context->happening());
  if (!has(context->delay)) return build(context->triggerTerm());
  return make(K::Delayed, context, {}, {build(context->delay), build(context->triggerTerm())});
}

Expr TreeBuilder::build(P::HappeningContext* context) {
  if (context == nullptr) return {};
  Expr happening = make(K::Happening, context, phrase(context->phrase()),
                        {build(context->sum()), build(context->negation())});
  for (Node* word : context->phrase()->children) happening.operands.push_back(leaf(K::Name, word));
  return happening;
}

}  // namespace muster::syntax
