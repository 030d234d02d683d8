#include "runtime/passes/specialise.h"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <utility>

#include "runtime/ir/builder.h"
#include "runtime/ir/layout.h"
#include "runtime/passes/batch_functions.h"
#include "runtime/passes/dead_code.h"
#include "runtime/planes/plan.h"

namespace muster::ir {
namespace {

/// A loop is written out if that takes no more instructions than this, and the function has room.
constexpr int64_t kLongestUnrolled = 220;
constexpr int32_t kLongestFunction = 1500;
/// Steps of work before the program is left as it was, which keeps the pass to milliseconds.
constexpr int64_t kMostSteps = 400'000;
/// A slot with more values than this is taken to have any in its variable's range.
constexpr size_t kMostKept = 8;
/// How far back to follow a value to the few that it can come from.
constexpr int32_t kLevelsTraced = 4;

struct PossibleValues {
  std::set<int32_t> some;
  bool any = false;

  /// Returns whether that adds any.
  bool admit(Range range) {
    if (any) return false;
    const size_t before = some.size();
    if (range.optional) some.insert(kNone);
    for (int64_t each = range.low; each <= range.high && some.size() <= kMostKept; ++each)
      some.insert(static_cast<int32_t>(each));
    any = some.size() > kMostKept;
    return some.size() > before;
  }

  void admit(const PossibleValues& others) {
    for (const int32_t each : others.some) admit(Range::exactly(each));
    any |= others.any;
  }
};

/// What is taken to be true of the slots. It starts from their first values, and grows until the
/// code that it leaves can store nothing new.
struct SlotValues {
  SlotValues(const Program& program, const SlotSets& first) : layout(program) {
    for (const Variable& variable : program.variables) {
      const Range range = variable.range;
      for (int32_t slot = 0; slot < variable.size(); ++slot) {
        const std::vector<int32_t>& values = first[slots.size()];
        if (values.empty()) {
          slots.push_back({{range.lowest(), range.high}, !range.is_single()});
        } else {
          slots.push_back({{values.begin(), values.end()}});
        }
      }
    }
    // The entries repeat the steps, at greater length.
    if (!program.entries.empty()) budget *= 3;
  }

  SlotLayout layout;
  std::vector<PossibleValues> slots;
  bool have_grown = true;
  int64_t budget = kMostSteps;
};

class Specialiser {
 public:
  Specialiser(const Program& program, const Function& function, const planes::Plan& plan,
              SlotValues& slot_values)
      : program_(&program),
        plan_(&plan),
        function_(&function),
        slot_values_(&slot_values),
        builder_(program, function.name),
        copies_(function.code.size()) {}

  Function run() {
    copy(0, function_->size());
    Function result = builder_.finish();
    remove_dead_code(result);
    return result;
  }

 private:
  struct Local {
    int32_t depth = 0;
    /// What it is now, if that is known, and what it has been given so far.
    std::optional<int32_t> value;
    PossibleValues given;
  };

  /// Conditions can be nested too deeply to recurse into, as loops cannot.
  void copy(int32_t from, int32_t to) {
    std::vector<Builder::Block> open_ifs;
    const auto close_if = [&] {
      builder_.close(open_ifs.back());
      if (open_ifs.back().opener) --depth_;
      open_ifs.pop_back();
    };
    for (int32_t at = from; at < to; ++at) {
      if (function_->code[at].op == Op::End) {
        close_if();
        continue;
      }
      if (--slot_values_->budget <= 0) break;
      Instruction instruction = function_->code[at];
      for (Value& operand : instruction.operands) operand = copies_[operand.index];
      builder_.at(instruction.span);
      if (instruction.op == Op::If) {
        const std::optional<int32_t> holds = builder_.known(instruction.operands[0]);
        if (holds == 0) {
          at = instruction.end;
          continue;
        }
        depth_ += holds ? 0 : 1;
        open_ifs.push_back(builder_.open_when(instruction.operands[0]));
      } else if (opens_block(instruction.op)) {
        copy_or_unroll(instruction, at);
        at = instruction.end;
      } else if (instruction.op != Op::Nothing) {
        copies_[at] = copy_one(std::move(instruction));
      }
    }
    while (!open_ifs.empty()) close_if();
  }

  void copy_or_unroll(const Instruction& opener, int32_t at) {
    const auto body = [&](Value counter) {
      copies_[at] = counter;
      copy(at + 1, opener.end);
    };
    if (const auto turns = short_list_of_turns(opener, at)) {
      for (const int32_t counter : *turns) body(builder_.constant(counter));
      return;
    }
    ++depth_;
    forget_locals_set_in(at);
    copy_loop(opener, body);
    --depth_;
  }

