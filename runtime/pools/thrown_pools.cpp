// Pools that are thrown in handfuls. Their faces and totals are joined up by chains of one
// operation.
#include <algorithm>
#include <set>

#include "runtime/pools/pool.h"

namespace muster::solver {
namespace {

using ir::Op;

/// The language names the first three dice of a throw.
constexpr int32_t kMostReadByPlace = 3;

/// A value that joins up a run of dice, which are numbered through the whole function.
struct Chain {
  int32_t first = 0;
  int32_t end = 0;
  /// `Face` for one die. `Select` is for the die whose place a loop has reached.
  Op op = Op::Face;
  int32_t loop = ir::kNoId;

  bool is_within(const Chain& other) const { return first >= other.first && end <= other.end; }
};

/// In ascending order, or none unless all of the dice have the same.
std::vector<int32_t> faces_of_each(const ir::Dice& dice) {
  for (int32_t die = 1; die < dice.count(); ++die) {
    if (dice.faces(die) != dice.faces(0)) return {};
  }
  return dice.faces(0);
}

class ThrowFinder {
 public:
  ThrowFinder(const ir::Program& program, const Structure& code)
      : program_(&program), code_(&code) {
    for (int32_t at = 0; at < code.function->size(); ++at) examine(at);
  }

  std::vector<Pool> pools() const {
    std::set<std::pair<int32_t, int32_t>> runs;
    for (const auto& [at, chain] : chains_) {
      const auto& uses = code_->uses[at];
      const bool ends_here =
          std::ranges::any_of(uses, [&](int32_t use) { return !chains_.contains(use); });
      if (ends_here && chain.op != Op::Face && chain.op != Op::Add) {
        runs.emplace(chain.first, chain.end);
      }
    }
    std::vector<Pool> found;
    int32_t taken = 0;
    for (const auto& [first, end] : runs) {
      std::optional<Pool> pool = first < taken ? std::nullopt : pool_of({first, end});
      if (!pool) continue;
      found.push_back(std::move(*pool));
      taken = end;
    }
    return found;
  }

 private:
  void examine(int32_t at) {
    const ir::Instruction& instruction = (*code_)[at];
    const Op op = instruction.op;
    if (op == Op::Roll) {
      rolls_[dice_] = at;
      first_dice_[at] = dice_;
      dice_ += program_->dice[instruction.subject].count();
    } else if ((op == Op::Face || op == Op::Total) &&
               first_dice_.contains(instruction.operands[0].index)) {
      const int32_t first = first_dice_[instruction.operands[0].index];
      chains_[at] =
          op == Op::Face
              ? Chain{first + instruction.detail, first + instruction.detail + 1}
              : Chain{first, first + program_->dice[instruction.subject].count(), Op::Add};
    } else if (op == Op::Add || op == Op::Maximum || op == Op::Minimum) {
      join(at, instruction.operands[0], instruction.operands[1], ir::kNoId);
    } else if (op == Op::Select && code_->operand(at, 0).op == Op::Equal) {
      const std::vector<ir::Value>& compared = code_->operand(at, 0).operands;
      const auto before = chains_.find(instruction.operands[2].index);
      if (before != chains_.end() && (*code_)[compared[0].index].op == Op::Repeat &&
          code_->constant(compared[1]) == before->second.end - before->second.first) {
        join(at, instruction.operands[2], instruction.operands[1], compared[0].index);
      }
    }
  }

  void join(int32_t at, ir::Value earlier, ir::Value later, int32_t loop) {
    const auto a = chains_.find(earlier.index);
    const auto b = chains_.find(later.index);
    if (a == chains_.end() || b == chains_.end() || a->second.end != b->second.first) return;
    const Op op = (*code_)[at].op;
    const auto fits = [&](const Chain& part) {
      return part.op == Op::Face || (part.op == op && part.loop == loop);
    };
    if (fits(a->second) && fits(b->second) && (op != Op::Select || b->second.op == Op::Face)) {
      chains_[at] = {a->second.first, b->second.end, op, loop};
    }
  }

