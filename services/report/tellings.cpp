#include "services/report/tellings.h"

#include <algorithm>

#include "runtime/ir/describe.h"
#include "runtime/passes/copy.h"
#include "runtime/passes/prepare.h"
#include "runtime/solver/influence.h"
#include "services/play/journal.h"

namespace muster {
namespace {

bool is_telling(const ir::Program& program, const ir::Instruction& say) {
  return say.op == ir::Op::Say &&
         program.messages[say.subject].channel == ir::Message::Channel::Told;
}

class TellingListener final : public Host {
 public:
  explicit TellingListener(const ir::Program& program) : program_(&program) {}

  void hear(const ir::Instruction& say, std::span<const int32_t> operands) override {
    if (!is_telling(*program_, say)) return;
    const ir::Message& message = program_->messages[say.subject];
    Telling told{game->turn(), step_name(*program_, game->place(), game->side()),
                 ir::describe(*program_, message, operands.subspan(1)), say.subject, say.span};
    if (operands[0] >= 0) told.side = operands[0];
    for (size_t at = 1; at < operands.size(); ++at) {
      const ir::Format& format = program_->formats[message.parts[at - 1].format];
      if (format.style == ir::Format::Style::Entity)
        told.entities.emplace_back(format.subject, operands[at]);
      if (told.side == ir::kNone) told.side = ir::side_of(*program_, format, operands[at]);
    }
    if (told.side == ir::kNone) told.side = game->side();
    tellings.push_back(std::move(told));
  }

  const Game* game = nullptr;
  std::vector<Telling> tellings;

 private:
  const ir::Program* program_;
};

/// Stores the value, and adds a measure of it.
void measure_value(ir::Program& program, ir::Builder& builder, ir::Value value) {
  const ir::Range range = builder.range(value).joined(ir::Range::yes_or_no());
  const int32_t variable =
      ir::append(program.variables, {.name = "told", .range = range, .initial = {0}});
  builder.store(variable, builder.constant(0), value);
  ir::Builder reader(program, "told");
  program.measures.push_back(
      {.name = "told", .function = reader.finish(reader.load(variable, reader.constant(0)))});
}

}  // namespace

std::vector<Telling> tellings_in(const CompiledRules& rules, GameId id) {
  const ir::Program program = ir::prepare_for_watching(rules.program());
  const Bytecode bytecode(program);
  TellingListener listener(program);
  Game game(bytecode, id, &listener);
  listener.game = &game;
  game.play();
  return listener.tellings;
}

/// Measures can be traced already, so each part of each message is made into one.
std::set<int32_t> messages_influenced(ir::Program program,
                                      const std::vector<std::vector<bool>>& marked) {
  program.measures.clear();
  program.entries.clear();
  program.has_given = false;
  std::vector<int32_t> message_of_measure;
  for (ir::Function* function : program.all_functions()) {
    ir::Builder builder(program, function->name);
    ir::copy_into(builder, *function, {},
                  [&](const ir::Instruction& say) -> std::optional<ir::Value> {
                    if (!is_telling(program, say)) return std::nullopt;
                    measure_value(program, builder, builder.constant(1));
                    for (const ir::Value operand : say.operands)
                      measure_value(program, builder, operand);
                    message_of_measure.resize(program.measures.size(), say.subject);
                    return ir::Value{};
                  });
    *function = builder.finish();
  }
  std::set<int32_t> messages;
  const std::vector<std::vector<int32_t>> influenced = find_influenced(std::move(program), marked);
  for (size_t at = 0; at < influenced.size(); ++at) {
    if (influenced[at].front() == 1) messages.insert(message_of_measure[at]);
  }
  return messages;
}

}  // namespace muster
