#include "services/umpire/cues.h"

#include <algorithm>
#include <set>

#include "runtime/passes/copy.h"
#include "runtime/passes/dead_code.h"

namespace muster {
namespace {

using ir::Op;

/// A fact can still be corrected, and a deck lies face down.
bool is_unknown(const Outline& outline, int32_t variable) {
  return std::ranges::any_of(outline.fields, [&](const Outline::Field& field) {
    return field.variable == variable &&
           (field.role == Outline::Field::Role::Fact || field.role == Outline::Field::Role::Deck);
  });
}

/// What is left of a function, given the turn and the public values that it cannot change.
std::set<int32_t> subjects_left(const Session& session, const ir::Function& function, Op op) {
  const ir::Program& program = session.program();
  ir::Builder builder(program, "");
  ir::copy_into(builder, function, {},
                [&](const ir::Instruction& read) -> std::optional<ir::Value> {
                  if (read.op == Op::Turn) {
                    return builder.constant(
                        std::clamp(session.game().turn(), read.range.low, read.range.high));
                  }
                  if (read.op != Op::Load) return std::nullopt;
                  const auto slot = builder.known(read.operands[0]);
                  if (!slot || program.variables[read.subject].known_to != ir::kNoId ||
                      is_unknown(session.rules()->outline(), read.subject)) {
                    return std::nullopt;
                  }
                  const int32_t value = session.game().slots(read.subject)[*slot];
                  const bool may_change =
                      std::ranges::any_of(function.code, [&](const ir::Instruction& store) {
                        return store.op == Op::Store && store.subject == read.subject &&
                               function[store.operands[1]].range != ir::Range::exactly(value);
                      });
                  return may_change ? std::nullopt : std::optional(builder.constant(value));
                });
  ir::Function left = builder.finish();
  ir::remove_dead_code(left);
  std::set<int32_t> subjects;
  for (const ir::Instruction& instruction : left.code) {
    if (instruction.op == op) subjects.insert(instruction.subject);
  }
  return subjects;
}

bool is_time_for_events(const Session& session) {
  // The program as it was compiled has no code for measures in its steps.
  const std::vector<ir::Step>& steps = session.rules()->program().steps;
  const int32_t place = session.game().place();
  if (place < 1 || place > std::ssize(steps)) return false;
  const auto is_idle = [](const ir::Step& step) {
    return !step.assumed && step.function.code.empty();
  };
  const auto before =
      std::find_if_not(steps.rend() - (place - 1), steps.rend(), std::mem_fn(&ir::Step::assumed));
  if (std::ranges::none_of(steps, is_idle)) return before == steps.rend();
  return is_idle(steps[place - 1]) && (before == steps.rend() || !is_idle(*before));
}

constexpr uint64_t kTrialsOfSetUp = 16;

class FactListener final : public Host {
 public:
  FactListener(const Session& session, Viewer viewer) : session_(&session), viewer_(viewer) {}

  void hear(const ir::Instruction& say, std::span<const int32_t> operands) override {
    const ir::Program& program = session_->program();
    const ir::Message& message = program.messages[say.subject];
    if (message.channel != ir::Message::Channel::Needed || !may_hear(viewer_, operands[0])) return;
    const ir::Message::Part& name = message.parts.front();
    const int32_t kind =
        name.format == ir::kNoId ? ir::kNoId : program.formats[name.format].subject;
    for (const Outline::Field& field : session_->rules()->outline().fields) {
      const FieldOf fact{&field, kind == ir::kNoId ? 0 : operands.back()};
      if (field.kind == kind && field.name == name.text && std::ranges::count(facts, fact) == 0)
        facts.push_back(fact);
    }
  }

  std::vector<FieldOf> facts;

 private:
  const Session* session_;
  Viewer viewer_;
};

}  // namespace

Cues::Cues(const Session& session) {
  if (session.is_over()) return;
  const Outline& outline = session.rules()->outline();
  const ir::Program& program = session.program();
  if (std::ranges::count(outline.fields, Outline::Field::Role::Fact, &Outline::Field::role) > 0) {
    const std::set<int32_t> read =
        subjects_left(session, *program.sequence()[session.game().place()], Op::Load);
    for (const Outline::Field& field : outline.fields) {
      if (field.role == Outline::Field::Role::Fact && read.contains(field.variable))
        facts.push_back(&field);
    }
  }
  if (!is_time_for_events(session)) return;
  for (const Outline::Event& event : outline.events) {
    if (!event.is_for_rules &&
        !subjects_left(session, program.entries[event.entry].function, Op::Store).empty())
      events.push_back(&event);
  }
}

bool set_up_has_choices(const Session& session) {
  return session.game().place() == 0 &&
         std::ranges::count(session.program().setup.code, Op::Choose, &ir::Instruction::op) > 0;
}

std::vector<FieldOf> facts_before_next_choice(const Session& session, Viewer viewer,
                                              Viewer players) {
  FactListener listener(session, viewer);
  // Other dice than the game's own are tried, so that the list foretells nothing.
  for (uint64_t trial = 0; trial < kTrialsOfSetUp; ++trial) {
    Game game = session.game().watched_by(&listener);
    game.reseed({0, trial});
    if (game.status() == Game::Status::Waiting) game.answer_by_default();
    while (game.advance() == Game::Status::Waiting) {
      const Game::Question asked = game.question();
      const bool is_put = asked.instruction->op == Op::Choose && asked.options.size() > 1 &&
                          (players == ir::kEveryone || may_hear(players, asked.side));
      if (is_put) break;
      game.answer_by_default();
    }
  }
  return listener.facts;
}

}  // namespace muster
