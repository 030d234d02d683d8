#include "runtime/passes/prove_checks.h"

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include "runtime/ir/compute.h"
#include "runtime/ir/layout.h"
#include "runtime/passes/batch_functions.h"

namespace muster::ir {
namespace {

/// A slot or a roll with more values than this is taken to have any.
constexpr size_t kMostValues = 40;
/// Instructions to follow before giving up, which keeps the pass to a few milliseconds.
constexpr int64_t kBudget = 1'000'000;
/// Each branching is a level of recursion.
constexpr int32_t kMostBranchings = 200;

using Known = std::optional<int32_t>;

struct Values {
  std::vector<int32_t> some;
  bool any = false;
};

class Prover {
 public:
  Prover(const Program& program, const SlotSets& first) : program_(&program), layout_(program) {
    for (const std::vector<int32_t>& values : first) slots_.push_back({values, values.empty()});
  }

  /// After `run`.
  SlotSets held() const {
    SlotSets sets;
    for (const Values& values : slots_)
      sets.push_back(values.any ? std::vector<int32_t>() : values.some);
    return sets;
  }

  /// The checks that never fail, or none if the budget runs out.
  std::set<const Instruction*> run() {
    for (changed_ = true; changed_ && budget_ > 0;) {
      changed_ = false;
      for (const Function* function : batch_functions(*program_)) explore(*function);
    }
    std::erase_if(candidates_, [&](const Instruction* check) {
      return budget_ <= 0 || doubtful_.contains(check);
    });
    return candidates_;
  }

 private:
  /// What one path has read or written: a slot, or a local as the complement of its index.
  using Memory = std::vector<std::pair<int32_t, Known>>;

  void explore(const Function& function) {
    function_ = &function;
    values_.assign(function.code.size(), std::nullopt);
    for (int32_t at = 0; at < function.size(); ++at) {
      const Instruction& instruction = function.code[at];
      if (instruction.op == Op::Constant) values_[at] = instruction.subject;
      if (instruction.op == Op::Store) store_in_range(instruction, std::nullopt);
      if (instruction.op != Op::Each || holds_loop(at)) continue;
      for (int32_t inner = at; inner < instruction.end; ++inner) {
        if (function.code[inner].op == Op::Check) candidates_.insert(&function.code[inner]);
      }
      const Membership membership(*program_, function, instruction);
      const int32_t lowest_owner =
          instruction.operands.empty() ? 0 : function[instruction.operands[0]].range.low;
      for (size_t member = membership.starts[lowest_owner]; member < membership.members.size();
           ++member) {
        values_[at] = membership.members[member];
        follow(at + 1, instruction.end, {}, 0);
      }
      at = instruction.end;
    }
  }

  bool holds_loop(int32_t opener) const {
    return std::any_of(
        function_->code.begin() + opener + 1, function_->code.begin() + function_->code[opener].end,
        [](const Instruction& inner) { return inner.op == Op::Each || inner.op == Op::Repeat; });
  }

  Known operand(const Instruction& instruction, size_t number) const {
    return values_[instruction.operands[number].index];
  }

  static const Known* recall(const Memory& memory, int32_t place) {
    const Known* latest = nullptr;
    for (const auto& entry : memory) latest = entry.first == place ? &entry.second : latest;
    return latest;
  }

  void follow(int32_t from, int32_t to, Memory memory, int32_t branchings) {
    if (branchings > kMostBranchings) budget_ = 0;
    for (int32_t at = from; at < to && --budget_ > 0; ++at) {
      const Instruction& instruction = function_->code[at];
      if (instruction.op == Op::If) {
        if (!operand(instruction, 0)) follow(instruction.end, to, memory, branchings + 1);
        if (operand(instruction, 0) == 0) at = instruction.end;
        continue;
      }
      const auto slot = instruction.op == Op::Load ? slot_of(instruction) : std::nullopt;
      const bool branches =
          instruction.op == Op::Roll || (slot && recall(memory, *slot) == nullptr);
      const Values options = branches ? options_of(instruction, slot) : Values{{}, true};
      if (options.any) {
        values_[at] = apply(instruction, at, memory);
        continue;
      }
      if (slot) memory.emplace_back(*slot, std::nullopt);
      for (const int32_t option : options.some) {
        values_[at] = option;
        if (slot) memory.back().second = option;
        follow(at + 1, to, memory, branchings + 1);
      }
      return;
    }
  }

