#include "runtime/pools/by_counts.h"

#include <algorithm>
#include <list>
#include <numeric>
#include <set>

#include "runtime/passes/copier.h"
#include "runtime/passes/dead_code.h"
#include "runtime/pools/accumulate.h"
#include "runtime/pools/counts.h"
#include "runtime/pools/piles.h"

namespace muster::solver {
namespace {

using ir::Op;
using ir::Value;
using Sort = Reading::Sort;

/// A reading is written out for each class of faces, and readings can be inside each other.
constexpr int64_t kMostWrittenParts = 200'000;
/// Finding a pool can mean going through its function, and so rolls times instructions are limited.
constexpr int64_t kMostSearched = 100'000'000;

/// Whether the dice can be thrown where the one loop that reads them is.
bool is_read_in_passing(const Structure& code, const Pool& pool) {
  if (pool.readings.size() != 1 || pool.ways.empty() || !pool.by_place.empty() ||
      pool.all_ways > ir::kMostThrows)
    return false;
  const Reading& only = pool.readings.front();
  return only.sort != Sort::Chain && only.sort != Sort::Tally &&
         !code.is_repeated_in(code.parents[pool.start], only.at);
}

bool can_be_counted(const Structure& code, const Pool& pool) {
  // Independent dice fall in every order alike, so one reading can be given any order.
  int32_t orders = pool.ways.empty() || !pool.by_place.empty() ? 0 : 1;
  for (const Reading& reading : pool.readings) {
    if (reading.sort != Sort::InOrder) continue;
    if (--orders < 0 || code.is_repeated_in(code.parents[pool.start], reading.at)) return false;
  }
  const int64_t width = int64_t{pool.faces.back()} - pool.faces.front();
  return pool.faces.size() <= kMostCountedFaces &&
         (pool.by_place.empty() || width < kMostCountedFaces);
}

class PoolRewriter final : public ir::Copier {
 public:
  PoolRewriter(ir::Builder& into, ir::Program& program, const Structure& code,
               const std::vector<Pool>& pools)
      : Copier(into, *code.function), program_(&program), code_(&code) {
    for (const Pool& pool : pools) {
      if (is_read_in_passing(code, pool) || can_be_counted(code, pool)) plan_for(pool);
    }
  }

  bool has_any() const { return !plans_.empty(); }

 private:
  struct Plan {
    const Pool* pool;
    /// Nothing if it is read in passing.
    std::optional<PoolCounts> counts;
    Value size;
  };

  /// A reading that is being written for all the dice of a class together.
  struct Together {
    const Reading* reading;
    const PoolCounts* counts;
    int32_t number;
  };

  void plan_for(const Pool& pool) {
    Plan& plan = plans_.emplace_back(Plan{&pool});
    if (!is_read_in_passing(*code_, pool)) {
      int32_t most = pool.size ? (*function)[pool.size].range.high : pool.fixed_size;
      if (pool.note != ir::kNoId) most = program_->variables[(*code_)[pool.note].subject].size();
      plan.counts.emplace(*program_, *code_, pool, most);
    }
    starts_[pool.start] = &plan;
    if (pool.note != ir::kNoId) notes_[pool.note] = &plan;
    replaced_.insert(pool.replaced.begin(), pool.replaced.end());
    for (const auto& [face, die] : pool.by_place) replaced_.insert(face);
    for (const Reading& reading : pool.readings) {
      readings_[reading.at] = {&plan, &reading};
      if (reading.sort == Sort::Tally) tallies_[reading.tally] = {&plan, &reading};
    }
  }

