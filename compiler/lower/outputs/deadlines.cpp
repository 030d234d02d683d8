#include "compiler/lower/outputs/deadlines.h"

#include <algorithm>
#include <set>

#include "compiler/check/units.h"
#include "compiler/lower/emitter/emitter.h"
#include "runtime/interpreter/game.h"
#include "runtime/passes/copy.h"

namespace muster {
namespace {

/// A warning is not worth a long search.
constexpr size_t kMostSetupPositions = 500;

bool setup_may_change(const ir::Program& program, const ir::Function& condition) {
  std::set<int32_t> read;
  for (const ir::Instruction& instruction : condition.code) {
    if (instruction.op == ir::Op::Load) read.insert(instruction.subject);
  }
  return std::ranges::any_of(program.setup.code, [&](const ir::Instruction& instruction) {
    return instruction.op == ir::Op::Store && read.contains(instruction.subject);
  });
}

bool holds_after_every_setup(const Bytecode& bytecode, const std::function<bool(Game&)>& holds) {
  std::vector<Game> open{Game(bytecode, {}, nullptr, Game::Players::Rolling)};
  size_t positions = 0;
  while (!open.empty()) {
    Game game = std::move(open.back());
    open.pop_back();
    if (game.advance() != Game::Status::Waiting) {
      if (game.status() == Game::Status::Faulted || !holds(game)) return false;
      continue;
    }
    const Game::Question question = game.question();
    positions += question.options.size();
    if (positions > kMostSetupPositions) return false;
    for (const int32_t option : question.options) open.emplace_back(game).answer(option);
  }
  return true;
}

bool is_met_at_start(const ir::Program& program, const ir::Function& condition, int32_t kind) {
  const int32_t subjects = kind == ir::kNoId ? 1 : program.kinds[kind].size();
  const auto holds = [&](Game& game) {
    for (int32_t subject = 0; subject < subjects; ++subject) {
      if (game.call(condition, {&subject, kind == ir::kNoId ? 0U : 1U}) != 1) return false;
    }
    return subjects > 0;
  };
  const Bytecode bytecode(program);
  if (setup_may_change(program, condition)) return holds_after_every_setup(bytecode, holds);
  Game game(bytecode, {});
  return holds(game);
}

}  // namespace

void warn_if_met_at_start(Model& model, const Deadline& deadline) {
  Emitter emitter(model, "at the start", Purpose::Observation);
  const auto on_first_turn = [&](const ir::Instruction& instruction) {
    return instruction.op == ir::Op::Turn ? std::optional(emitter.ir.constant(1)) : std::nullopt;
  };
  const ir::Value holds = ir::copy_into(emitter.ir, deadline.condition, {}, on_first_turn);
  // A game calls only its program's own functions.
  std::vector<ir::Entry>& entries = model.program.entries;
  entries.push_back({ir::Entry::Role::Query, "at the start", emitter.finish({holds})});
  const bool is_met = is_met_at_start(model.program, entries.back().function, deadline.kind);
  entries.pop_back();
  if (!is_met) return;
  model.diagnostics.warn(
      Code::Ambiguous, deadline.span,
      "This is so at the start of every game, and 'by' is met if it is so after any one phase. To "
      "ask whether it is still so, write 'on turn' or 'at' a time in place of 'by'.");
}

void warn_if_past_last_turn(Model& model, const syntax::Expr& turn) {
  const int32_t last = model.program.turns;
  if (!turn.is<form::Number>() || read_hundredths(turn.name.text) <= int64_t{last} * 100) return;
  const bool has_clock = !model.program.calendar.turn_starts.empty();
  model.diagnostics.warn(
      Code::Ambiguous, turn.span,
      fmt::format("This is read as turn {}, and the last turn is {}.{}", turn.name.text, last,
                  has_clock ? " A time is written like 9:30 AM." : ""));
}

}  // namespace muster
