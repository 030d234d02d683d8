#include "runtime/planes/costs.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "runtime/planes/plan.h"

namespace muster::planes {
namespace {

using ir::Op;

constexpr double kVectorsOfWords = 4;
constexpr double kRollCost = 90;
constexpr double kThresholdCost = 14;
constexpr double kGateCost = 1.5;
constexpr double kCountingCost = 6;
constexpr double kCheckCost = 8;
constexpr double kLocatingCost = 6;
constexpr double kPickCost = 150;
/// A walk's end is hard to guess, and its first roll waits for the gates.
constexpr double kWalkCost = 550;
/// Where a field decides who rolls, a game is taken to roll for this share of the members. A walk
/// is as long as its longest game's, which adds a multiple of their square root.
constexpr double kShareWalked = 0.25;
constexpr double kSpreadOfWalks = 1.2;

double vectors_for(const Words& words) { return words.bits == 8 ? 1 : kVectorsOfWords; }

double cost_of_effect(const ir::Program& program, Effect effect) {
  if (effect.sort == Effect::Sort::Fill || effect.sort == Effect::Sort::FillBlank) {
    return (effect.sort == Effect::Sort::Fill ? 3.0 : 1.0) *
           Coding{program.variables[effect.subject].range}.planes();
  }
  return effect.sort == Effect::Sort::First || effect.sort == Effect::Sort::Fold ? kCountingCost
                                                                                 : 2;
}

double entities_walked(const SlicedLoop& loop) {
  if (loop.block.is_for_one()) return 1;
  std::vector<bool> reads_field;
  reads_field.reserve(loop.gates.size());
  for (const Gate& gate : loop.gates) {
    reads_field.push_back(
        gate.sort == Gate::Sort::Plane ||
        (gate.sort == Gate::Sort::Choice &&
         (reads_field[gate.condition] || reads_field[gate.yes] || reads_field[gate.no])));
  }
  // The gate for who walks takes the groups one after another.
  double always = 0;
  double sometimes = 0;
  for (Gate::Id at = loop.outputs.front().entities; at != Gate::kNobody; at = loop.gates[at].no) {
    const Gate& gate = loop.gates[at];
    const Gate& group = gate.sort == Gate::Sort::Group ? gate : loop.gates[gate.condition];
    (reads_field[gate.yes] ? sometimes : always) +=
        static_cast<double>(loop.groups[group.number].size());
  }
  return always +
         std::min(sometimes, (kShareWalked * sometimes) + (kSpreadOfWalks * std::sqrt(sometimes)));
}

double cost_of_step(const SlicedLoop& loop) {
  double cost = 0;
  Gate::Id last_awaited = 0;
  for (const auto [effect, entities] : loop.outputs) {
    if (effect.sort != Effect::Sort::Roll) continue;
    cost += kRollCost;
    last_awaited = std::max(last_awaited, entities);
  }
  for (Gate::Id id = 0; id < std::ssize(loop.gates); ++id) {
    const Gate& gate = loop.gates[id];
    if (gate.tests_throw()) {
      cost += kThresholdCost;
    } else if (gate.awaits_rolls && id <= last_awaited) {
      cost += kGateCost * kVectorsOfWords;
    }
  }
  return cost;
}

}  // namespace

double cost_of_sliced(const ir::Program& program, const SlicedLoop& loop, const Words& words) {
  double for_word = 0;
  for (const Gate& gate : loop.gates) {
    if (gate.sort != Gate::Sort::Constant && gate.sort != Gate::Sort::Plane) for_word += kGateCost;
  }
  for (const auto [effect, entities] : loop.outputs) for_word += cost_of_effect(program, effect);
  for_word *= vectors_for(words);
  const bool is_for_one = loop.block.is_for_one();
  if (loop.rolls() && !is_for_one) for_word += kWalkCost;
  const int64_t visited = is_for_one && words.bits > 8 ? 1 : words.words_of(loop.reach).width();
  return (for_word * static_cast<double>(visited)) +
         (loop.rolls() ? cost_of_step(loop) * entities_walked(loop) : 0);
}

double cost_of_instruction(const ir::Function& function, int32_t at,
                           std::span<const std::optional<Packing>> packings) {
  const ir::Instruction& instruction = function.code[at];
  const Op op = instruction.op;
  if (op == Op::Constant || op == Op::End) return 0;
  if (op == Op::Roll) return kRollCost;
  if (op == Op::Band) return 2 * kThresholdCost;
  if (op == Op::Check) return instruction.detail == ir::kProven ? 0 : kCheckCost;
  if (op != Op::Load && op != Op::Store && op != Op::Draw) return 1;

  // An index that is not the counter of a loop is taken to differ between lanes.
  const ir::Instruction& index = function[instruction.operands[0]];
  const ir::Range reach = ir::opens_block(index.op) ? ir::Range{} : index.range;
  const std::optional<Packing>& packing = packings[instruction.subject];
  double each_slot = op == Op::Load && reach.is_single() ? 1 : 2;
  if (packing) {
    each_slot = vectors_for(packing->words) *
                ((reach.is_single() ? 0 : kLocatingCost) + (4 * packing->coding.planes()));
    if (op == Op::Draw && picks_from_plane(function, instruction, *packing))
      return kRollCost + kPickCost + (each_slot * packing->words.count());
  }
  if (op == Op::Draw) return kRollCost + (2 * each_slot * instruction.detail);
  return each_slot *
         static_cast<double>((packing ? packing->words.words_of(reach) : reach).width());
}

double cost_of_unpacking(const Packing& packing) {
  const double vectors = packing.coding.value_planes() > 8 ? kVectorsOfWords : 1;
  return vectors * packing.words.starts.back() * 4 * (packing.coding.planes() + 1);
}

}  // namespace muster::planes
