#include "runtime/pools/accumulate.h"

#include <algorithm>
#include <map>
#include <set>

#include "runtime/passes/copier.h"
#include "runtime/pools/deals.h"
#include "runtime/pools/loops.h"

namespace muster::solver {
namespace {

using ir::Op;
using ir::Value;

/// All that one loop does to one variable or local.
struct Accumulation {
  std::vector<Update> additions;
  /// Of their sum, over the whole loop.
  int64_t least = 0;
  int64_t most = 0;
};

/// A local by its index, or a variable by the complement of its id.
std::optional<int32_t> holder_of(const ir::Instruction& instruction) {
  if (ir::operation(instruction.op).subject == ir::Operation::Subject::Variable) {
    return ~instruction.subject;
  }
  if (instruction.op != Op::Get && !ir::sets_local(instruction.op)) return std::nullopt;
  return instruction.operands[0].index;
}

Value amount_of(const Structure& code, const Update& addition) {
  const std::vector<Value>& operands = code[addition.chain.front()].operands;
  return operands[operands[0].index == addition.read ? 1 : 0];
}

bool is_addition(const Structure& code, const Update& update) {
  if (update.chain.size() < 2) return false;
  const ir::Instruction& first = code[update.chain.front()];
  return (first.op == Op::Add ||
          (first.op == Op::Subtract && first.operands[0].index == update.read)) &&
         std::all_of(update.chain.begin() + 1, update.chain.end(),
                     [&](int32_t at) { return code[at].op == Op::Check; });
}

/// How often an instruction can run in a loop, or some number above the limit.
int64_t most_runs(const Structure& code, int32_t loop, int32_t at) {
  int64_t runs = 1;
  while (at != loop && runs <= ir::kNumberLimit) {
    at = code.parents[at];
    if (code[at].op != Op::If) runs *= code[at].range.width();
  }
  return std::min<int64_t>(runs, ir::kNumberLimit + 1);
}

std::optional<Accumulation> accumulation_in(const Structure& code, int32_t loop,
                                            const std::vector<int32_t>& accesses) {
  Accumulation found;
  for (const int32_t at : accesses) {
    if (code[at].op != Op::Store && code[at].op != Op::Set) continue;
    const std::optional<Update> update = update_by(code, at);
    const Value place = code[at].operands[0];
    if (!update || !is_addition(code, *update) || (place.index >= loop && !code.constant(place)) ||
        !code.is_same(place, code[accesses.front()].operands[0])) {
      return std::nullopt;
    }
    const ir::Range amount = (*code.function)[amount_of(code, *update)].range;
    const int64_t runs =
        most_runs(code, loop, at) * (code[update->chain.front()].op == Op::Add ? 1 : -1);
    found.least += std::min({int64_t{0}, amount.low * runs, amount.high * runs});
    found.most += std::max({int64_t{0}, amount.low * runs, amount.high * runs});
    if (found.most - found.least > ir::kNumberLimit) return std::nullopt;
    found.additions.push_back(*update);
  }
  // A sum that moves one way passes its checks throughout if it does at the end.
  const bool is_monotone = found.least == 0 || found.most == 0;
  if (!is_monotone || found.additions.size() * 2 != accesses.size()) return std::nullopt;
  return found;
}

/// Such writes leave the entities of a loop free to be swapped, which is worth a sum.
bool keeps_to_entity(const ir::Program& program, const Structure& code, int32_t loop,
                     const std::vector<int32_t>& accesses) {
  return code[loop].op == Op::Each && std::ranges::all_of(accesses, [&](int32_t at) {
           return (code[at].op == Op::Load || code[at].op == Op::Store) &&
                  program.variables[code[at].subject].kind == code[loop].subject &&
                  code[at].operands[0].index == loop;
         });
}

std::vector<Accumulation> accumulations_in(const ir::Program& program, const Structure& code,
                                           int32_t loop) {
  const bool is_repeat = code[loop].op == Op::Repeat;
  const bool deals = is_repeat && draw_that_deals(program, *code.function, loop).has_value();
  std::map<int32_t, std::vector<int32_t>> accesses;
  bool has_chance = false;
  bool does_more = false;
  for (int32_t at = loop + 1; at < code[loop].end; ++at) {
    has_chance |= ir::is_chance(code[at].op);
    does_more |= code[at].op == Op::Draw && !deals;
    if (deals && is_pile_access(program, code[at])) continue;
    if (const auto holder = holder_of(code[at]); holder && *holder < loop) {
      accesses[*holder].push_back(at);
    }
  }
  std::vector<Accumulation> found;
  int32_t slots = 0;
  const auto writes = [&](int32_t at) {
    return code[at].op == Op::Store || code[at].op == Op::Set;
  };
  for (const auto& [holder, sites] : accesses) {
    if (std::ranges::none_of(sites, writes)) continue;
    std::optional<Accumulation> accumulation = accumulation_in(code, loop, sites);
    does_more |= !accumulation && !keeps_to_entity(program, code, loop, sites);
    if (accumulation) found.push_back(std::move(*accumulation));
    slots += accumulation && holder < 0 ? 1 : 0;
  }
  // Games that wait inside the loop would be told apart by the sum as well as by where it began.
  // The place in a pool is only compared and looked up, and so is no more than the next die.
  const auto only_finds_die = [&](int32_t use) {
    return code[use].op == Op::Equal || code[use].op == Op::Less || code[use].op == Op::Load;
  };
  does_more |= is_repeat && !std::ranges::all_of(code.uses[loop], only_finds_die);
  // Each pair of sums would be added to each pair of slots, where die by die they merge.
  if (has_chance && (does_more || slots > 1)) found.clear();
  return found;
}

class Accumulator final : public ir::Copier {
 public:
  Accumulator(ir::Builder& into, const ir::Program& program, const Structure& code)
      : Copier(into, *code.function), code_(&code) {
    for (int32_t at = 0; at < function->size(); ++at) {
      if (code[at].op != Op::Repeat && code[at].op != Op::Each) continue;
      for (Accumulation& found : accumulations_in(program, code, at)) {
        if (passed_over_.contains(found.additions.front().read)) continue;
        for (const Update& addition : found.additions) {
          passed_over_.insert(addition.read);
          passed_over_.insert(addition.chain.begin(), addition.chain.end());
        }
        by_loop_[at].push_back(std::move(found));
      }
    }
  }

