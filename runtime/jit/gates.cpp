#include "runtime/jit/gates.h"

#include <algorithm>
#include <map>

namespace muster::jit {
namespace {

using llvm::CmpInst;

using planes::Effect;
using planes::Gate;

Lanes write_choice(LaneBuilder& lanes, EntitySets& sets, const Gate& gate,
                   const std::vector<Lanes>& earlier) {
  const Lanes& condition = earlier[gate.condition];
  const Lanes& yes = earlier[gate.yes];
  const Lanes& no = earlier[gate.no];
  if (gate.no == Gate::kNobody) return lanes.both(condition, yes);
  if (gate.yes == Gate::kNobody) return sets.without(no, condition);
  if (gate.yes == Gate::kEverybody) return sets.either(condition, no);
  return sets.either(lanes.both(condition, yes), sets.without(no, condition));
}

/// The thresholds that one roll is tested against, and the entities that have reached each so far.
/// Those on either side of the middle one share a set in pairs, which holds the throws between
/// them.
class Thresholds {
 public:
  Thresholds(LaneBuilder& lanes, EntitySets& sets, const planes::SlicedLoop& loop, int32_t roll,
             const std::vector<Lanes>& first_words)
      : l_(&lanes), sets_(&sets) {
    for (Gate::Id id = 0; id < std::ssize(loop.gates); ++id) {
      const Gate& gate = loop.gates[id];
      if (gate.tests_throw() && gate.source.subject == roll)
        tests_.push_back({gate.number, first_words[id], id});
    }
    std::ranges::sort(tests_, {}, &Test::first_throw);
    cells_.resize(std::min(tests_.size(), (tests_.size() / 2) + 1));
    for (Lanes& cell : cells_) cell = lanes.cell(sets.nobody());
  }

  void note(Chance& chance, const Lanes& word, const Lanes& entity) {
    for (size_t at = 0; at < cells_.size(); ++at) {
      const size_t partner = at + cells_.size();
      const Lanes is_in = partner < tests_.size() ? chance.lies_between(word, tests_[at].first_word,
                                                                        tests_[partner].first_word)
                                                  : chance.reaches(word, tests_[at].first_word);
      const Lanes so_far = l_->read(cells_[at]);
      l_->write(cells_[at], l_->target().has_mask_registers()
                                ? l_->select(is_in, sets_->either(so_far, entity), so_far)
                                : sets_->either(so_far, l_->only_where(is_in, entity)));
    }
  }

  /// Gives each test's gate its set.
  void read(llvm::function_ref<void(Gate::Id, const Lanes&)> give) {
    for (size_t at = 0; at < tests_.size(); ++at) {
      const Lanes middle = l_->read(cells_.back());
      const Lanes own = l_->read(cells_[at % cells_.size()]);
      give(tests_[at].gate,
           at < cells_.size() ? sets_->either(own, middle) : sets_->without(middle, own));
    }
  }

 private:
  struct Test {
    int32_t first_throw;
    Lanes first_word;
    Gate::Id gate;
  };

  LaneBuilder* l_;
  EntitySets* sets_;
  std::vector<Test> tests_;
  std::vector<Lanes> cells_;
};

/// In one vector, each lane takes its own next entity and rolls for it, so none waits at an entity
/// that it has no roll for. All that is kept of a roll is which thresholds it reached.
class Walk {
 public:
  /// Takes the gates that await no rolls, and the first word that passes each test of a throw.
  Walk(LaneBuilder& lanes, const planes::SlicedLoop& loop, EntitySets& sets,
       std::vector<Lanes> gates)
      : l_(&lanes),
        loop_(&loop),
        sets_(&sets),
        gates_(std::move(gates)),
        walkers_(loop.outputs.front().entities),
        left_(lanes.cell(lanes.spread(gates_[walkers_]))) {
    for (const auto [effect, rollers] : loop.outputs) {
      if (effect.sort == Effect::Sort::Roll)
        rolls_.try_emplace(effect.subject, lanes, sets, loop, effect.subject, gates_);
    }
  }

  Lanes left() { return l_->read(left_); }

  void take_next(Chance& chance, const ir::Program& program, const ir::Function& function) {
    const Lanes before = left();
    l_->write(left_, sets_->without_first(before));
    const Lanes entity = sets_->toggled(before, left());
    for (const auto [effect, rollers] : loop_->outputs) {
      if (effect.sort != Effect::Sort::Roll) continue;
      if (loop_->gates[rollers].awaits_rolls) catch_up(rollers);
      const Lanes mask = has_any(rollers == walkers_ ? before : l_->both(gates_[rollers], entity));
      const ir::Instruction& roll = function.code[effect.subject];
      const ir::Dice& dice = program.dice[roll.subject];
      rolls_.at(effect.subject).note(chance, chance.roll(dice, roll.stream, mask), entity);
    }
  }

