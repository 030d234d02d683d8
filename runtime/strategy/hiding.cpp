#include "runtime/strategy/hiding.h"

#include <algorithm>

namespace muster::strategy {
namespace {

using ir::Op;
using Channel = ir::Message::Channel;

Sides left_out_of(const ir::Function& function, const ir::Instruction& say) {
  const ir::Range audience = function[say.operands[0]].range;
  if (!audience.is_single()) return ~Sides{0};
  return audience.low == ir::kEveryone ? 0 : ~only_side(audience.low);
}

bool is_on(const ir::Program& program, const ir::Instruction& instruction, Channel channel) {
  return instruction.op == Op::Say && instruction.stream != ir::Stream::Policies &&
         program.messages[instruction.subject].channel == channel;
}

/// An answer is known to those who hear the account that follows it.
Sides left_out_of_answer(const ir::Program& program, const ir::Function& function, int32_t choice) {
  const auto account =
      std::find_if(function.code.begin() + choice, function.code.end(),
                   [&](const auto& each) { return is_on(program, each, Channel::Explained); });
  return account == function.code.end() ? 0 : left_out_of(function, *account);
}

}  // namespace

Hiding::Hiding(const ir::Program& program, const Problem& problem)
    : program_(&program), problem_(&problem), stored_(program.variables.size()) {
  const std::vector<const ir::Function*> functions = program.sequence();
  for (const ir::Function* function : functions) values_.emplace_back(function->code.size());
  for (bool has_learnt = true; has_learnt;) {
    has_learnt = false;
    for (size_t place = 0; place < functions.size(); ++place)
      has_learnt |= trace(place, *functions[place]);
  }
}

Sides Hiding::of_slot(int32_t variable, int32_t slot) const {
  return of_load(variable, ir::Range::exactly(slot));
}

Sides Hiding::of_load(int32_t variable, ir::Range slots) const {
  const auto declared = problem_->hidden_from.find(variable);
  if (declared == problem_->hidden_from.end()) {
    if (variable >= std::ssize(stored_)) return 0;
    return program_->variables[variable].known_to == ir::kNoId ? stored_[variable] : ~Sides{0};
  }
  Sides sides = 0;
  for (int32_t slot = slots.low; slot <= slots.high; ++slot) sides |= declared->second[slot];
  return sides;
}

bool Hiding::trace(size_t place, const ir::Function& function) {
  std::vector<Sides>& values = values_[place];
  bool has_learnt = false;
  const auto add = [&](Sides& held, Sides more) {
    has_learnt |= (more & ~held) != 0;
    held |= more;
  };
  // For each open block, who may not know that it runs.
  std::vector<Sides> blocks{0};
  Sides of_chance = 0;
  for (int32_t at = 0; at < function.size(); ++at) {
    const ir::Instruction& instruction = function.code[at];
    const Op op = instruction.op;
    Sides sides = 0;
    for (const ir::Value operand : instruction.operands) sides |= values[operand.index];
    if (is_on(*program_, instruction, Channel::Asked))
      of_chance = left_out_of(function, instruction);
    if (ir::is_chance(op) && instruction.stream == ir::Stream::Rules) sides = of_chance;
    if (op == Op::Draw && instruction.stream == ir::Stream::Policies)
      sides |= stored_[instruction.subject];
    // An open answer from a policy that reads secrets is a clue to them.
    if (op == Op::Choose) sides |= left_out_of_answer(*program_, function, at);
    if (op == Op::Load)
      sides |= of_load(instruction.subject, function[instruction.operands[0]].range);
    if (op == Op::Store) add(stored_[instruction.subject], sides | blocks.back());
    if (ir::sets_local(op)) add(values[instruction.operands[0].index], sides | blocks.back());
    if (ir::opens_block(op)) blocks.push_back(blocks.back() | sides);
    if (op == Op::End) blocks.pop_back();
    add(values[at], sides);
  }
  return has_learnt;
}

}  // namespace muster::strategy