  void write(int32_t at) override {
    const ir::Instruction& instruction = function->code[at];
    const bool is_access = instruction.op == Op::Load || instruction.op == Op::Store;
    if (const auto start = starts_.find(at); start != starts_.end()) {
      begin(*start->second);
    } else if (const auto reading = readings_.find(at); reading != readings_.end()) {
      read(*reading->second.first, *reading->second.second);
    } else if (const auto note = notes_.find(at); note != notes_.end()) {
      counts_of(*note->second).note(*builder, copy_of(instruction.operands[1]));
    } else if (is_access && tallies_.contains(instruction.subject)) {
      if (instruction.op == Op::Store) return;
      const auto& [plan, tally] = tallies_.at(instruction.subject);
      const Value wanted = dice_still_wanted(*code_, *plan->pool, at);
      const Value count = counts_of(*plan).tallied(
          *builder, *tally, copy_of(instruction.operands[0]), wanted ? copy_of(wanted) : Value{});
      const int32_t most = instruction.range.high;
      copies[at] = builder->range(count).high <= most
                       ? count
                       : builder->apply(Op::Minimum, {count, builder->constant(most)});
    } else if (instruction.op == Op::Fold) {
      fold(at);
    } else if (!replaced_.contains(at)) {
      Copier::write(at);
    }
  }

  static const PoolCounts& counts_of(const Plan& plan) {
    if (!plan.counts) throw ir::InternalError("this pool has no counts");
    return *plan.counts;
  }

  void begin(Plan& plan) {
    const Pool& pool = *plan.pool;
    plan.size = pool.size ? copy_of(pool.size) : builder->constant(pool.fixed_size);
    if (!plan.counts) return;
    std::map<int32_t, Value> by_die;
    std::vector<Value> thrown;
    for (const auto& [face, die] : pool.by_place) {
      if (!by_die.contains(die)) by_die[die] = thrown.emplace_back(face_of(roll_one(pool)));
      copies[face] = by_die[die];
    }
    plan.counts->begin(*builder, plan.size, thrown);
  }

  void read(const Plan& plan, const Reading& reading) {
    const auto visit = [&](Value face) {
      if (reading.face) copies[reading.face.index] = face;
      copy(reading.from, reading.to);
    };
    if (!plan.counts) {
      throw_in_passing(plan, visit);
      return;
    }
    const PoolCounts& counts = *plan.counts;
    switch (reading.sort) {
      case Sort::Tally: break;
      case Sort::Chain: copies[reading.at] = joined(counts, reading); break;
      case Sort::InOrder: counts.deal(*builder, visit); break;
      case Sort::Rolling:
      case Sort::Folding:
        for (int32_t number = 0; number < counts.classes(); ++number) {
          const Value face = builder->constant(counts.face_of(number));
          if (reading.sort == Sort::Rolling) {
            if (does_nothing([&] { visit(face); })) continue;
            builder->repeat(counts.count_of(*builder, builder->constant(number)),
                            [&](Value) { visit(face); });
            continue;
          }
          together_.push_back({&reading, &counts, number});
          visit(face);
          together_.pop_back();
        }
    }
  }

  /// Such as for a face that a `where` passes over, whose count then need not be decided.
  bool does_nothing(const ir::Builder::Body& body) {
    const ir::Builder::Mark start = builder->mark();
    body();
    const bool is_idle = std::ranges::none_of(
        std::span(builder->function().code).subspan(start.size), [&](const ir::Instruction& each) {
          return ir::sets_local(each.op) ? each.operands[0].index < start.size
                                         : ir::has_effect(each.op);
        });
    builder->go_back(start);
    return is_idle;
  }

  /// The throws in which a die is not kept come last.
  Value roll_one(const Pool& pool) {
    std::vector<int32_t> faces;
    for (size_t face = 0; face < pool.faces.size(); ++face) {
      faces.insert(faces.end(), pool.ways[face], pool.faces[face]);
    }
    faces.resize(pool.all_ways, faces.back());
    return builder->emit({.op = Op::Roll,
                          .subject = ir::append(program_->dice, ir::Dice("", {std::move(faces)})),
                          .range = ir::Range::indices(pool.all_ways)});
  }

  Value face_of(Value roll) {
    return builder->emit(
        {.op = Op::Total, .operands = {roll}, .subject = builder->function()[roll].subject});
  }

  void throw_in_passing(const Plan& plan, const ir::Builder::LoopBody& visit) {
    const int32_t kept = std::reduce(plan.pool->ways.begin(), plan.pool->ways.end());
    builder->repeat(plan.size, [&](Value) {
      const Value roll = roll_one(*plan.pool);
      builder->when(builder->apply(Op::Less, {roll, builder->constant(kept)}),
                    [&] { visit(face_of(roll)); });
    });
  }

