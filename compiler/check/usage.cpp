#include "compiler/check/usage.h"

namespace muster {

using syntax::Expr;
using syntax::Statement;

void visit_statements(std::span<const Statement> block,
                      const std::function<void(const Statement&)>& visit) {
  for (const Statement& statement : block) {
    visit(statement);
    visit_statements(statement.body, visit);
  }
}

void visit_expressions(const Expr& expr, const std::function<void(const Expr&)>& visit) {
  visit(expr);
  for (const Expr& operand : expr.operands) visit_expressions(operand, visit);
}

bool assigns(std::span<const Statement> block, const std::string& name) {
  bool found = false;
  visit_statements(block, [&](const Statement& statement) {
    found |= statement.kind == Statement::Kind::Assign && statement[0].kind == Expr::Kind::Name &&
             statement[0].name.text == name;
  });
  return found;
}

Usage::Usage(const Ruleset& ruleset) {
  const auto see_expression = [&](const Expr& expr) {
    if (expr.kind != Expr::Kind::New) return;
    for (const Expr& binding : std::span(expr.operands).subspan(1)) {
      assigned_fields.insert(binding.name.text);
    }
  };
  const auto see_block = [&](const syntax::Block& block) {
    advances_clock |= assigns(block, "time");
    visit_statements(block, [&](const Statement& statement) {
      ends_game |= statement.kind == Statement::Kind::EndGame;
      reorders_sides |= statement.kind == Statement::Kind::MovesFirst;
      if (statement.kind == Statement::Kind::Assign && statement[0].kind == Expr::Kind::Member) {
        assigned_fields.insert(statement[0].name.text);
      }
      for (const Expr& operand : statement.operands) visit_expressions(operand, see_expression);
    });
  };
  const auto see_type = [&](const syntax::Type& type) {
    for (const syntax::Name& word : type.words) words.insert(word.text);
  };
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
          if constexpr (requires { body.value; }) visit_expressions(body.value, see_expression);
        },
        declaration.body);
  }
  for (const auto& [declaration, deck] : ruleset.all<syntax::Deck>()) {
    for (const Expr& count : deck->counts) words.insert(count.name.text);
  }
  for (const auto& [declaration, dice] : ruleset.all<syntax::CustomDice>()) {
    for (const Expr& face : dice->faces) {
      if (face.kind == Expr::Kind::Name) words.insert(face.name.text);
    }
  }
}

}  // namespace muster
