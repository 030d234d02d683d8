#include "compiler/syntax/walk.h"

#include <tuple>

#include "compiler/syntax/forms.h"

namespace muster::syntax {
namespace {

/// Hands over each `Wanted` that is held in the part, but none of those that it holds in turn.
template <class Wanted, class Part>
void each_held(const Part& part, const std::function<void(const Wanted&)>& take) {
  if constexpr (std::same_as<Part, Wanted>) {
    take(part);
  } else if constexpr (requires { part.tied(); }) {
    std::apply([&](const auto&... inner) { (each_held(inner, take), ...); }, part.tied());
  } else if constexpr (requires { part.begin(); }) {
    for (const auto& inner : part) each_held(inner, take);
  }
}

template <class Wanted, class Forms>
void each_part(const Node<Forms>& node, const std::function<void(const Wanted&)>& take) {
  node.visit([&](const auto& parts) { each_held(parts, take); });
}

}  // namespace

void visit_statements(std::span<const Statement> block,
                      const std::function<void(const Statement&)>& visit) {
  for (const Statement& statement : block) {
    visit(statement);
    each_part<Statement>(statement,
                         [&](const Statement& inner) { visit_statements({&inner, 1}, visit); });
  }
}

void visit_expressions(const Expr& expr, const std::function<void(const Expr&)>& visit) {
  if (!expr) return;
  visit(expr);
  each_part<Expr>(expr, [&](const Expr& inner) { visit_expressions(inner, visit); });
}

void visit_expressions(const Statement& statement, const std::function<void(const Expr&)>& visit) {
  each_part<Expr>(statement, [&](const Expr& inner) { visit_expressions(inner, visit); });
}

}  // namespace muster::syntax
