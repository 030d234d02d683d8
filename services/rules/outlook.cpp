#include "services/rules/outlook.h"

#include <algorithm>
#include <tuple>

#include "compiler/outline/record_names.h"
#include "runtime/ir/builder.h"
#include "runtime/solver/influence.h"
#include "services/rules/packing.h"

namespace muster {
namespace {

/// Each holds a compilation, and perhaps its machine code.
constexpr size_t kVariantsKept = 16;

auto changes_in(const Request& request) {
  return std::tie(request.mods, request.settings, request.rosters, request.events, request.facts,
                  request.choices, request.given, request.asks);
}

/// The slots that the side does not know. What is left in a deck would give away a secret hand.
std::vector<std::vector<bool>> find_hidden(const ir::Program& program, const Outline& outline,
                                           std::optional<int32_t> side) {
  std::vector<std::vector<bool>> hidden;
  for (const ir::Variable& variable : program.variables) {
    std::vector<bool>& slots = hidden.emplace_back(variable.size());
    if (!side || variable.known_to == ir::kNoId) continue;
    for (int32_t slot = 0; slot < variable.size(); ++slot) {
      const int32_t knower = program.columns[variable.known_to].values[slot / variable.width];
      slots[slot] = knower != ir::kEveryone && knower != *side;
    }
  }
  for (const Outline::Field& hand : outline.fields) {
    if (hand.type.base != Type::Base::Pile || std::ranges::count(hidden[hand.variable], true) == 0)
      continue;
    for (const Outline::Field& deck : outline.fields) {
      if (deck.role == Outline::Field::Role::Deck && deck.type.subject == hand.type.subject) {
        hidden[deck.variable].assign(hidden[deck.variable].size(), true);
      }
    }
  }
  return hidden;
}

/// What has been recorded for a question is as secret as what it was recorded from.
void hide_records(ir::Program program, std::vector<std::vector<bool>>& hidden) {
  program.measures.clear();
  std::vector<int32_t> records;
  for (int32_t id = 0; id < std::ssize(program.variables); ++id) {
    const ir::Variable& variable = program.variables[id];
    if (!is_record(variable)) continue;
    ir::Builder builder(program, variable.name);
    const ir::Value slot = builder.parameter(0, ir::Range::indices(variable.size()));
    program.measures.push_back(
        {.kind = variable.kind, .function = builder.finish(builder.load(id, slot))});
    records.push_back(id);
  }
  const auto influenced = find_influenced(std::move(program), hidden);
  for (size_t at = 0; at < records.size(); ++at)
    hidden[records[at]].assign(influenced[at].begin(), influenced[at].end());
}

}  // namespace

Outlook::Outlook(const ir::Program& program, const Outline& outline,
                 const Accelerators& accelerators)
    : program_(&program), outline_(&outline), batches_(program, accelerators) {}

const Outlook::Secrets& Outlook::secrets_from(std::optional<int32_t> side) {
  const std::scoped_lock lock(making_);
  if (const auto known = secrets_.find(side); known != secrets_.end()) return known->second;
  Secrets secrets{find_hidden(*program_, *outline_, side), {}};
  // What a measure has already recorded came from the whole game, so the whole game is traced.
  secrets.withheld = find_influenced(*program_, secrets.hidden);
  if (std::ranges::any_of(program_->variables, is_record)) hide_records(*program_, secrets.hidden);
  return secrets_[side] = std::move(secrets);
}

SharedRules Outlook::assuming(const SharedRules& rules, const Request& more) {
  if (const Request nothing; changes_in(more) == changes_in(nothing)) return rules;
  Outlook& outlook = rules->outlook();
  const std::scoped_lock lock(outlook.making_);
  for (const auto& [request, variant] : outlook.variants_) {
    if (changes_in(request) == changes_in(more)) return variant;
  }
  SharedRules variant = unpack_rules(pack_rules(*rules), more, rules->accelerators());
  if (outlook.variants_.size() == kVariantsKept) outlook.variants_.pop_front();
  outlook.variants_.emplace_back(more, variant);
  return variant;
}

}  // namespace muster
