#include "runtime/pools/piles.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "runtime/passes/copier.h"
#include "runtime/passes/dead_code.h"
#include "runtime/pools/loops.h"
#include "runtime/pools/structure.h"

namespace muster::solver {
namespace {

using ir::Op;
using ir::Value;

constexpr int64_t kMostSlotsToStoreApart = 128;

class PileLoosener final : public ir::Copier {
 public:
  /// `narrow` has the variables' ranges as the compiler gave them.
  PileLoosener(ir::Builder& into, const Structure& code, const ir::Program& program,
               const std::vector<ir::Range>& narrow)
      : Copier(into, *code.function),
        code_(&code),
        program_(&program),
        narrow_(&narrow),
        is_of_card_(function->code.size()),
        is_of_drawn_card_(function->code.size()) {
    for (int32_t at = 0; at < function->size(); ++at) examine(at);
  }

 private:
  void examine(int32_t at) {
    const ir::Instruction& instruction = function->code[at];
    const Op op = instruction.op;
    if (op == Op::Repeat || op == Op::Each) {
      is_of_card_[at] = deck_gone_through(*program_, *function, at) != ir::kNoId;
    } else if (op == Op::Draw) {
      is_of_card_[at] = is_of_drawn_card_[at] = is_pile_access(*program_, instruction);
    } else if (ir::is_pure(op) || op == Op::Check) {
      for (const Value operand : instruction.operands) {
        if (is_of_card_[operand.index]) is_of_card_[at] = true;
        if (is_of_drawn_card_[operand.index]) is_of_drawn_card_[at] = true;
      }
    } else if (op == Op::Store && is_of_card_[instruction.operands[0].index] &&
               program_->variables[instruction.subject].role == ir::Variable::Role::State &&
               !is_pile_access(*program_, instruction) &&
               code_->operand(at, 0).range.width() <= kMostSlotsToStoreApart) {
      std::vector<int32_t>& steps = stored_apart_[at];
      if (const std::optional<Update> update = update_by(*code_, at)) {
        steps = update->chain;
        steps.insert(steps.begin(), update->read);
      }
      put_off_.insert(steps.begin(), steps.end());
    }
  }

  void write(int32_t at) override {
    if (put_off_.contains(at)) return;
    const ir::Instruction& instruction = function->code[at];
    const bool is_of_pile = is_pile_access(*program_, instruction);
    if (stored_apart_.contains(at)) {
      store_apart(at);
    } else if (is_of_pile && instruction.op == Op::Load) {
      copies[at] = builder->load(instruction.subject, copy_of(instruction.operands[0]));
    } else if (is_of_pile && instruction.op == Op::Store) {
      store_count(at);
    } else if (const Value count = count_of_loop(at)) {
      builder->repeat(count, [&](Value counter) {
        copies[at] = counter;
        copy(at + 1, instruction.end);
      });
    } else {
      Copier::write(at);
    }
  }

  Value count_of_loop(int32_t at) {
    const ir::Instruction& opener = function->code[at];
    if (opener.op == Op::Each && is_of_card_[at]) return builder->constant(opener.range.high + 1);
    if (opener.op != Op::If || code_->operand(at, 0).op != Op::Equal) return {};
    // Where each card is the only one of its type, a loop through its copies has become a test.
    const std::vector<Value>& compared = code_->operand(at, 0).operands;
    const ir::Instruction& count = (*function)[compared[0]];
    const bool is_for_each_copy = count.op == Op::Load && is_pile_access(*program_, count) &&
                                  count.range.high == 1 && code_->constant(compared[1]) == 1;
    return is_for_each_copy ? copy_of(compared[0]) : Value{};
  }

  void store_count(int32_t at) {
    const ir::Instruction& store = function->code[at];
    const ir::Instruction& stored = code_->operand(at, 1);
    const int32_t most = (*narrow_)[store.subject].high;
    const Value index = copy_of(store.operands[0]);
    Value count = copy_of(store.operands[1]);
    const bool is_clamped =
        (stored.op == Op::Minimum && code_->constant(stored.operands[1]) == most) ||
        (stored.op == Op::Maximum && code_->constant(stored.operands[1]) == 0);
    if (is_clamped) count = copy_of(stored.operands[0]);
    // A count that cannot be above 1 is known outright, once a card has come or gone.
    if (stored.op == Op::Constant && most == 1 && is_of_drawn_card_[store.operands[0].index]) {
      count = builder->apply(stored.subject == 0 ? Op::Subtract : Op::Add,
                             {builder->load(store.subject, index), builder->constant(1)});
    }
    builder->store(store.subject, index, count);
  }

  void store_apart(int32_t at) {
    const ir::Instruction& store = function->code[at];
    const Value index = copy_of(store.operands[0]);
    const ir::Range slots = builder->range(index);
    for (int32_t slot = slots.low; slot <= slots.high; ++slot) {
      builder->when(builder->equals(index, slot), [&] {
        copies[store.operands[0].index] = builder->constant(slot);
        for (const int32_t step : stored_apart_.at(at)) {
          builder->at(function->code[step].span);
          Copier::write(step);
        }
        builder->at(store.span);
        Copier::write(at);
        copies[store.operands[0].index] = index;
      });
    }
  }

  const Structure* code_;
  const ir::Program* program_;
  const std::vector<ir::Range>* narrow_;
  /// Whether each value follows from a card.
  std::vector<bool> is_of_card_;
  std::vector<bool> is_of_drawn_card_;
  /// For each such store, the instructions that go with it.
  std::map<int32_t, std::vector<int32_t>> stored_apart_;
  std::set<int32_t> put_off_;
};

}  // namespace

bool loosen_piles(ir::Program& program) {
  std::map<int32_t, int64_t> sizes;
  std::vector<ir::Range> narrow;
  narrow.reserve(program.variables.size());
  for (const ir::Variable& pile : program.variables) {
    narrow.push_back(pile.range);
    if (pile.deck != ir::kNoId)
      sizes[pile.deck] += std::reduce(pile.initial.begin(), pile.initial.end());
  }
  if (sizes.empty()) return false;
  for (ir::Variable& pile : program.variables) {
    if (pile.deck == ir::kNoId) continue;
    pile.range.high = std::max(pile.range.high, ir::saturate(sizes[pile.deck]));
  }
  for (ir::Function* function : program.all_functions()) {
    if (std::ranges::none_of(function->code, [&](const ir::Instruction& instruction) {
          return is_pile_access(program, instruction);
        })) {
      continue;
    }
    const Structure code(*function);
    ir::Builder builder(program, function->name);
    *function = PileLoosener(builder, code, program, narrow).copy_all();
    ir::remove_dead_code(*function);
  }
  return true;
}

}  // namespace muster::solver
