// Takes each form of statement to the function that lowers it.

#include "compiler/lower/statements/statements.h"

#include <span>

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

void lower_statement(Emitter& emitter, const Statement& statement) {
  statement.visit([&](const form::Assign&) { lower_assignment(emitter, statement); },
                  [&](const form::Branch&) { lower_branch(emitter, statement); },
                  [&](const form::Match&) { lower_match(emitter, statement); },
                  [&](const form::Loop&) { lower_loop(emitter, statement); },
                  [&](const form::Repeat&) { lower_repeat(emitter, statement); },
                  [&](const form::Tell&) { lower_tell(emitter, statement); },
                  [&](const form::InSecret&) { lower_in_secret(emitter, statement); },
                  [&](const form::Reveal&) { lower_reveal(emitter, statement); },
                  [&](const form::DrawCards&) { lower_draw_cards(emitter, statement); },
                  [&](const form::MoveCards&) { lower_move_cards(emitter, statement); },
                  [&](const form::Report&) { lower_report(emitter, statement); },
                  [&](const form::Later&) { lower_later(emitter, statement); },
                  [&](const form::EndGame&) { lower_end(emitter, statement); },
                  [&](const form::Leave&) { lower_leave(emitter, statement); },
                  [&](const form::MovesFirst&) { lower_moves_first(emitter, statement); },
                  [&](const form::Require& parts) {
                    lower_requirement(emitter, parts.condition, parts.message, statement.span);
                  },
                  [&](const form::Perform& parts) { lower_perform(emitter, parts.action); },
                  [](const form::Among<form::Let, form::Nothing> auto&) {});
}

void lower_statements(Emitter& emitter, std::span<const Statement> rest) {
  Model& model = emitter.model;
  const auto nesting = model.effort.nest();
  ir::Value goes_on;
  while (!rest.empty() && !goes_on) {
    const Statement& statement = rest.front();
    rest = rest.subspan(1);
    model.effort.count_part(statement.span);
    const Restore secrets(emitter.secrets);
    emitter.ir.at(statement.span);
    if (statement.is<form::Let>()) lower_let(emitter, statement, rest);
    model.diagnostics.attempt([&] { lower_statement(emitter, statement); });
    if (!rest.empty()) goes_on = goes_on_after(emitter, statement);
  }
  if (goes_on) emitter.ir.when(goes_on, [&] { lower_statements(emitter, rest); });
}

}  // namespace

void lower_block(Emitter& emitter, const syntax::Block& block) {
  const Restore scope(emitter.scope);
  const Reveals::Block block_of_reveals(emitter.reveals);
  settle_use(emitter, 0, Secret::Use::Condition);
  lower_statements(emitter, block);
}

}  // namespace muster
