#include "compiler/lower/emitter/secrets.h"

#include <algorithm>

namespace muster {
namespace {

using ir::Op;
using ir::Value;

bool is_revealed(const Emitter& emitter, const Secret& secret) {
  return std::ranges::any_of(emitter.revealed, [&](const Secret& shown) {
    if (shown.field == nullptr) return shown.name == secret.through;
    return shown.field == secret.field && secret.entity && shown.entity == secret.entity;
  });
}

Value knower(Emitter& emitter, const Secret& secret) {
  if (secret.side) return emitter.ir.constant(*secret.side);
  if (!secret.knower && secret.entity) return knower_of(emitter, *secret.field, secret.entity);
  return secret.knower;
}

}  // namespace

Value knower_of(Emitter& emitter, const Field& field, Value entity) {
  if (field.known_to == ir::kNoId) return {};
  // In a loop over one side's entities, their own link to the side is known to be that side.
  const auto& columns = emitter.model.program.columns;
  const Field* link = field.kind == ir::kNoId || field.name() == "side"
                          ? nullptr
                          : emitter.model.fields.find(field.kind, "side");
  const bool by_link = link != nullptr && link->column != ir::kNoId &&
                       columns[link->column].values == columns[field.known_to].values;
  return emitter.ir.lookup(by_link ? link->column : field.known_to, entity);
}

void note_read(Emitter& emitter, const Field& field, Value entity) {
  if (const Value side = knower_of(emitter, field, entity)) {
    emitter.secrets.push_back({field.name(), &field, entity, emitter.ir.known(side), side});
  }
}

void note_secret(Emitter& emitter, std::string name, Value knower) {
  emitter.secrets.push_back(
      {std::move(name), nullptr, {}, knower ? emitter.ir.known(knower) : std::nullopt, knower});
}

void note_binding(Emitter& emitter, const Binding& binding) {
  for (Secret secret : binding.secrets) {
    secret.through = binding.name;
    emitter.secrets.push_back(std::move(secret));
  }
}

Value who_knows(Emitter& emitter) {
  ir::Builder& ir = emitter.ir;
  Value audience;
  for (const Secret& secret : emitter.secrets) {
    if (is_revealed(emitter, secret)) continue;
    const Value side = knower(emitter, secret);
    if (!side) return ir.constant(ir::kUmpireOnly);
    audience = !audience || audience == side ? side
                                             : ir.select(ir.apply(Op::Equal, {audience, side}),
                                                         side, ir.constant(ir::kUmpireOnly));
  }
  return audience ? audience : ir.constant(ir::kEveryone);
}

void demand_may_know(Emitter& emitter, Value side, Span span, std::string_view doing) {
  for (const Secret& secret : emitter.secrets) {
    if (is_revealed(emitter, secret)) continue;
    const Value owner = knower(emitter, secret);
    if (side && owner == side) continue;
    const std::string message = fmt::format(
        "{} would give away '{}', which is secret. If it is meant to, 'reveal' that first.", doing,
        secret.name);
    const Value same =
        side && owner ? emitter.ir.apply(Op::Equal, {side, owner}) : emitter.ir.constant(0);
    if (emitter.ir.known(same) == 0 && !emitter.ir.is_discarding()) {
      throw Mistake(Code::SecretLeak, span, "{}", message);
    }
    emitter.check(same, ir::Range::exactly(1), span, message);
  }
}

void demand_audience_may_know(Emitter& emitter, Value audience, Span span, std::string_view doing) {
  const std::optional<int32_t> known = emitter.ir.known(audience);
  if (known != ir::kUmpireOnly)
    demand_may_know(emitter, known == ir::kEveryone ? Value{} : audience, span, doing);
}

}  // namespace muster
