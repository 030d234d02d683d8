#include "services/play/breaches.h"

#include <algorithm>

#include "runtime/ir/describe.h"

namespace muster {
namespace {

class RefusalListener final : public Host {
 public:
  explicit RefusalListener(const ir::Program& program) : program_(&program) {}

  void hear(const ir::Instruction& say, std::span<const int32_t> operands) override {
    const ir::Message& message = program_->messages[say.subject];
    if (message.channel != ir::Message::Channel::Refused) return;
    Breach& breach = breaches.emplace_back(tested);
    breach.audience = operands[0];
    breach.text = ir::describe(*program_, message, operands.subspan(1));
  }

  Breach tested{};
  std::vector<Breach> breaches;

 private:
  const ir::Program* program_;
};

const ir::Function& test_of(const CompiledRules& rules, const Outline::Query& requirement) {
  return rules.attended().program.entries[requirement.forms.front().entry].function;
}

/// As before play, the room for entities that play can add is not judged.
int32_t subjects_of(const CompiledRules& rules, const Outline::Query& requirement) {
  const std::vector<Outline::Input>& inputs = requirement.forms.front().inputs;
  const auto parameters = std::ranges::count(inputs, ir::Op::Parameter, &Outline::Input::op);
  if (parameters != 1) return parameters == 0 ? 1 : 0;
  const int32_t kind = inputs.front().type.subject;
  const auto spares = std::ranges::find(rules.outline().spares, kind, &Outline::Spares::kind);
  return spares == rules.outline().spares.end() ? rules.program().kinds[kind].size()
                                                : spares->first;
}

/// The slots of a field that a requirement can read, when it is tested for the breach's subject.
std::vector<ir::Range> slots_read(const CompiledRules& rules, const Outline::Field& field,
                                  const Breach& breach) {
  const ir::Function& test = test_of(rules, *breach.requirement);
  std::vector<ir::Range> slots;
  for (const ir::Instruction& load : test.code) {
    if (load.op != ir::Op::Load || load.subject != field.variable) continue;
    const ir::Instruction& slot = test[load.operands[0]];
    slots.push_back(slot.op == ir::Op::Parameter ? ir::Range::exactly(breach.subject) : slot.range);
  }
  return slots;
}

}  // namespace

std::vector<Breach> breaches_in(const CompiledRules& rules, const Game& game) {
  RefusalListener listener(rules.attended().program);
  Game copy = game.watched_by(&listener);
  for (const Outline::Query& query : rules.outline().queries) {
    if (query.sort != Outline::Query::Sort::Requirement ||
        (!query.phase.empty() && query.phase != "setup"))
      continue;
    for (int32_t subject = 0; subject < subjects_of(rules, query); ++subject) {
      listener.tested = {&query, subject, ir::kEveryone, ""};
      if (!copy.call(test_of(rules, query), {&subject, 1})) copy = game.watched_by(&listener);
    }
  }
  return listener.breaches;
}

std::vector<Breach> breaches_by(const CompiledRules& rules, const Game& game, FieldOf place,
                                int32_t value) {
  const std::vector<Breach> before = breaches_in(rules, game);
  Game changed = game;
  changed.set_slot(place.field->variable, place.entity, value);
  std::vector<Breach> after = breaches_in(rules, changed);
  std::erase_if(after, [&](const Breach& breach) {
    const bool is_old = std::ranges::any_of(before, [&](const Breach& old) {
      return old.requirement == breach.requirement && old.subject == breach.subject;
    });
    return is_old && std::ranges::count(slots_read(rules, *place.field, breach),
                                        ir::Range::exactly(place.entity)) == 0;
  });
  return after;
}

bool bears_on(const CompiledRules& rules, FieldOf place, const Breach& breach) {
  return std::ranges::any_of(slots_read(rules, *place.field, breach),
                             [&](ir::Range slots) { return slots.contains(place.entity); });
}

}  // namespace muster
