#pragma once

#include "compiler/syntax/declarations.h"
#include "compiler/syntax/forms.h"
#include "compiler/syntax/parse_run.h"

namespace muster::syntax {

/// Turns ANTLR's parse tree into Muster's own. A null context gives an absent part.
class TreeBuilder {
 public:
  TreeBuilder(const Sources& sources, const Tokens& tokens)
      : sources_(&sources), tokens_(&tokens) {}

  void add_to(File& file, P::WholeDeclarationContext* context);
  Expr build(P::ExpressionContext* context);
  Expr build(P::PolicyAnswerContext* context);

 private:
  using Node = antlr4::tree::ParseTree;
  using Declarations = std::vector<Declaration>;

  // build_expressions.cpp
  Span span(Node* node) const;
  Name name(Node* node) const;
  Name name(antlr4::Token* token) const;
  Name phrase(P::PhraseContext* context) const;
  std::vector<Name> words_of(P::PhraseContext* context) const;
  /// The contents of a quoted text with no values in it.
  Name quoted(Node* string) const;
  std::vector<Name> names(P::NamesContext* context) const;
  template <class Form>
  Expr make(Form parts, Node* node, Name word = {}) const {
    return {std::move(parts), span(node), std::move(word)};
  }
  /// For a form that is spelt by its name.
  template <class Form>
  Expr leaf(Node* node) const {
    return node == nullptr ? Expr{} : make(Form{}, node, name(node));
  }
  Expr joined_logic(Node* node, std::vector<Expr> terms) const;
  Expr filtered(Node* node, Name member, Expr list, P::FiltersContext* filters);
  Expr build(P::SelectionContext* context);
  Expr build(P::LogicContext* context);
  Expr build(P::NegationContext* context);
  Expr build(P::ChoiceContext* context);
  Expr build(P::RankingContext* context);
  Expr build(P::ComparisonContext* context);
  Expr ordered(Node* node, Expr left, Node* ordering, Expr right) const;
  /// `verb` is "is" or "are".
  Expr matches(Node* node, Expr value, P::PatternContext* pattern, const std::string& verb);
  Expr build(P::SumContext* context);
  Expr build(P::ProductContext* context);
  Expr build(P::UnaryContext* context);
  Expr build(P::RollContext* context);
  Expr build(P::CreationContext* context);
  Binding build(P::BindingContext* context);
  Expr build(P::PostfixContext* context);
  Expr build(P::MemberContext* context);
  Expr build(P::PrimaryContext* context);
  Expr build(P::AmountContext* context);
  Expr build(P::TextContext* context);
  Expr call(Node* node, P::NameContext* callee, P::ArgumentsContext* arguments);

  // build_phrases.cpp
  Expr build(P::SurveyContext* context);
  Expr build(P::ChanceContext* context);
  form::Chance build(P::LikelihoodContext* context);
  Expr build_pick(P::PickContext* context);

  Expr build_phrase(P::UnaryContext* context);
  /// The condition that it is that turn or time.
  Expr build(P::TimingContext* context);

  // build_throws.cpp
  Expr build_best(P::BestContext* context);
  /// The dice, with each re-roll and explosion applied to what stands on its left.
  Expr thrown_again(Expr dice, const std::vector<P::AgainContext*>& clauses);
  /// These give the condition that `it` is one of the faces.
  Expr build(P::ChosenFacesContext* context);
  Expr build(P::SomeFacesContext* context);

  // build_statements.cpp
  Block build(P::BlockContext* context);
  Statement build(P::StatementContext* context);
  Statement build_control(P::StatementContext* context);
  Statement build_cards(P::StatementContext* context);
  form::Match::Arm build(P::ArmContext* context);
  Statement build(P::ReportedContext* context);
  Expr build(P::TriggerContext* context);
  Expr build(P::TriggerTermContext* context);
  Expr build(P::HappeningContext* context);

  // build_definitions.cpp
  void define(Declarations& into, P::DefinitionContext* context);
  std::optional<Declaration> define_game(P::DefinitionContext* context);
  std::optional<Declaration> define_data(P::DefinitionContext* context);
  std::optional<Declaration> define_behaviour(P::DefinitionContext* context);
  Declaration define_table(P::TableContext* context);
  Declaration define_rule(P::PlayRuleContext* context);
  Declaration field(const Name& kind, P::FieldContext* context);
  Declaration storage(const Name& kind, P::StorageContext* context, bool is_fact);
  Declaration build(P::EntityContext* context);
  Declaration build(P::OccurrenceContext* context);
  Type build(P::TypeContext* context);
  Parameter build(P::ParameterContext* context);
  std::vector<Parameter> build(P::ParametersContext* context);
  Grid grid(const std::vector<antlr4::tree::TerminalNode*>& rows) const;

  // build_file.cpp
  void add_heading(File& file, P::HeadingContext* context);
  Use build(P::UseContext* context);
  void declare(Declarations& into, P::DeclarationContext* context);
  Declaration build(P::EditContext* context);
  Declaration removal(P::RemoveNamedContext* context);
  void add_line(Test& test, P::TestLineContext* context);
  Test::Expectation expectation(P::ExpectContext* context);
  Name name_or_quoted(P::NameContext* plain, Node* string) const;
  Expr build(P::FacesContext* context);

  template <class Context>
  auto each(const std::vector<Context*>& contexts) {
    std::vector<decltype(build(contexts.front()))> built;
    built.reserve(contexts.size());
    for (Context* context : contexts) built.push_back(build(context));
    return built;
  }

  const Sources* sources_;
  const Tokens* tokens_;
};

/// The labelled alternative that a context is, or null.
template <class Alternative>
Alternative* as(antlr4::ParserRuleContext* context) {
  return dynamic_cast<Alternative*>(context);
}

/// Whether an optional part of a rule was written.
inline bool has(const void* part) { return part != nullptr; }

}  // namespace muster::syntax
