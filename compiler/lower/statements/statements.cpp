// Takes each form of statement to the function that lowers it.

#include "compiler/lower/statements/statements.h"

#include <span>
#include <vector>

#include "compiler/lower/emitter/secrets.h"
#include "compiler/lower/statements/assignments.h"
#include "compiler/lower/statements/card_moves.h"
#include "compiler/lower/statements/control.h"
#include "compiler/lower/statements/course_of_play.h"
#include "compiler/lower/statements/delays.h"
#include "compiler/lower/statements/leaving.h"
#include "compiler/lower/statements/naming.h"
#include "compiler/lower/statements/telling.h"

namespace muster {
namespace {

using syntax::Statement;

using StatementLowering = void (*)(Emitter&, const Statement&);

void lower_demand(Emitter& emitter, const Statement& statement) {
  const auto& parts = statement.parts<form::Require>();
  lower_requirement(emitter, parts.condition, parts.message, statement.span);
}

void lower_nothing(Emitter& /*emitter*/, const Statement& /*statement*/) {}

/// Calling it from here would add a frame to each level of the recursion.
StatementLowering lowering_of(const Statement& statement) {
  return statement.visit(
      [](const form::Assign&) { return &lower_assignment; },
      [](const form::Branch&) { return &lower_branch; },
      [](const form::Match&) { return &lower_match; },
      [](const form::Loop&) { return &lower_loop; },
      [](const form::Repeat&) { return &lower_repeat; },
      [](const form::Tell&) { return &lower_tell; },
      [](const form::InSecret&) { return &lower_in_secret; },
      [](const form::Reveal&) { return &lower_reveal; },
      [](const form::DrawCards&) { return &lower_draw_cards; },
      [](const form::MoveCards&) { return &lower_move_cards; },
      [](const form::Report&) { return &lower_report; },
      [](const form::Later&) { return &lower_later; },
      [](const form::EndGame&) { return &lower_end; },
      [](const form::Leave&) { return &lower_leave; },
      [](const form::MovesFirst&) { return &lower_moves_first; },
      [](const form::Require&) { return &lower_demand; },
      [](const form::Perform&) { return &lower_perform; },
      [](const form::Among<form::Let, form::Nothing> auto&) { return &lower_nothing; });
}

}  // namespace

void lower_block(Emitter& emitter, const syntax::Block& block) {
  Model& model = emitter.model;
  const Restore scope(emitter.scope);
  const Reveals::Block block_of_reveals(emitter.reveals);
  settle_use(emitter, 0, Secret::Use::Condition);
  const auto nesting = model.effort.nest();
  // What follows a statement that can cut the block short is under a condition.
  std::vector<ir::Builder::Block> conditions;
  for (std::span rest(block); !rest.empty();) {
    const Statement& statement = rest.front();
    rest = rest.subspan(1);
    model.effort.count_part(statement.span);
    const Restore secrets(emitter.secrets);
    emitter.ir.at(statement.span);
    if (statement.is<form::Let>()) lower_let(emitter, statement, rest);
    model.diagnostics.attempt([&] { lowering_of(statement)(emitter, statement); });
    if (const ir::Value goes_on = rest.empty() ? ir::Value{} : goes_on_after(emitter, statement)) {
      conditions.push_back(emitter.ir.open_when(goes_on));
      model.effort.nest_further();
    }
  }
  for (; !conditions.empty(); conditions.pop_back()) emitter.ir.close(conditions.back());
}

}  // namespace muster