  bool has_any() const { return !by_loop_.empty(); }

 private:
  void write(int32_t at) override {
    if (passed_over_.contains(at)) return;
    if (const auto loop = by_loop_.find(at); loop != by_loop_.end()) {
      write_loop(at, loop->second);
    } else if (const auto sum = sums_.find(at); sum != sums_.end()) {
      const auto& [local, addition] = sum->second;
      builder->fold(Op::Add, local,
                    builder->apply((*code_)[addition->chain.front()].op,
                                   {builder->constant(0), copy_of(amount_of(*code_, *addition))}));
    } else {
      Copier::write(at);
    }
  }

  void write_loop(int32_t at, const std::vector<Accumulation>& accumulations) {
    for (const Accumulation& each : accumulations) {
      const Value sum = builder->local(
          0, ir::Range{static_cast<int32_t>(each.least), static_cast<int32_t>(each.most)});
      for (const Update& addition : each.additions) sums_[addition.write] = {sum, &addition};
    }
    Copier::write(at);
    for (const Accumulation& each : accumulations) apply_sum(each);
  }

  void apply_sum(const Accumulation& accumulation) {
    const Update& addition = accumulation.additions.front();
    // A constant's copy may be inside the loop.
    const auto after_loop = [&](int32_t at) {
      ir::Instruction instruction = function->code[at];
      const std::optional<int32_t> index = code_->constant(instruction.operands[0]);
      instruction.operands[0] =
          index ? builder->constant(*index) : copy_of(instruction.operands[0]);
      return instruction;
    };
    const ir::Instruction& check = function->code[addition.chain.back()];
    builder->at(check.span);
    const Value before = builder->emit(after_loop(addition.read));
    const Value sum = builder->get(sums_.at(addition.write).first);
    ir::Instruction writing = after_loop(addition.write);
    writing.operands[1] = builder->check(builder->apply(Op::Add, {before, sum}),
                                         check.range.joined(builder->range(before)), check.subject);
    builder->emit(std::move(writing));
  }

  const Structure* code_;
  std::map<int32_t, std::vector<Accumulation>> by_loop_;
  std::set<int32_t> passed_over_;
  /// By the write that each replaces.
  std::map<int32_t, std::pair<Value, const Update*>> sums_;
};

}  // namespace

bool fold_additions(const ir::Program& program, ir::Function& function) {
  const auto has = [&](Op op) {
    return std::ranges::find(function.code, op, &ir::Instruction::op) != function.code.end();
  };
  if (!has(Op::Check)) return false;
  const Structure code(function);
  ir::Builder builder(program, function.name);
  Accumulator accumulator(builder, program, code);
  if (!accumulator.has_any()) return false;
  function = accumulator.copy_all();
  return true;
}

}  // namespace muster::solver
