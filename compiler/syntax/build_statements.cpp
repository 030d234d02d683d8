#include "compiler/syntax/tree_builder.h"

namespace muster::syntax {

Block TreeBuilder::build(P::BlockContext* context) { return each(context->statement()); }

Statement TreeBuilder::build(P::StatementContext* context) {
  const Span whole = span(context);
  if (auto* c = as<P::LetContext>(context)) {
    return {form::Let{build(c->expression())}, whole, name(c->name())};
  }
  if (auto* c = as<P::AssignContext>(context)) {
    return {form::Assign{build(c->member()), build(c->expression())}, whole, name(c->children[1])};
  }
  if (auto* c = as<P::TellContext>(context)) {
    return {form::Tell{build(c->member()), build(c->text())}, whole};
  }
  if (auto* c = as<P::RevealContext>(context)) return {form::Reveal{each(c->member())}, whole};
  if (auto* c = as<P::ReportContext>(context)) return build(c->reported());
  if (auto* c = as<P::DemandContext>(context)) {
    return {form::Require{build(c->expression()), build(c->text())}, whole};
  }
  if (auto* c = as<P::MovesFirstContext>(context)) {
    return {form::MovesFirst{build(c->member())}, whole};
  }
  if (auto* c = as<P::PerformContext>(context)) {
    return {form::Perform{has(c->creation()) ? build(c->creation())
                                             : call(c, c->name(), c->arguments())},
            whole};
  }
  if (auto* c = as<P::EndGameContext>(context)) return {form::EndGame{has(c->ONCE())}, whole};
  if (has(as<P::LeaveContext>(context))) return {form::Leave{}, whole};
  if (has(as<P::NothingContext>(context))) return {form::Nothing{}, whole};
  return build_control(context);
}

Statement TreeBuilder::build_control(P::StatementContext* context) {
  const Span whole = span(context);
  if (auto* c = as<P::BranchContext>(context)) {
    form::Branch branch;
    const auto conditions = c->expression();
    for (auto* block : c->block()) {
      const size_t arm = branch.arms.size();
      branch.arms.push_back(
          {arm < conditions.size() ? build(conditions[arm]) : Expr{}, build(block)});
    }
    return {std::move(branch), whole};
  }
  if (auto* c = as<P::InSecretContext>(context)) {
    return {form::InSecret{build(c->member()), build(c->block())}, whole};
  }
  if (auto* c = as<P::LoopContext>(context)) {
    Expr list = build(c->expression(0));
    if (has(c->EACH()) && list.is<form::Word>() && list.name.text == "side")
      list.name.text = "Side";
    if (!list.is<form::Selection>() || (list.name && has(c->name())))
      list = make(form::Selection{list}, c->expression(0));
    if (has(c->name())) list.name = name(c->name());
    // The name serves in the 'where' of 'first 2 Unit where' too.
    form::Selection members = list.parts<form::Selection>();
    if (const auto* few = members.list.as<form::Few>(); few != nullptr && !few->list.name) {
      form::Few named = *few;
      named.list.name = list.name;
      members.list = {named, members.list.span, members.list.name};
      list = {members, list.span, list.name};
    }
    return {form::Loop{list, build(c->expression(1)), build(c->block())}, whole};
  }
  if (auto* c = as<P::PairsContext>(context)) {
    const auto named = [&](size_t at) {
      Expr list = build(c->selection(at));
      if (list.name) list = make(form::Selection{list}, c->selection(at));
      list.name = name(c->name(at));
      return list;
    };
    return {form::Loop{named(0), build(c->expression()), build(c->block()), named(1)}, whole};
  }
  if (auto* c = as<P::RepeatContext>(context)) {
    return {form::Repeat{build(c->sum()), build(c->expression()), build(c->block())}, whole};
  }
  if (auto* c = as<P::MatchContext>(context)) {
    return {form::Match{has(c->roll()) ? build(c->roll()) : build(c->expression()), each(c->arm())},
            whole};
  }
  if (auto* c = as<P::LaterContext>(context)) {
    return {form::Later{build(c->postfix()), build(c->member()), build(c->primary()),
                        build(c->block())},
            whole, name(c->name())};
  }
  return build_cards(context);
}

Statement TreeBuilder::build_cards(P::StatementContext* context) {
  const Span whole = span(context);
  if (auto* c = as<P::DrawCardsContext>(context)) {
    return {form::DrawCards{build(c->sum()), build(c->member(0)), build(c->member(1))}, whole};
  }
  if (auto* c = as<P::ShuffleContext>(context)) {
    return {form::MoveCards{.from = make(form::Selection{build(c->member(0))}, c->member(0)),
                            .into = build(c->member(1))},
            whole};
  }
  auto* c = as<P::MoveCardsContext>(context);
  if (has(c->MOVE()) && !has(c->INTO())) {
    throw Mistake(Code::Syntax, whole, "Say where these cards go, with 'into' and a pile.");
  }
  Expr amount = build(c->sum());
  Expr card = leaf<form::Word>(c->name());
  if (const auto* quantity = amount.as<form::Quantity>()) {
    card = word(amount.name);
    amount = Expr(quantity->amount);
  }
  return {form::MoveCards{amount, card, build(c->selection()), build(c->member())}, whole};
}

form::Match::Arm TreeBuilder::build(P::ArmContext* context) {
  return {name(context->results()),
          has(context->block()) ? build(context->block()) : Block{build(context->statement())}};
}

Statement TreeBuilder::build(P::ReportedContext* context) {
  return {form::Report{each(context->binding())}, span(context), phrase(context->phrase())};
}

Expr TreeBuilder::build(P::TriggerContext* context) {
  return joined_logic(context, each(context->triggerTerm()));
}

Expr TreeBuilder::build(P::TriggerTermContext* context) {
  if (has(context->sum())) return make(form::OnTurn{build(context->sum())}, context);
  if (has(context->statedMoment())) {
    return make(form::AtTime{leaf<form::Time>(context->statedMoment())}, context);
  }
  if (has(context->negation())) return make(form::When{build(context->negation())}, context);
  if (has(context->trigger())) return build(context->trigger());
  if (has(context->happening())) return build(context->happening());
  if (!has(context->delay)) return build(context->triggerTerm());
  return make(form::Delayed{build(context->delay), build(context->triggerTerm())}, context);
}

Expr TreeBuilder::build(P::HappeningContext* context) {
  if (context == nullptr) return {};
  form::Happening happening{words_of(context->phrase()), build(context->sum()),
                            build(context->negation())};
  return make(std::move(happening), context, phrase(context->phrase()));
}

}  // namespace muster::syntax
