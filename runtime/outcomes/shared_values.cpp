#include "runtime/outcomes/shared_values.h"

#include <algorithm>
#include <map>
#include <set>

#include "runtime/passes/copier.h"
#include "runtime/passes/prepare.h"
#include "runtime/pools/structure.h"

namespace muster::outcomes {
namespace {

using ir::Op;

/// The values that no slot shows at either end of the function.
std::vector<bool> find_passing(const ir::Program& program, const ir::Function& function) {
  std::map<int32_t, std::pair<int32_t, int32_t>> first_and_last_stores;
  for (int32_t at = 0; at < function.size(); ++at) {
    if (function.code[at].op != Op::Store) continue;
    first_and_last_stores.try_emplace(function.code[at].subject, at, at).first->second.second = at;
  }
  std::vector<bool> is_passing(function.code.size());
  for (int32_t at = 0; at < function.size(); ++at) {
    const ir::Instruction& instruction = function.code[at];
    if (!ir::yields_value(instruction.op) || ir::opens_block(instruction.op)) continue;
    is_passing[at] = ir::is_chance(instruction.op) || instruction.op == Op::Get ||
                     std::ranges::any_of(instruction.operands, [&](ir::Value operand) {
                       return is_passing[operand.index];
                     });
    const auto stores = first_and_last_stores.find(instruction.subject);
    if (instruction.op != Op::Load || stores == first_and_last_stores.end()) continue;
    if (program.variables[instruction.subject].role == ir::Variable::Role::Scratch ||
        (stores->second.first < at && at < stores->second.second)) {
      is_passing[at] = true;
    }
  }
  return is_passing;
}

class Holder final : public ir::Copier {
 public:
  Holder(ir::Builder& into, const ir::Function& from, ir::Program& program)
      : Copier(into, from), program_(&program), code_(from) {
    const std::vector<bool> is_passing = find_passing(program, from);
    for (int32_t at = 0; at < from.size(); ++at) {
      const ir::Instruction& store = from.code[at];
      if (store.op != Op::Store ||
          program.variables[store.subject].role == ir::Variable::Role::Scratch) {
        continue;
      }
      for (int32_t block = code_.parents[at]; block != ir::kNoId; block = code_.parents[block]) {
        if (code_[block].op == Op::Each) changing_loops_.insert(block);
      }
    }
    for (int32_t at = 0; at < from.size(); ++at) {
      const auto is_shared = [&](int32_t use) { return reaches_loop(at, use); };
      if (!is_passing[at] || std::ranges::none_of(code_.uses[at], is_shared)) continue;
      if (const std::optional<int32_t> loop = only_loop_round(at)) held_[at] = *loop;
    }
  }

  bool has_any() const { return !held_.empty(); }

 private:
  /// Whether the use is in a later loop that changes the game, or decides whether one runs.
  bool reaches_loop(int32_t value, int32_t use) const {
    const auto next = changing_loops_.lower_bound(use);
    if (code_[use].op == Op::If && next != changing_loops_.end() && *next < code_[use].end) {
      return true;
    }
    for (int32_t block = use; block > value; block = code_.parents[block]) {
      if (changing_loops_.contains(block)) return true;
    }
    return false;
  }

  /// `ir::kNoId` if it is in no loop, and nothing unless it has one value for each entity at most.
  std::optional<int32_t> only_loop_round(int32_t at) const {
    int32_t loop = ir::kNoId;
    for (int32_t block = code_.parents[at]; block != ir::kNoId; block = code_.parents[block]) {
      if (code_[block].op == Op::If) continue;
      if (code_[block].op == Op::Repeat || loop != ir::kNoId) return std::nullopt;
      loop = block;
    }
    return loop;
  }

  void write(int32_t at) override {
    Copier::write(at);
    const auto held = held_.find(at);
    if (held == held_.end() || builder->is_discarding()) return;
    const int32_t loop = held->second;
    const int32_t kind = loop == ir::kNoId ? ir::kNoId : code_[loop].subject;
    const size_t slots = kind == ir::kNoId ? 1 : std::max(program_->kinds[kind].size(), 1);
    const ir::Range range = builder->range(copies[at]);
    const int32_t variable = ir::append(
        program_->variables,
        {.name = "held", .kind = kind, .range = range, .initial = std::vector(slots, range.low)});
    const ir::Value slot = loop == ir::kNoId ? builder->constant(0) : copies[loop];
    builder->store(variable, slot, copies[at]);
    copies[at] = builder->load(variable, slot);
  }

  ir::Program* program_;
  solver::Structure code_;
  std::set<int32_t> changing_loops_;
  /// For each value, the loop that it is in.
  std::map<int32_t, int32_t> held_;
};

}  // namespace

std::optional<ir::Program> with_shared_values_held(ir::Program program) {
  // State that nothing reads is removed afterwards, so that a question cannot alter what is held.
  const size_t variables = program.variables.size();
  for (ir::Function* function : program.all_functions()) {
    ir::Builder builder(program, function->name);
    Holder holder(builder, *function, program);
    if (holder.has_any()) *function = holder.copy_all();
  }
  if (program.variables.size() == variables) return std::nullopt;
  return ir::prepare_unattended(std::move(program));
}

}  // namespace muster::outcomes
