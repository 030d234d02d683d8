#include "runtime/planes/plan.h"

#include <algorithm>
#include <iterator>

#include "runtime/ir/work.h"
#include "runtime/planes/costs.h"

namespace muster::planes {
namespace {

using ir::Op;

/// Steps of work for one loop and for a program, which is some hundredths of a second.
constexpr int64_t kLoopBudget = 40'000;
constexpr int64_t kProgramBudget = 600'000;

/// Planes take longer to compile.
constexpr double kGainNeeded = 1.05;
/// In a shorter game, what each group costs to start and to count matters more.
constexpr double kLongGameCost = 100'000;

/// The scratch for a pick is as long as the roster, but often only one side is ever marked in it.
std::vector<ir::Range> find_used(const ir::Program& program,
                                 std::span<const ir::Function* const> functions) {
  std::vector<std::optional<ir::Range>> marked(program.variables.size());
  for (const ir::Function* function : functions) {
    for (const ir::Instruction& store : function->code) {
      if (store.op != Op::Store || (*function)[store.operands[1]].range == ir::Range::exactly(0))
        continue;
      const ir::Range slots = (*function)[store.operands[0]].range;
      marked[store.subject] = marked[store.subject].value_or(slots).joined(slots);
    }
  }
  std::vector<ir::Range> used;
  used.reserve(marked.size());
  for (const ir::Variable& variable : program.variables) {
    const ir::Range all = ir::Range::indices(variable.size());
    const bool starts_clear = variable.role == ir::Variable::Role::Scratch &&
                              std::ranges::count(variable.initial, 0) == variable.size();
    used.push_back(starts_clear ? marked[used.size()].value_or(all) : all);
  }
  return used;
}

}  // namespace

bool picks_from_plane(const ir::Function& function, const ir::Instruction& draw,
                      const Packing& packing) {
  return packing.coding.range == ir::Range::yes_or_no() &&
         function[draw.operands[0]].range == ir::Range::exactly(0) &&
         draw.detail == packing.words.starts.back();
}

Plan::Plan(const ir::Program& program, std::span<const ir::Function* const> functions, Use use)
    : program_(&program),
      use_(use),
      used_(find_used(program, functions)),
      packings_(program.variables.size()) {
  std::map<int32_t, std::vector<Candidate>> by_kind;
  int64_t budget = use == Use::Never ? 0 : kProgramBudget;
  for (const ir::Function* function : functions) {
    for (int32_t at = 0; at < function->size() && budget > 0; ++at) {
      const auto block = EntityBlock::at(program, *function, at);
      if (!block) continue;
      int64_t left = kLoopBudget;
      if (auto loop = slice_loop(program, used_, *function, *block, left)) {
        by_kind[block->kind].push_back({function, at, std::move(*loop)});
        at = function->code[at].end;
      }
      budget -= kLoopBudget - left;
    }
  }
  for (const auto& [kind, candidates] : by_kind) consider(kind, candidates, functions);
}

void Plan::consider(int32_t kind, const std::vector<Candidate>& candidates,
                    std::span<const ir::Function* const> functions) {
  const double without = cost_of_games(functions, {});
  const std::vector<std::optional<Packing>> before = packings_;
  // A walk goes by the bits of a random word's lane. Bytes take a quarter of the instructions.
  const bool rolls = std::ranges::any_of(candidates, &SlicedLoop::rolls, &Candidate::loop);
  const Words& words =
      words_.try_emplace(kind, program_->kinds[kind], rolls ? 32 : 8).first->second;
  for (const Candidate& candidate : candidates) {
    for (const int32_t field : candidate.loop.fields) {
      if (!packings_[field] && field != program_->over)
        packings_[field] = {kind, words, {program_->variables[field].range}};
    }
  }
  std::vector<Candidate> sliced;
  std::ranges::copy_if(candidates, std::back_inserter(sliced), [&](const Candidate& candidate) {
    return is_quicker(*candidate.function, candidate.opener, candidate.loop);
  });
  const double with = cost_of_games(functions, sliced);

  if (use_ == Use::WhereQuicker && with * kGainNeeded > without) {
    packings_ = before;
    words_.erase(kind);
    return;
  }
  for (const Candidate& each : sliced) sliced_.insert(&each.function->code[each.opener]);
  // What is left costs this much with the new loops taken out.
  is_mostly_words_ |= rolls && with > kLongGameCost && cost_of_games(functions, {}) < with / 2;
}

std::optional<SlicedLoop> Plan::slice(const ir::Function& function, int32_t opener) const {
  const auto block = words_.empty() ? std::nullopt : EntityBlock::at(*program_, function, opener);
  if (!block || !words_.contains(block->kind)) return std::nullopt;
  int64_t budget = kLoopBudget;
  std::optional<SlicedLoop> loop = slice_loop(*program_, used_, function, *block, budget);
  return loop && is_quicker(function, opener, *loop) ? loop : std::nullopt;
}

double Plan::cost_of(const SlicedLoop& loop) const {
  return cost_of_sliced(*program_, loop, words(loop.block.kind));
}

bool Plan::is_quicker(const ir::Function& function, int32_t opener, const SlicedLoop& loop) const {
  const ir::Instruction& each = function.code[opener];
  if (!std::ranges::all_of(loop.fields, [&](int32_t field) {
        return packings_[field] && packings_[field]->kind == loop.block.kind;
      }))
    return false;
  // The words were chosen for the loops that had been seen by then.
  if (loop.rolls() && words(loop.block.kind).bits == 8) return false;
  if (use_ == Use::Always) return true;
  double one_by_one = 0;
  for (int32_t at = opener + 1; at < each.end; ++at)
    one_by_one += cost_of_instruction(function, at, packings_);
  return cost_of(loop) <
         one_by_one * static_cast<double>(ir::most_turns(*program_, function, each));
}

double Plan::cost_of_games(std::span<const ir::Function* const> functions,
                           const std::vector<Candidate>& sliced) const {
  double total = 0;
  for (const ir::Measure& measure : program_->measures) {
    if (measure.variable == ir::kNoId) continue;
    if (const auto& packing = packings_[measure.variable]) total += cost_of_unpacking(*packing);
  }
  auto next = sliced.begin();
  for (const ir::Function* function : functions) {
    const bool is_step = std::ranges::any_of(
        program_->steps, [&](const ir::Step& step) { return &step.function == function; });
    const std::vector<double> runs = ir::most_runs(*program_, *function);
    for (int32_t at = 0; at < function->size(); ++at) {
      const double times = runs[at] * (is_step ? program_->turns : 1);
      const ir::Instruction& each = function->code[at];
      if (next != sliced.end() && next->function == function && next->opener == at) {
        total += times * cost_of(next++->loop);
        at = each.end;
      } else if (sliced_.contains(&each)) {
        at = each.end;
      } else {
        total += times * cost_of_instruction(*function, at, packings_);
      }
    }
  }
  return total;
}

}  // namespace muster::planes
