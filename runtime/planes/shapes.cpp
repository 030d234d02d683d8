#include "runtime/planes/shapes.h"

#include <algorithm>

namespace muster::planes {

std::optional<std::vector<int32_t>> shape_of(const ir::Function& function, const SlicedLoop& loop,
                                             const Words& words) {
  if (loop.block.is_for_one()) return std::nullopt;
  const ir::Range reach = words.words_of(loop.reach);
  std::vector<int32_t> shape{loop.block.kind, reach.low, reach.high,
                             static_cast<int32_t>(loop.gates.size())};
  for (const Gate& gate : loop.gates) {
    int32_t subject = gate.source.subject;
    int32_t number = gate.number;
    if (gate.tests_throw()) {
      subject = static_cast<int32_t>(std::ranges::count_if(loop.outputs, [&](const auto& output) {
        return output.effect.sort == Effect::Sort::Roll &&
               output.effect.subject < gate.source.subject;
      }));
      number = static_cast<int32_t>(std::ranges::count_if(loop.gates, [&](const Gate& other) {
        return other.tests_throw() && other.source.subject == gate.source.subject &&
               other.number < gate.number;
      }));
    } else if (gate.sort == Gate::Sort::AtLeast || gate.sort == Gate::Sort::Exactly) {
      return std::nullopt;
    }
    shape.insert(shape.end(), {static_cast<int32_t>(gate.sort), subject, number, gate.condition,
                               gate.yes, gate.no});
  }
  for (auto [effect, entities] : loop.outputs) {
    if (effect.sort > Effect::Sort::Flip) return std::nullopt;
    if (effect.sort == Effect::Sort::Roll) {
      const ir::Instruction& roll = function.code[effect.subject];
      effect = {effect.sort, roll.subject, static_cast<int32_t>(roll.stream)};
    }
    shape.insert(shape.end(),
                 {static_cast<int32_t>(effect.sort), effect.subject, effect.detail, entities});
  }
  return shape;
}

std::vector<int32_t> figures_of(const ir::Program& program, const ir::Function& function,
                                const SlicedLoop& loop, const Words& words, Gate::Id gate) {
  const Gate& own = loop.gates[gate];
  if (own.sort == Gate::Sort::Group) return words.bits_of(loop.groups[own.number]);
  const uint64_t first_word =
      own.tests_throw()
          ? program.dice[function.code[own.source.subject].subject].words_per_throw() * own.number
          : 0;
  std::vector<int32_t> figures(words.count(), static_cast<int32_t>(first_word));
  return figures;
}

}  // namespace muster::planes
