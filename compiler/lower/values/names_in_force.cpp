#include "compiler/lower/values/names_in_force.h"

#include <algorithm>
#include <set>

#include "compiler/lower/emitter/secrets.h"

namespace muster {
namespace {

/// The members of a longer list are too many to give advice by.
constexpr int32_t kMostListedPlaces = 12;
constexpr const char* kDieInHand = "the die";

/// Unlike a real use of the name, this relies on no reveal that the loop in hand could still undo.
ir::Value knowers_of_name(Emitter& emitter, const Binding& binding) {
  const Restore secrets(emitter.secrets, {});
  note_binding(emitter, binding);
  std::erase_if(emitter.secrets, [&](const Secret& secret) {
    const auto provisos = emitter.reveals.cover(secret);
    return provisos && std::ranges::all_of(*provisos, [&](const Reveals::Proviso& proviso) {
             return proviso.holder.variable == ir::kNoId && !binding.is_mutable;
           });
  });
  const Restore reveals(emitter.reveals, {});
  return who_knows(emitter);
}

std::vector<std::pair<std::string, Typed>> values_named_by(Emitter& emitter,
                                                           const Binding& binding) {
  std::vector<std::pair<std::string, Typed>> values;
  if (binding.typed && binding.typed->type.base != Type::Base::Pile &&
      binding.typed->type.base != Type::Base::Row) {
    const Type& type = binding.typed->type;
    const ir::Value value =
        binding.is_mutable ? emitter.ir.get(binding.typed->value) : binding.typed->value;
    if (!binding.name.empty()) {
      values.emplace_back(binding.name, Typed{type, value});
    } else if (type.base == Type::Base::Entity) {
      values.emplace_back("this " + emitter.model.program.kinds[type.subject].name,
                          Typed{type, value});
    }
  }
  if (!binding.list || !binding.list->size) return values;
  const int32_t places = emitter.model.program.variables[binding.list->variable].size();
  for (int32_t place = 0; place < places && places <= kMostListedPlaces; ++place) {
    values.emplace_back(fmt::format("number {} of {}", place + 1, binding.name),
                        Typed{binding.list->member,
                              emitter.ir.load(binding.list->variable, emitter.ir.constant(place))});
  }
  return values;
}

}  // namespace

Scope with_die_in_hand(Scope scope, const List& list, const Typed& member) {
  if (list.die.empty()) return scope;
  scope = scope.with({.name = kDieInHand, .typed = member});
  // It does not count towards the author's limit.
  --scope.size;
  return scope;
}

std::optional<DieInHand> die_in_hand(Emitter& emitter) {
  const Binding* found = emitter.scope.find(kDieInHand);
  if (found == nullptr || !found->typed) return std::nullopt;
  // The die is as secret as the work that is being done with it.
  const Binding die{.secrets = emitter.secrets, .given_at = emitter.reveals.now()};
  return DieInHand{*found->typed, knowers_of_name(emitter, die)};
}

void list_names_in_force(Emitter& emitter, Span choice) {
  const Restore stream(emitter.stream, ir::Stream::Policies);
  if (const auto die = die_in_hand(emitter)) {
    emitter.say(ir::Message::Channel::Put, die->knowers,
                emitter.saying() << kDieInHand << die->face, choice);
  }
  std::set<std::string> listed{kDieInHand};
  for (const Binding* binding = emitter.scope.innermost.get(); binding != nullptr;
       binding = binding->outer.get()) {
    for (const auto& [name, value] : values_named_by(emitter, *binding)) {
      if (!listed.insert(name).second) continue;
      emitter.say(ir::Message::Channel::Put, knowers_of_name(emitter, *binding),
                  emitter.saying() << name << value, choice);
    }
  }
}

}  // namespace muster
