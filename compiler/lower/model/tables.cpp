#include "compiler/lower/model/tables.h"

#include <algorithm>

#include "compiler/lower/model/model.h"
#include "compiler/source/text.h"

namespace muster {

using syntax::Declaration;
using syntax::Expr;

int32_t Tables::id_of(const Declaration& declaration) {
  return ids_.get(declaration, model_.diagnostics, [&] {
    tables_.push_back(build(declaration));
    return static_cast<int32_t>(tables_.size()) - 1;
  });
}

std::pair<TableContext, ir::Spread> Tables::context_for(const Declaration& declaration) {
  const syntax::Grid& grid = declaration.as<syntax::Table>()->grid;
  const uint64_t cells = uint64_t{grid.size()} * grid.front().size();
  if (cells > limits::kCellsInTable) {
    throw Mistake(Code::Limit, declaration.name.span, "A table can have at most {} cells.",
                  with_commas(limits::kCellsInTable));
  }
  // Each heading is compared with every other.
  const auto longer_side = static_cast<int64_t>(std::max(grid.size(), grid.front().size()));
  model_.effort.budget.spend_on_values(
      (longer_side * longer_side / 4) + static_cast<int64_t>(cells * 128), declaration.name.span);
  TableContext context{&model_.sources,
                       &model_.vocabulary,
                       &model_.diagnostics,
                       [&](const syntax::Type& type) { return model_.types.resolve(type); },
                       [&](const std::string& name) {
                         const Declaration* named = model_.globals.find(name);
                         return named != nullptr && named->as<syntax::CustomDice>() != nullptr;
                       },
                       {}};
  std::optional<ir::Spread> totals;
  if (const Expr& rolled = declaration.as<syntax::Table>()->dice) {
    Evaluator::Rolls rolls = model_.evaluator.rolls_of(model_, rolled);
    context.totals = std::move(rolls.totals);
    totals = std::move(rolls.spread);
    model_.effort.budget.spend_on_values(std::ssize(context.totals) * static_cast<int64_t>(cells),
                                         rolled.span);
  }
  return {std::move(context), totals.value_or(ir::Spread{})};
}

Table Tables::build(const Declaration& declaration) {
  auto [context, totals] = context_for(declaration);
  Table table = check_table(declaration, context);
  table.totals = std::move(totals);
  return table;
}

}  // namespace muster