  void copy_loop(const Instruction& loop, const Builder::LoopBody& body) {
    if (loop.op == Op::Repeat) {
      if (builder_.range(loop.operands[0]).high > 0) builder_.repeat(loop.operands[0], body);
    } else if (loop.operands.empty()) {
      builder_.each(loop.subject, body);
    } else {
      // A loop that has become empty offers entity 0, which its body may not be valid for.
      builder_.each_owned(loop.subject, loop.detail, loop.operands[0], [&](Value entity) {
        if (!builder_.is_discarding()) body(entity);
      });
    }
  }

  /// The counter of each run of a block, if they are known and it is worth writing them out.
  std::optional<std::vector<int32_t>> short_list_of_turns(const Instruction& opener, int32_t at) {
    const auto operand = opener.operands.empty() ? 0 : builder_.known(opener.operands[0]);
    if (!operand || (opener.op == Op::Each && plan_->slices(function_->code[at])))
      return std::nullopt;
    const int64_t most = std::max<int64_t>(
        1, builder_.function().size() < kLongestFunction ? kLongestUnrolled / cost_of(at) : 1);
    const Range counters =
        opener.op == Op::Each ? opener.range : Range{0, std::max(*operand, 0) - 1};
    const bool has_owner = opener.op == Op::Each && !opener.operands.empty();
    std::vector<int32_t> turns;
    for (int32_t each = counters.low; each <= counters.high && std::ssize(turns) <= most; ++each) {
      slot_values_->budget -= 1;
      if (!has_owner || program_->columns[opener.detail].values[each] == *operand)
        turns.push_back(each);
    }
    return std::ssize(turns) <= most ? std::optional(turns) : std::nullopt;
  }

  /// Of one run of a block, in plain instructions. A roll or a draw becomes much machine code.
  int64_t cost_of(int32_t opener) const {
    constexpr int64_t kChanceCost = 100;
    int64_t cost = 1;
    for (int32_t at = opener + 1; at < function_->code[opener].end; ++at) {
      const Op op = function_->code[at].op;
      cost +=
          is_chance(op) ? kChanceCost : static_cast<int64_t>(op != Op::Constant && op != Op::End);
    }
    return cost;
  }

  void forget_locals_set_in(int32_t loop) {
    for (int32_t at = loop + 1; at < function_->code[loop].end; ++at) {
      const Instruction& inner = function_->code[at];
      if ((inner.op != Op::Set && inner.op != Op::Fold) || inner.operands[0].index > loop) continue;
      const Value local = copies_[inner.operands[0].index];
      locals_[local].value.reset();
      locals_[local].given.admit(builder_.range(local));
    }
  }

  Value copy_one(Instruction instruction) {
    const Value first = instruction.operands.empty() ? Value{} : instruction.operands.front();
    switch (instruction.op) {
      case Op::Load: return load(std::move(instruction));
      case Op::Store: store(std::move(instruction)); return {};
      case Op::Equal:
        if (excludes(first, instruction.operands[1])) return builder_.constant(0);
        break;
      case Op::Local: {
        const Value local = builder_.emit(instruction);
        locals_[local] = {depth_, instruction.subject, {{instruction.subject}}};
        return local;
      }
      case Op::Get: return get(first);
      case Op::Set:
      case Op::Fold: note_change(first, instruction); break;
      default: break;
    }
    return builder_.emit(std::move(instruction));
  }

  Value get(Value local) {
    if (const auto known = locals_[local].value) return builder_.constant(*known);
    const Value value = builder_.get(local);
    got_[value] = locals_[local].given;
    return value;
  }

  /// A pick among a few entities can have a wide range, and yet few values.
  PossibleValues possible(Value value, int32_t levels = kLevelsTraced) const {
    const Instruction& source = builder_.function()[value];
    if (source.op == Op::Get) return got_.at(value);
    PossibleValues by_range;
    by_range.admit(source.range);
    if (levels == 0 || (source.op != Op::Select && source.op != Op::Maximum)) return by_range;
    PossibleValues traced;
    for (const Value operand : std::span(source.operands).last(2))
      traced.admit(possible(operand, levels - 1));
    std::erase_if(traced.some, [&](int32_t each) { return !source.range.contains(each); });
    return traced.any || traced.some.empty() ? by_range : traced;
  }