  Values options_of(const Instruction& instruction, Known slot) const {
    if (slot) return slots_[*slot];
    const Dice& dice = program_->dice[instruction.subject];
    const bool reads_faces = std::ranges::count(function_->code, Op::Face, &Instruction::op) > 0;
    Values throws;
    for (int32_t number = 0; number < dice.throws() && !throws.any; ++number) {
      if (reads_faces || number == 0 || dice.totals()[number] != dice.totals()[number - 1]) {
        throws.some.push_back(number);
      }
      throws.any = throws.some.size() > kMostValues;
    }
    return throws;
  }

  Known slot_of(const Instruction& access) const {
    const Known index = operand(access, 0);
    return index ? Known(layout_.first_slot[access.subject] + *index) : std::nullopt;
  }

  Known apply(const Instruction& instruction, int32_t at, Memory& memory) {
    switch (instruction.op) {
      case Op::Constant: return instruction.subject;
      case Op::Local: memory.emplace_back(~at, instruction.subject); return std::nullopt;
      case Op::Set:
        memory.emplace_back(~instruction.operands[0].index, operand(instruction, 1));
        return std::nullopt;
      case Op::Fold:
        memory.emplace_back(~instruction.operands[0].index, std::nullopt);
        return std::nullopt;
      case Op::Get:
      case Op::Load: {
        const Known place =
            instruction.op == Op::Get ? ~instruction.operands[0].index : slot_of(instruction);
        const Known* held = place ? recall(memory, *place) : nullptr;
        return held == nullptr ? std::nullopt : *held;
      }
      case Op::Store: apply_store(instruction, memory); return std::nullopt;
      case Op::Check: {
        const Known value = operand(instruction, 0);
        if (value && instruction.range.contains(*value)) return value;
        doubtful_.insert(&instruction);
        return std::nullopt;
      }
      default:
        return is_pure(instruction.op) && !instruction.operands.empty() ? compute(instruction)
                                                                        : std::nullopt;
    }
  }

  Known compute(const Instruction& instruction) const {
    std::array<int32_t, 3> operands{};
    for (size_t number = 0; number < instruction.operands.size(); ++number) {
      const Known value = operand(instruction, number);
      if (!value) return std::nullopt;
      operands.at(number) = *value;
    }
    return ir::compute(*program_, instruction, operands);
  }

  void apply_store(const Instruction& store, Memory& memory) {
    const Known slot = slot_of(store);
    if (slot) {
      memory.emplace_back(*slot, operand(store, 1));
      admit(*slot, store, operand(store, 1));
      return;
    }
    std::erase_if(memory, [](const auto& entry) { return entry.first >= 0; });
    store_in_range(store, operand(store, 1));
  }

  void store_in_range(const Instruction& store, Known value) {
    const Range reach = (*function_)[store.operands[0]].range;
    budget_ -= reach.width();
    for (int32_t index = reach.low; index <= reach.high; ++index) {
      admit(layout_.first_slot[store.subject] + index, store, value);
    }
  }

  void admit(int32_t slot, const Instruction& store, Known value) {
    Values& held = slots_[slot];
    const Range range = value ? Range::exactly(*value) : (*function_)[store.operands[1]].range;
    const auto add = [&](int32_t each) {
      if (std::ranges::count(held.some, each) > 0) return;
      held.some.push_back(each);
      held.any = held.some.size() > kMostValues;
      changed_ = true;
    };
    if (range.optional && !held.any) add(kNone);
    for (int64_t each = range.low; each <= range.high && !held.any; ++each) {
      add(static_cast<int32_t>(each));
    }
  }

  const Program* program_;
  SlotLayout layout_;
  std::vector<Values> slots_;
  const Function* function_ = nullptr;
  std::vector<Known> values_;
  std::set<const Instruction*> candidates_;
  std::set<const Instruction*> doubtful_;
  int64_t budget_ = kBudget;
  bool changed_ = false;
};

}  // namespace

void prove_checks(Program& program) { prove_checks(program, initial_sets(program)); }

SlotSets prove_checks(Program& program, const SlotSets& first) {
  Prover prover(program, first);
  const std::set<const Instruction*> proven = prover.run();
  for (Function* function : program.all_functions()) {
    for (Instruction& instruction : function->code) {
      if (proven.contains(&instruction)) instruction.detail = kProven;
    }
  }
  return proven.empty() ? SlotSets(first.size()) : prover.held();
}

}  // namespace muster::ir
