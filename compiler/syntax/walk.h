// Going through a tree, whatever its forms are.
#pragma once

#include <functional>
#include <span>

#include "compiler/syntax/tree.h"

namespace muster::syntax {

/// The statements, and all that are inside them.
void visit_statements(std::span<const Statement> block,
                      const std::function<void(const Statement&)>& visit);
/// The expression, and all that are inside it.
void visit_expressions(const Expr& expr, const std::function<void(const Expr&)>& visit);
/// The same for a statement's own expressions, without those of its blocks.
void visit_expressions(const Statement& statement, const std::function<void(const Expr&)>& visit);

}  // namespace muster::syntax
