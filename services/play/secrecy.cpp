#include "services/play/secrecy.h"

#include <algorithm>

namespace muster {

namespace {

/// A choice is put to one side, however openly it is made.
bool is_question(const ir::Message& message) {
  return message.channel == ir::Message::Channel::Put ||
         message.channel == ir::Message::Channel::Worded;
}

}  // namespace

bool has_secrets(const CompiledRules& rules) {
  const ir::Program& program = rules.program();
  std::vector<const ir::Function*> functions = program.sequence();
  for (const Outline::Event& event : rules.outline().events)
    functions.push_back(&program.entries[event.entry].function);
  for (const ir::Function* function : functions) {
    for (const ir::Instruction& say : function->code) {
      if (say.op == ir::Op::Say && say.stream == ir::Stream::Rules &&
          !is_question(program.messages[say.subject]) &&
          (*function)[say.operands[0]].range != ir::Range::exactly(ir::kEveryone)) {
        return true;
      }
    }
  }
  return std::ranges::any_of(program.variables,
                             [](const ir::Variable& each) { return each.known_to != ir::kNoId; }) ||
         std::ranges::any_of(rules.compilation().briefings,
                             [](const Briefing& each) { return each.audience >= 0; });
}

}  // namespace muster
