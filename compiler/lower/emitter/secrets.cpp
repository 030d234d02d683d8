#include "compiler/lower/emitter/secrets.h"

#include <algorithm>

namespace muster {
namespace {

using ir::Op;
using ir::Value;
using Secrecy = Secret::Sort;

Value knower(Emitter& emitter, const Secret& secret) {
  if (secret.side) return emitter.ir.constant(*secret.side);
  if (!secret.knower && secret.entity) return knower_of(emitter, *secret.field, secret.entity);
  return secret.knower;
}

Mistake leak_of(const Secret& secret, Span span, std::string_view doing) {
  return {Code::SecretLeak, span,
          "{} would give away '{}', which is secret. If it is meant to, 'reveal' that first.",
          doing, secret.name};
}

void refuse_leak(Emitter& emitter, const Mistake& leak) {
  if (!emitter.model.bears_leaks) throw Mistake(leak);
  emitter.model.diagnostics.warn(Code::SecretLeak, leak.diagnostic.span, leak.diagnostic.message);
}

void demand_of_one(Emitter& emitter, const Secret& secret, Value side, Span span,
                   std::string_view doing) {
  const std::optional<Reveals::Provisos> provisos = emitter.reveals.cover(secret);
  if (provisos && provisos->empty()) return;
  const Value owner = knower(emitter, secret);
  if (side && owner == side) return;
  const Mistake leak = leak_of(secret, span, doing);
  if (provisos) {
    if (!emitter.ir.is_discarding()) emitter.reveals.rely_on(*provisos, leak);
    return;
  }
  const Value same =
      side && owner ? emitter.ir.apply(Op::Equal, {side, owner}) : emitter.ir.constant(0);
  if (emitter.ir.known(same) == 0 && !emitter.ir.is_discarding()) {
    refuse_leak(emitter, leak);
  } else {
    emitter.check(same, ir::Range::exactly(1), span, leak.diagnostic.message);
  }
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

Holder holder_of(Emitter& emitter, const Field& field, Value entity) {
  const Value side = knower_of(emitter, field, entity);
  return {field.variable, emitter.ir.range(entity), side ? emitter.ir.known(side) : std::nullopt};
}

void note_read(Emitter& emitter, const Field& field, Value entity) {
  if (const Value side = knower_of(emitter, field, entity)) {
    const size_t now = emitter.reveals.now();
    emitter.secrets.push_back({field.name(),
                               &field,
                               entity,
                               emitter.ir.known(side),
                               side,
                               {{holder_of(emitter, field, entity), now, now}}});
  }
}

void note_secret(Emitter& emitter, std::string name, Value knower, Secrecy sort) {
  emitter.secrets.push_back({.name = std::move(name),
                             .side = knower ? emitter.ir.known(knower) : std::nullopt,
                             .knower = knower,
                             .sort = sort});
}

void note_binding(Emitter& emitter, const Binding& binding) {
  for (Secret secret : binding.secrets) {
    secret.reads.push_back({{.name = binding.declared}, binding.given_at, emitter.reveals.now()});
    emitter.secrets.push_back(std::move(secret));
  }
}

void name_secrets(Emitter& emitter, size_t first, Span name) {
  const size_t now = emitter.reveals.now();
  for (size_t at = first; at < emitter.secrets.size(); ++at)
    emitter.secrets[at].reads.push_back({{.name = name}, now, now});
}

void settle_use(Emitter& emitter, size_t first, Secret::Use use) {
  for (size_t at = first; at < emitter.secrets.size(); ++at) {
    if (emitter.secrets[at].use == Secret::Use::Value) emitter.secrets[at].use = use;
  }
}

void note_chance(Emitter& emitter) {
  const auto veil = std::ranges::find(emitter.secrets, Secrecy::Nominal, &Secret::sort);
  if (veil == emitter.secrets.end()) return;
  Secret result = *veil;
  result.sort = Secrecy::Real;
  emitter.secrets.push_back(std::move(result));
}

void note_change(Emitter& emitter, const Holder& holder) {
  if (emitter.ir.is_discarding()) return;
  if (const auto leak = emitter.reveals.note_change(holder)) refuse_leak(emitter, *leak);
}

bool is_common_knowledge(const Emitter& emitter, const Holder& target) {
  return std::ranges::all_of(emitter.secrets, [&](const Secret& secret) {
    if (secret.sort == Secrecy::OnlyItsDice) return true;
    const auto provisos = emitter.reveals.cover(secret);
    // If the loop goes on to set the target, that is a change of its own.
    return provisos && std::ranges::all_of(*provisos, [&](const Reveals::Proviso& proviso) {
             return proviso.holder.variable == target.variable &&
                    proviso.holder.name == target.name;
           });
  });
}

bool rests_on_real_secret(const Emitter& emitter) {
  return std::ranges::any_of(emitter.secrets, [&](const Secret& secret) {
    return secret.sort == Secrecy::Real && !emitter.reveals.cover(secret);
  });
}

Value who_knows(Emitter& emitter) {
  ir::Builder& ir = emitter.ir;
  Value audience;
  std::vector<std::pair<const Secret*, Reveals::Provisos>> covered;
  for (const Secret& secret : emitter.secrets) {
    if (auto provisos = emitter.reveals.cover(secret)) {
      if (!provisos->empty()) covered.emplace_back(&secret, std::move(*provisos));
      continue;
    }
    const Value side = knower(emitter, secret);
    if (!side) return ir.constant(ir::kUmpireOnly);
    audience = !audience || audience == side ? side
                                             : ir.select(ir.apply(Op::Equal, {audience, side}),
                                                         side, ir.constant(ir::kUmpireOnly));
  }
  for (const auto& [secret, provisos] : covered) {
    if (!ir.is_discarding() && (!audience || knower(emitter, *secret) != audience))
      emitter.reveals.rely_on(provisos, leak_of(*secret, ir.span(), "Doing this openly"));
  }
  return audience ? audience : ir.constant(ir::kEveryone);
}

void demand_may_know(Emitter& emitter, Value side, Span span, std::string_view doing) {
  for (const Secret& secret : emitter.secrets) {
    if (secret.sort != Secrecy::OnlyItsDice) demand_of_one(emitter, secret, side, span, doing);
  }
}

void demand_may_notice(Emitter& emitter, Value side, Span span, std::string_view doing) {
  for (const Secret& secret : emitter.secrets) {
    if (secret.sort == Secrecy::Real) demand_of_one(emitter, secret, side, span, doing);
  }
}

void demand_audience_may_know(Emitter& emitter, Value audience, Span span, std::string_view doing) {
  const std::optional<int32_t> known = emitter.ir.known(audience);
  if (known != ir::kUmpireOnly)
    demand_may_know(emitter, known == ir::kEveryone ? Value{} : audience, span, doing);
}

}  // namespace muster