  void note_change(Value changed, const Instruction& change) {
    Local& local = locals_[changed];
    if (change.op == Op::Fold && static_cast<Op>(change.detail) == Op::Add) {
      local.given.admit(builder_.range(changed));
    } else {
      local.given.admit(possible(change.operands[1]));
    }
    std::optional<int32_t> value = builder_.known(change.operands[1]);
    if (change.op == Op::Fold && value && local.value) {
      const auto op = static_cast<Op>(change.detail);
      const auto [low, high] = std::minmax({*value, *local.value});
      value = op == Op::Minimum ? low : high;
      if (op == Op::Add) value = saturate(int64_t{low} + high);
    } else if (change.op == Op::Fold) {
      value.reset();
    }
    local.value = local.depth == depth_ || value == local.value ? value : std::nullopt;
  }

  std::span<PossibleValues> slots_reached(const Instruction& access) const {
    const Range reach = builder_.range(access.operands[0]);
    slot_values_->budget -= reach.width() / 8;
    return std::span(slot_values_->slots)
        .subspan(slot_values_->layout.first_slot[access.subject] + reach.low, reach.width());
  }

  bool excludes(Value value, Value other) const {
    const auto number = builder_.known(other);
    const Instruction& source = builder_.function()[value];
    return number && source.op == Op::Load &&
           std::ranges::none_of(slots_reached(source), [&](const PossibleValues& held) {
             return held.any || held.some.contains(*number);
           });
  }

  Value load(Instruction instruction) {
    const std::span<PossibleValues> slots = slots_reached(instruction);
    const int32_t first = *slots.front().some.begin();
    const bool is_constant = std::ranges::all_of(slots, [&](const PossibleValues& held) {
      return held.some.size() == 1 && held.some.contains(first);
    });
    return is_constant ? builder_.constant(first) : builder_.emit(std::move(instruction));
  }

  void store(Instruction instruction) {
    const Value index = instruction.operands[0];
    const PossibleValues slots = possible(index);
    if (slots.any || std::cmp_equal(slots.some.size(), builder_.range(index).width())) {
      store_in_reach(std::move(instruction));
      return;
    }
    for (const int32_t slot : slots.some) {
      if (!builder_.range(index).contains(slot)) continue;
      instruction.operands[0] = builder_.constant(slot);
      builder_.when(builder_.equals(index, slot), [&] { store_in_reach(instruction); });
    }
  }

  void store_in_reach(Instruction instruction) {
    bool can_change = false;
    for (PossibleValues& held : slots_reached(instruction)) {
      slot_values_->have_grown |= held.admit(builder_.range(instruction.operands[1]));
      can_change |= held.some.size() > 1;
    }
    if (can_change) builder_.emit(std::move(instruction));
  }

  const Program* program_;
  const planes::Plan* plan_;
  const Function* function_;
  SlotValues* slot_values_;
  Builder builder_;
  std::vector<Value> copies_;
  std::map<Value, Local> locals_;
  /// What each `Get` can give.
  std::map<Value, PossibleValues> got_;
  /// How many blocks are open in the new code.
  int32_t depth_ = 0;
};

}  // namespace

void specialise(Program& program) { specialise(program, initial_sets(program)); }

SlotSets specialise(Program& program, const SlotSets& first) {
  SlotSets held(first.size());
  // So many slots would use up the budget, and following them takes much memory.
  if (std::ssize(first) > kMostSteps) return held;
  SlotValues slot_values(program, first);
  const planes::Plan plan(program, batch_functions(program));
  std::vector<Function> special;
  while (std::exchange(slot_values.have_grown, false)) {
    special.clear();
    for (const Function* function : batch_functions(program))
      special.push_back(Specialiser(program, *function, plan, slot_values).run());
    if (slot_values.budget <= 0) return held;
  }
  auto next = special.begin();
  program.setup = std::move(*next++);
  for (Step& step : program.steps) step.function = std::move(*next++);
  program.finish = std::move(*next++);
  for (Entry& entry : program.entries) entry.function = std::move(*next++);
  if (program.over != kNoId &&
      !slot_values.slots[slot_values.layout.first_slot[program.over]].some.contains(1))
    program.over = kNoId;
  for (size_t slot = 0; slot < held.size(); ++slot) {
    const PossibleValues& values = slot_values.slots[slot];
    if (!values.any) held[slot].assign(values.some.begin(), values.some.end());
  }
  return held;
}

}  // namespace muster::ir