  /// Gives each gate that tests a throw its set.
  void read(llvm::function_ref<void(Gate::Id, const Lanes&)> give) {
    for (auto& [roll, thresholds] : rolls_) thresholds.read(give);
  }

 private:
  /// LLVM turns a test for not being 0 round, and then cannot use it as an instruction's mask.
  Lanes has_any(const Lanes& set) {
    return l_->target().has_mask_registers() ? l_->compare(CmpInst::ICMP_UGT, set, l_->hidden(0))
                                             : l_->as_mask(set);
  }

  /// Works out the gates up to the last from the rolls so far, which is right for those that made
  /// them.
  void catch_up(Gate::Id last) {
    read([&](Gate::Id id, const Lanes& reached) { gates_[id] = reached; });
    for (Gate::Id id = 0; id <= last; ++id) {
      const Gate& gate = loop_->gates[id];
      if (gate.awaits_rolls && !gate.tests_throw())
        gates_[id] = write_choice(*l_, *sets_, gate, gates_);
    }
  }

  LaneBuilder* l_;
  const planes::SlicedLoop* loop_;
  EntitySets* sets_;
  std::vector<Lanes> gates_;
  Gate::Id walkers_;
  Lanes left_;
  /// By instruction.
  std::map<int32_t, Thresholds> rolls_;
};

/// Walks the vectors in hand in turns, and adds what they find to the gates that test throws.
void write_walks(LaneBuilder& lanes, Chance& chance, const ir::Program& program,
                 const ir::Function& function, const planes::SlicedLoop& loop, EntitySets& sets,
                 GateInput input, std::vector<Lanes>& gates) {
  const auto for_each_vector = [&](llvm::function_ref<void(int32_t)> visit) {
    for (int32_t at = 0; at < lanes.target().vectors; ++at)
      lanes.with_vectors(at, 1, [&] { visit(at); });
  };
  std::vector<Walk> walks;
  for_each_vector([&](int32_t) {
    std::vector<Lanes> parts(gates.size());
    for (Gate::Id id = 0; id < std::ssize(gates); ++id) {
      if (loop.gates[id].tests_throw()) parts[id] = input(id);
      if (!loop.gates[id].awaits_rolls)
        parts[id] = {gates[id][is_uniform(gates[id]) ? 0 : lanes.first_vector()]};
    }
    walks.emplace_back(lanes, loop, sets, std::move(parts));
  });
  const auto any_left = [&](llvm::Value*) {
    Lanes left;
    for (Walk& walk : walks) left.append(walk.left());
    return lanes.any_bit(left);
  };
  lanes.loop(lanes.ir().getInt32(0), any_left, [&](llvm::Value*) {
    for_each_vector([&](int32_t at) { walks[at].take_next(chance, program, function); });
  });
  for_each_vector([&](int32_t at) {
    walks[at].read([&](Gate::Id id, const Lanes& reached) { gates[id].append(reached); });
  });
}

}  // namespace

std::vector<Lanes> write_gates(LaneBuilder& lanes, Chance& chance, const ir::Program& program,
                               const ir::Function& function, const planes::SlicedLoop& loop,
                               EntitySets sets, GateInput input) {
  std::vector<Lanes> gates(loop.gates.size());
  const auto write_those = [&](bool awaiting_rolls) {
    for (Gate::Id id = 0; id < std::ssize(gates); ++id) {
      const Gate& gate = loop.gates[id];
      if (gate.tests_throw() || (gate.awaits_rolls && !awaiting_rolls)) continue;
      gates[id] =
          gate.sort == Gate::Sort::Choice ? write_choice(lanes, sets, gate, gates) : input(id);
    }
  };
  write_those(false);
  if (loop.rolls()) {
    // One vector alone would leave the processor waiting, and more than two would spill.
    const int32_t together = std::min(lanes.target().vectors, 2);
    for (int32_t first = 0; first < lanes.target().vectors; first += together) {
      lanes.with_vectors(first, together, [&] {
        chance.hold(streams_in(function, loop.block.opener), [&] {
          write_walks(lanes, chance, program, function, loop, sets, input, gates);
        });
      });
    }
    // The rest are written again, since few are needed before the walk and registers are scarce.
    write_those(true);
  }
  return gates;
}

}  // namespace muster::jit
