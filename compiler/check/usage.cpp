#include "compiler/check/usage.h"

#include <algorithm>

#include "compiler/syntax/forms.h"
#include "compiler/syntax/walk.h"

namespace muster {

using syntax::Expr;
using syntax::Statement;

bool assigns(std::span<const Statement> block, const std::string& name) {
  bool found = false;
  visit_statements(block, [&](const Statement& statement) {
    const auto* assignment = statement.as<form::Assign>();
    found |= assignment != nullptr && assignment->target.is<form::Word>() &&
             assignment->target.name.text == name;
  });
  return found;
}

namespace {

void add_targets(const Statement& statement, std::set<std::string>& fields) {
  const auto* assignment = statement.as<form::Assign>();
  if (assignment != nullptr && assignment->target.is<form::Member>())
    fields.insert(assignment->target.name.text);
  // In `for each Unit`, a bare name can be a field.
  const auto* loop = statement.as<form::Loop>();
  if (loop == nullptr || loop->list.name) return;
  visit_statements(loop->body, [&](const Statement& inner) {
    if (const auto* set = inner.as<form::Assign>()) fields.insert(set->target.name.text);
  });
}

}  // namespace

Usage::Usage(const Ruleset& ruleset) {
  const auto see_expression = [&](const Expr& expr) {
    if (!expr.is<form::New>()) return;
    for (const syntax::Binding& binding : expr.parts<form::New>().bindings) {
      assigned_fields.insert(binding.name.text);
    }
  };
  const auto see_block = [&](const syntax::Block& block) {
    advances_clock |= assigns(block, "time");
    visit_statements(block, [&](const Statement& statement) {
      const auto* end = statement.as<form::EndGame>();
      ends_game |= end != nullptr;
      ends_at_once |= end != nullptr && end->at_once;
      add_targets(statement, assigned_fields);
      reorders_sides |= statement.is<form::MovesFirst>();
      visit_expressions(statement, see_expression);
    });
  };
  const auto add_words = [&](const std::vector<syntax::Name>& list) {
    for (const syntax::Name& word : list) words.insert(word.text);
    if (!list.empty()) word_lists.push_back(list);
  };
  const auto see_type = [&](const syntax::Type& type) { add_words(type.words); };
  const auto see_parameters = [&](const std::vector<syntax::Parameter>& parameters) {
    for (const syntax::Parameter& parameter : parameters) see_type(parameter.type);
  };

  for (const syntax::Declaration& declaration : ruleset.declarations) {
    std::visit(
        [&](const auto& body) {
          if constexpr (requires { body.body; }) see_block(body.body);
          if constexpr (requires { body.type; }) see_type(body.type);
          if constexpr (requires { body.parameters; }) see_parameters(body.parameters);
          if constexpr (requires { body.keys; }) see_parameters(body.keys);
          if constexpr (requires { body.results; }) see_parameters(body.results);
          if constexpr (requires { body.value; }) visit_expressions(body.value, see_expression);
        },
        declaration.body);
  }
  for (const auto& [declaration, deck] : ruleset.all<syntax::Deck>()) {
    std::vector<syntax::Name> cards;
    std::ranges::transform(deck->counts, std::back_inserter(cards), &syntax::Binding::name);
    add_words(cards);
  }
  for (const auto& [declaration, dice] : ruleset.all<syntax::CustomDice>()) {
    std::vector<syntax::Name> faces;
    for (const Expr& face : dice->faces) {
      if (face.is<form::Word>()) faces.push_back(face.name);
    }
    add_words(faces);
  }
}

}  // namespace muster
