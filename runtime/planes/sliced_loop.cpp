// Follows the body of a loop for each entity, with diagrams in place of values.
#include "runtime/planes/sliced_loop.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <span>
#include <utility>

#include "runtime/ir/compute.h"
#include "runtime/ir/layout.h"
#include "runtime/planes/gates.h"
#include "runtime/planes/loop_body.h"
#include "runtime/planes/packing.h"

namespace muster::planes {
namespace {

using Id = Diagrams::Id;
using Part = LoopBody::Part;
using ir::Op;

class Slicer {
 public:
  Slicer(const ir::Program& program, std::span<const ir::Range> used, const ir::Function& function,
         const EntityBlock& block, int64_t& budget)
      : program_(program),
        used_(used),
        function_(function),
        opener_(block.opener),
        each_(function.code[opener_]),
        body_(function, block),
        d_(budget),
        loop_{.block = block},
        values_(each_.end - opener_) {}

  SlicedLoop run() {
    d_.spend(each_.end - opener_);
    const std::vector<int32_t> members = members_of_loop();
    std::map<Effect, Conditions> conditions;
    size_t walkers = 0;
    d_.spend(std::ssize(members));
    for (const int32_t entity : members) {
      if (entity == members.front() || tells_entities_apart_) follow_entity(entity);
      walkers += effects_.count({Effect::Sort::Walk});
      if (!effects_.empty()) loop_.reach = {conditions.empty() ? entity : loop_.reach.low, entity};
      for (const auto& [effect, condition] : effects_) {
        Conditions& all = conditions[effect];
        all.whole[condition].push_back(entity);
        const auto for_walker = for_walker_.find(effect);
        all.needs_walk &= for_walker != for_walker_.end();
        if (all.needs_walk) all.for_walkers[for_walker->second].push_back(entity);
      }
    }
    GateMaker gates(d_, loop_);
    for (const auto& [effect, all] : conditions) {
      loop_.outputs.push_back(
          {effect, all.needs_walk
                       ? gates.meeting(all.for_walkers, loop_.outputs.front().entities, walkers)
                       : gates.meeting(all.whole)});
    }
    for (int32_t at = opener_ + 1; at < each_.end; ++at) {
      if (body_.part({at}) == Part::Shared) loop_.shared.push_back(at);
    }
    return std::move(loop_);
  }

 private:
  /// For one effect, the entities by the condition on which they have it.
  struct Conditions {
    GateMaker::ByCondition whole;
    /// If only those that walk can have it, what else that takes.
    bool needs_walk = true;
    GateMaker::ByCondition for_walkers;
  };

  ir::Range entities() const { return function_[loop_.block.entity].range; }

  std::vector<int32_t> members_of_loop() const {
    if (loop_.block.is_for_one()) {
      std::vector<int32_t> members(entities().width());
      std::iota(members.begin(), members.end(), entities().low);
      return members;
    }
    const ir::Membership membership(program_, function_, each_);
    const int32_t lowest_owner =
        each_.operands.empty() ? 0 : std::max(function_[each_.operands[0]].range.low, 0);
    std::vector<int32_t> members(membership.members.begin() + membership.starts[lowest_owner],
                                 membership.members.end());
    std::ranges::sort(members);
    return members;
  }

  void follow_entity(int32_t entity) {
    entity_ = entity;
    effects_.clear();
    fields_.clear();
    Id active = Diagrams::kYes;
    if (each_.op == Op::Each && !each_.operands.empty() &&
        !function_[each_.operands[0]].range.is_single()) {
      tells_entities_apart_ = true;
      active = within(value_of(each_.operands[0]),
                      ir::Range::exactly(program_.columns[each_.detail].values[entity]));
    }
    follow(opener_ + 1, each_.end, active);
    for (const auto& [variable, value] : fields_) note_changes(variable, value);
    for_walker_.clear();
    const auto walk = effects_.find({Effect::Sort::Walk});
    for (const auto& [effect, condition] : effects_) {
      if (walk != effects_.end() && effect.sort > Effect::Sort::Roll &&
          d_.implies(condition, walk->second))
        for_walker_[effect] = d_.given(condition, walk->second);
    }
  }

