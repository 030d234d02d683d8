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

/// What is left in a deck would give away a secret hand.
std::vector<std::vector<bool>> find_hidden(const CompiledRules& rules, Viewer viewer) {
  const ir::Program& program = rules.program();
  std::vector<std::vector<bool>> hidden;
  for (const ir::Variable& variable : program.variables) {
    std::vector<bool>& slots = hidden.emplace_back(variable.size());
    for (int32_t slot = 0; slot < variable.size() && variable.known_to != ir::kNoId; ++slot) {
      slots[slot] =
          !may_hear(viewer, program.columns[variable.known_to].values[slot / variable.width]);
    }
  }
  for (const Outline::Field& hand : rules.outline().fields) {
    if (hand.type.base != Type::Base::Pile || std::ranges::count(hidden[hand.variable], true) == 0)
      continue;
    for (const Outline::Field& deck : rules.outline().fields) {
      if (deck.role == Outline::Field::Role::Deck && deck.type.subject == hand.type.subject) {
        hidden[deck.variable].assign(hidden[deck.variable].size(), true);
      }
    }
  }
  return hidden;
}

}  // namespace muster
