#include "services/play/orders.h"

#include <algorithm>

namespace muster {

bool is_for_orders(const CompiledRules& rules, const Outline::Field& field) {
  const ir::Program& program = rules.program();
  if (field.role != Outline::Field::Role::Changing || field.type.base == Type::Base::Pile ||
      program.variables[field.variable].known_to == ir::kNoId) {
    return false;
  }
  std::vector<const ir::Function*> functions = program.sequence();
  for (const Outline::Event& event : rules.outline().events)
    functions.push_back(&program.entries[event.entry].function);
  return std::ranges::none_of(functions, [&](const ir::Function* function) {
    return std::ranges::any_of(function->code, [&](const ir::Instruction& store) {
      return store.op == ir::Op::Store && store.subject == field.variable;
    });
  });
}

std::vector<FieldOf> orders_of(const Session& session, int32_t side) {
  std::vector<FieldOf> orders;
  for (const Outline::Field& field : session.rules()->outline().fields) {
    if (!is_for_orders(*session.rules(), field)) continue;
    std::ranges::copy_if(session.places_of(field), std::back_inserter(orders),
                         [&](FieldOf place) { return session.knower_of(place) == side; });
  }
  return orders;
}

std::vector<Breach> breaches_of_orders(const Session& session, const std::vector<FieldOf>& orders) {
  std::vector<Breach> breaches = breaches_in(*session.rules(), session.game());
  std::erase_if(breaches, [&](const Breach& breach) {
    const auto has_part = [&](FieldOf order) {
      return (breach.audience < 0 || breach.audience == session.knower_of(order)) &&
             bears_on(*session.rules(), order, breach);
    };
    return !breach.requirement->phase.empty() || std::ranges::none_of(orders, has_part);
  });
  return breaches;
}

}  // namespace muster