  void follow(int32_t from, int32_t to, Id active) {
    for (int32_t at = from; at < to && active != Diagrams::kNo; ++at) {
      d_.spend(1);
      const ir::Instruction& instruction = function_.code[at];
      const Part part = body_.part({at});
      if (part == Part::Once) {
        note({Effect::Sort::Once, at}, active);
      } else if (part == Part::First) {
        note({Effect::Sort::First, function_.code[at + 1].operands[0].index}, active);
      } else if (part == Part::Own) {
        values_[at - opener_] = follow_own(at, active);
      }
      if (instruction.op == Op::If) at = instruction.end;
    }
  }

  /// A check leaves active only those that pass it. Whatever the rest would do is of no account.
  Id follow_own(int32_t at, Id& active) {
    const ir::Instruction& instruction = function_.code[at];
    const auto operand = [&](size_t number) { return value_of(instruction.operands[number]); };
    switch (instruction.op) {
      case Op::If: follow(at + 1, instruction.end, d_.both(active, truth(operand(0)))); break;
      case Op::Load: return load(instruction);
      case Op::Store:
        fields_[instruction.subject] = d_.choose(active, operand(1), load(instruction));
        break;
      case Op::Local: return d_.number(instruction.subject);
      case Op::Get: return operand(0);
      case Op::Set:
      case Op::Fold: change_local(at, active); break;
      case Op::Roll: {
        const ir::Range throws = ir::Range::indices(program_.dice[instruction.subject].throws());
        note({Effect::Sort::Walk}, active);
        note({Effect::Sort::Roll, at}, active);
        return d_.value_of({Source::Sort::Throw, at, 0, throws});
      }
      case Op::Check: {
        const Id passes = within(operand(0), instruction.range);
        if (instruction.detail != ir::kProven)
          note({Effect::Sort::Fail}, d_.both(active, d_.negate(passes)));
        active = d_.both(active, passes);
        return operand(0);
      }
      case Op::Select: return d_.choose(truth(operand(0)), operand(1), operand(2));
      case Op::Nothing: break;
      default: return compute(at);
    }
    return Diagrams::kNo;
  }

  Id value_of(ir::Value value) {
    if (value == loop_.block.entity) {
      tells_entities_apart_ = true;
      return d_.number(entity_);
    }
    if (body_.part(value) == Part::Own) return values_[value.index - opener_];
    if (body_.part(value) != Part::Shared) throw Unsliceable();
    return d_.value_of({Source::Sort::Shared, value.index, 0, function_[value].range});
  }

  Id truth(Id condition) { return within(condition, ir::Range::exactly(1)); }

  Id within(Id value, ir::Range range) {
    return d_.compute_in_steps(value, {range.low, ir::saturate(int64_t{range.high} + 1)},
                               [&](int32_t each) { return range.contains(each) ? 1 : 0; });
  }

  Id first_value(int32_t variable) {
    tells_entities_apart_ |= !used_[variable].contains(entities());
    if (!used_[variable].contains(entity_)) return d_.number(0);
    return d_.value_of({Source::Sort::Field, variable, 0, program_.variables[variable].range});
  }

  Id load(const ir::Instruction& access) {
    const ir::Variable& variable = program_.variables[access.subject];
    if (access.operands[0] == loop_.block.entity &&
        can_pack(variable, program_.kinds[loop_.block.kind])) {
      loop_.fields.insert(access.subject);
      const auto changed = fields_.find(access.subject);
      return changed == fields_.end() ? first_value(access.subject) : changed->second;
    }
    const std::optional<int32_t> slot = d_.known(value_of(access.operands[0]));
    if (access.op == Op::Store || !slot || !function_[access.operands[0]].range.contains(*slot))
      throw Unsliceable();
    return d_.value_of({Source::Sort::Slot, access.subject, *slot, variable.range});
  }

  Id compute(int32_t at) {
    const ir::Instruction& instruction = function_.code[at];
    if (!ir::is_pure(instruction.op)) throw Unsliceable();
    Diagrams::Operands operands{};
    std::ranges::transform(instruction.operands, operands.begin(),
                           [&](ir::Value operand) { return value_of(operand); });
    const auto [known, is_new] = computed_.try_emplace({at, operands});
    if (is_new) known->second = compute(instruction, operands);
    return known->second;
  }