  std::optional<Pool> pool_of(const Chain& all) const {
    if (!rolls_.contains(all.first) || (all.end != dice_ && !rolls_.contains(all.end))) {
      return std::nullopt;
    }
    Pool pool{.start = rolls_.at(all.first), .fixed_size = all.end - all.first};
    const std::vector<int32_t> faces = faces_of_each(program_->dice[(*code_)[pool.start].subject]);
    pool.all_ways = static_cast<int32_t>(faces.size());
    for (const int32_t face : faces) {
      if (pool.faces.empty() || pool.faces.back() != face) {
        pool.faces.push_back(face);
        pool.ways.push_back(0);
      }
      ++pool.ways.back();
    }
    for (auto roll = rolls_.find(all.first); roll != rolls_.lower_bound(all.end); ++roll) {
      const int32_t at = roll->second;
      if (faces.empty() || code_->parents[at] != code_->parents[pool.start] ||
          faces_of_each(program_->dice[(*code_)[at].subject]) != faces || !only_joins(at, all)) {
        return std::nullopt;
      }
      if (at != pool.start) pool.replaced.push_back(at);
    }
    for (auto chain = chains_.lower_bound(pool.start); chain != chains_.end(); ++chain) {
      if (chain->second.is_within(all) && !take_in(chain->first, all, pool)) return std::nullopt;
    }
    const bool is_worth_it = pool.by_place.empty() || pool.fixed_size > kMostReadByPlace;
    return is_worth_it ? std::optional(pool) : std::nullopt;
  }

  bool only_joins(int32_t at, const Chain& all) const {
    return std::ranges::all_of(code_->uses[at], [&](int32_t use) {
      const auto longer = chains_.find(use);
      return longer != chains_.end() && longer->second.is_within(all);
    });
  }

  /// Says whether the chain reads the dice only as a whole.
  bool take_in(int32_t at, const Chain& all, Pool& pool) const {
    const Chain& chain = chains_.at(at);
    if (chain.op == Op::Face && !only_joins(at, all)) {
      pool.by_place[at] = chain.first;
      return chain.end - all.first <= kMostReadByPlace;
    }
    if (!all.is_within(chain)) {
      pool.replaced.push_back(at);
      return only_joins(at, all);
    }
    if (chain.op != Op::Select) {
      pool.readings.push_back({.sort = Reading::Sort::Chain, .at = at, .fold = chain.op});
      return true;
    }
    const ir::Instruction& loop = (*code_)[chain.loop];
    if (code_->parents[at] != chain.loop || chain.loop < pool.start ||
        code_->constant(loop.operands[0]) != pool.fixed_size) {
      return false;
    }
    // Before the face there is only what chooses it, and nothing else sees the place.
    for (int32_t before = chain.loop; before < at; ++before) {
      const std::vector<int32_t>& uses = code_->uses[before];
      const Op op = (*code_)[before].op;
      if (op == Op::Constant) continue;
      if ((before > chain.loop && !ir::is_pure(op)) || (!uses.empty() && uses.back() > at)) {
        return false;
      }
    }
    pool.readings.push_back(reading_by_loop(
        *program_, *code_, {.at = chain.loop, .from = at + 1, .to = loop.end, .face = {at}},
        pool.faces));
    return true;
  }

  const ir::Program* program_;
  const Structure* code_;
  int32_t dice_ = 0;
  /// The roll that each handful's first die is in, and the other way round.
  std::map<int32_t, int32_t> rolls_;
  std::map<int32_t, int32_t> first_dice_;
  std::map<int32_t, Chain> chains_;
};

}  // namespace

std::vector<Pool> find_thrown_pools(const ir::Program& program, const Structure& code) {
  return ThrowFinder(program, code).pools();
}

}  // namespace muster::solver
