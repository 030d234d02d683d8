#include "runtime/batch/look_ahead.h"

#include <algorithm>
#include <utility>

#include "runtime/interpreter/game.h"
#include "runtime/passes/resume.h"

namespace muster {
namespace {

/// Each that is used costs a compilation, and one more takes any position.
constexpr size_t kMostSpecialised = 3;

std::vector<size_t> withheld_columns(const ir::Program& program, const ir::Standing& standing) {
  std::vector<size_t> columns;
  size_t first = 0;
  for (size_t at = 0; at < program.measures.size(); ++at) {
    const ir::Variable& variable = program.variables[program.measures[at].variable];
    const std::vector<int32_t>& subjects = standing.withheld[at];
    for (size_t slot = 0; slot < subjects.size() * variable.width; ++slot) {
      if (subjects[slot / variable.width] == 1) columns.push_back(first + slot);
    }
    first += variable.size();
  }
  return columns;
}

void blank_columns(Batch& batch, std::vector<size_t> columns) {
  if (columns.empty()) return;
  batch.take_rows = [take = batch.take_rows, columns = std::move(columns)](GameRows rows) {
    for (const size_t column : columns)
      std::ranges::fill(rows.from(column, rows.first_game).first(rows.games), ir::kNone);
    return take(rows);
  };
}

/// Choices that have no answer are left to their policies. Returns whether it came to its end.
bool play_setup(Game& game, const ir::Function& setup, std::span<const ir::Answer> answers) {
  while (game.advance() == Game::Status::Waiting) {
    const ir::Instruction& asked = *game.question().instruction;
    const bool has_answer = !answers.empty() && &setup.code[answers[0].instruction] == &asked &&
                            answers[0].counters == game.counters_around(asked);
    if (!has_answer) {
      game.answer_by_default();
    } else if (game.answer(answers[0].value)) {
      answers = answers.subspan(1);
    } else {
      return false;
    }
  }
  return game.status() == Game::Status::Going && answers.empty();
}

}  // namespace

/// A set-up with no chance in it is the same in every game, so it is played once.
ir::Standing LookAhead::after_fixed_setup(ir::Standing standing) const {
  const ir::Program& program = bytecode_.program();
  const ir::Unfinished unfinished = standing.unfinished.value_or(ir::Unfinished{});
  if (standing.place > 0 || unfinished.entry != ir::kNoId ||
      std::ranges::any_of(program.setup.code, ir::is_chance, &ir::Instruction::op))
    return standing;
  Game game(bytecode_, {}, nullptr, Game::Players::Attending);
  game.stand_at(standing);
  if (!play_setup(game, program.setup, unfinished.answers)) return standing;
  const bool has_ended = program.over != ir::kNoId && game.slots(program.over)[0] == 1;
  standing.turn = 1;
  standing.place = has_ended ? static_cast<int32_t>(program.steps.size()) + 1 : 1;
  standing.unfinished.reset();
  for (int32_t id = 0; id < std::ssize(standing.slots); ++id) {
    if (program.variables[id].role == ir::Variable::Role::State)
      std::ranges::copy(game.slots(id), standing.slots[id].begin());
  }
  return standing;
}

void LookAhead::widen_for(const ir::Standing& standing) {
  const ir::Program& program = bytecode_.program();
  if (examples_.empty()) {
    ir::Standing beginning;
    for (const ir::Variable& variable : program.variables)
      beginning.slots.push_back(variable.initial);
    examples_.push_back(after_fixed_setup(std::move(beginning)));
  } else {
    examples_.push_back(standing);
  }
  if (prepared_.size() == kMostSpecialised) examples_.clear();
  prepared_.emplace_back(ir::OpenProgram(program, examples_), accelerators_);
}

std::pair<Simulator*, std::optional<ir::Start>> LookAhead::find_start(
    const ir::Standing& standing) {
  const std::scoped_lock lock(preparing_);
  for (size_t at = 0; at <= kMostSpecialised; ++at) {
    if (at == prepared_.size()) widen_for(standing);
    if (auto start = prepared_[at].open.start_from(standing))
      return {&prepared_[at].simulator, std::move(start)};
  }
  return {};
}

Simulation LookAhead::simulate(const ir::Standing& standing, Batch batch) {
  const auto found = find_start(after_fixed_setup(standing));
  Simulator* simulator = found.first;
  const std::optional<ir::Start>& start = found.second;
  // Only answers from very deep in a step's loops need a program of their own.
  if (!start)
    return Simulator(ir::resumed(bytecode_.program(), standing), accelerators_).simulate(batch);
  if (batch.take_rows) blank_columns(batch, withheld_columns(simulator->program(), standing));
  return simulator->simulate(batch, &*start);
}

}  // namespace muster