  Value joined(const PoolCounts& counts, const Reading& chain) {
    const ir::Range range = function->code[chain.at].range;
    const Value result = builder->local(0, range.joined({}));
    const Value is_found = builder->local(0, ir::Range::yes_or_no());
    for (int32_t step = 0; step < counts.classes(); ++step) {
      const int32_t number = chain.fold == Op::Maximum ? counts.classes() - 1 - step : step;
      const Value face = builder->constant(counts.face_of(number));
      const auto count = [&] { return counts.count_of(*builder, builder->constant(number)); };
      if (chain.fold == Op::Add) {
        fold_copies(Op::Add, result, face, count());
        continue;
      }
      // The faces beyond the first that shows are left undecided.
      builder->when(builder->negate(builder->get(is_found)), [&] {
        builder->set(is_found, builder->negate(builder->equals(count(), 0)));
        builder->set(result, face);
      });
    }
    return builder->emit({.op = Op::Get, .operands = {result}, .range = range});
  }

  void fold(int32_t at) {
    const ir::Instruction& folding = function->code[at];
    Value times = builder->constant(1);
    for (const auto& [reading, counts, number] : together_) {
      if (folding.operands[0].index >= reading->from) continue;
      times = builder->apply(Op::Multiply,
                             {times, counts->count_of(*builder, builder->constant(number))});
    }
    fold_copies(static_cast<Op>(folding.detail), copy_of(folding.operands[0]),
                copy_of(folding.operands[1]), times);
  }

  void fold_copies(Op op, Value local, Value value, Value times) {
    if (op == Op::Add) {
      builder->fold(op, local, builder->apply(Op::Multiply, {value, times}));
    } else {
      builder->when(builder->negate(builder->equals(times, 0)),
                    [&] { builder->fold(op, local, value); });
    }
  }

  ir::Program* program_;
  const Structure* code_;
  std::list<Plan> plans_;
  std::map<int32_t, Plan*> starts_;
  std::map<int32_t, Plan*> notes_;
  std::map<int32_t, std::pair<const Plan*, const Reading*>> readings_;
  /// By variable.
  std::map<int32_t, std::pair<const Plan*, const Reading*>> tallies_;
  std::set<int32_t> replaced_;
  std::vector<Together> together_;
};

using FindPools = std::vector<Pool> (*)(const ir::Program&, const Structure&);

bool rewrite_pools(ir::Program& program, ir::Function& function, FindPools find) try {
  const Structure code(function);
  const std::vector<Pool> pools = find(program, code);
  ir::Budget budget(kMostWrittenParts + (int64_t{2} * function.size()));
  ir::Builder builder(program, function.name, &budget);
  PoolRewriter rewriter(builder, program, code, pools);
  if (!rewriter.has_any()) return false;
  function = rewriter.copy_all();
  ir::remove_dead_code(function);
  return true;
} catch (const ir::Budget::Spent&) {
  return false;
}

}  // namespace

bool take_by_counts(ir::Program& program) {
  bool has_changed = loosen_piles(program);
  for (ir::Function* function : program.all_functions()) {
    has_changed |= fold_additions(program, *function);
    const auto has = [&](Op op) {
      return std::ranges::find(function->code, op, &ir::Instruction::op) != function->code.end();
    };
    const int64_t rolls = std::ranges::count(function->code, Op::Roll, &ir::Instruction::op);
    if (rolls == 0 || rolls * function->size() > kMostSearched) continue;
    // Notes become tallies, and a tally can be a reading of a throw, so the order matters.
    for (const FindPools find : {find_noted_pools, find_thrown_pools, find_tallied_pools}) {
      const bool may_have_any =
          find == find_thrown_pools ? has(Op::Face) : !scratch_accesses(program, *function).empty();
      has_changed |= may_have_any && rewrite_pools(program, *function, find);
    }
  }
  return has_changed;
}

}  // namespace muster::solver