  Id compute(const ir::Instruction& instruction, Diagrams::Operands operands) {
    const auto function = [&](std::array<int32_t, 3> values) {
      // What has failed a check goes on as it was, and could be an index.
      for (size_t at = 0; at < instruction.operands.size(); ++at) {
        const ir::Range range = function_[instruction.operands[at]].range;
        if (!range.contains(values.at(at))) values.at(at) = range.low;
      }
      return ir::compute(program_, instruction, values);
    };
    for (size_t side = 0; side < 2; ++side) {
      const std::optional<int32_t> bound = d_.known(operands.at(side));
      if (!bound || (instruction.op != Op::Equal && instruction.op != Op::Less)) continue;
      return d_.compute_in_steps(operands.at(1 - side), {*bound, ir::saturate(int64_t{*bound} + 1)},
                                 [&](int32_t other) {
                                   return side == 0 ? ir::evaluate(instruction.op, *bound, other)
                                                    : ir::evaluate(instruction.op, other, *bound);
                                 });
    }
    return d_.compute(operands, function);
  }

  void change_local(int32_t at, Id active) {
    const ir::Instruction& change = function_.code[at];
    Id value = value_of(change.operands[1]);
    const auto op = static_cast<Op>(change.detail);
    if (change.operands[0].index < opener_) {
      value = d_.compute({value}, [](auto values) { return values[0]; });
      for (const Id leaf : d_.leaves(value)) {
        const int32_t number = d_[leaf].number;
        if (op != Op::Add || number != 0)
          note({Effect::Sort::Fold, at, number}, d_.both(active, ends_at(value, leaf)));
      }
      return;
    }
    Id& held = values_[change.operands[0].index - opener_];
    if (change.op == Op::Fold) {
      value = d_.compute({held, value},
                         [&](auto values) { return ir::evaluate(op, values[0], values[1]); });
    }
    held = d_.choose(active, value, held);
  }

  Id ends_at(Id value, Id leaf) {
    return d_.where(value, [&](Id each) { return each == leaf; });
  }

  void note_changes(int32_t variable, Id value) {
    const Id before = first_value(variable);
    for (const Id leaf : d_.leaves(value)) {
      if (d_.known(leaf) || leaf == before) continue;
      if (d_.source_of(leaf).sort == Source::Sort::Shared) {
        const Source source = d_.source_of(leaf);
        const Id filled = ends_at(value, leaf);
        const bool are_blank =
            !source.range.may_be_none() &&
            d_.implies(filled, d_.negate(within(before, {ir::kNone + 1, INT32_MAX})));
        note({are_blank ? Effect::Sort::FillBlank : Effect::Sort::Fill, variable, source.subject},
             filled);
      } else {
        value = d_.spelt_out(value, leaf);
      }
    }
    const Id takes_number = d_.where(value, [&](Id leaf) { return d_.known(leaf).has_value(); });
    if (takes_number == Diagrams::kNo) return;
    const Coding coding{program_.variables[variable].range};
    const Id numbers = d_.choose(takes_number, value, Diagrams::kNo);
    for (int32_t plane = 0; plane < coding.planes(); ++plane) {
      note({Effect::Sort::Flip, variable, plane},
           d_.compute({takes_number, numbers, before}, [&](auto values) {
             return static_cast<int32_t>(values[0] == 1 && coding.has_bit(values[1], plane) !=
                                                               coding.has_bit(values[2], plane));
           }));
    }
  }

  void note(Effect effect, Id condition) {
    if (condition == Diagrams::kNo) return;
    Id& noted = effects_[effect];
    noted = d_.either(noted, condition);
  }

  const ir::Program& program_;
  std::span<const ir::Range> used_;
  const ir::Function& function_;
  int32_t opener_;
  const ir::Instruction& each_;
  LoopBody body_;
  Diagrams d_;
  SlicedLoop loop_;
  std::map<std::pair<int32_t, Diagrams::Operands>, Id> computed_;
  bool tells_entities_apart_ = false;

  /// For the entity in hand: each instruction's value, the fields that it has set, and what it
  /// does.
  int32_t entity_ = 0;
  std::vector<Id> values_;
  std::map<int32_t, Id> fields_;
  std::map<Effect, Id> effects_;
  std::map<Effect, Id> for_walker_;
};

}  // namespace

std::optional<SlicedLoop> slice_loop(const ir::Program& program, std::span<const ir::Range> used,
                                     const ir::Function& function, const EntityBlock& block,
                                     int64_t& budget) try {
  return Slicer(program, used, function, block, budget).run();
} catch (const Unsliceable&) {
  return std::nullopt;
}

}  // namespace muster::planes
