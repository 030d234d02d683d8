#include "runtime/passes/twin_branches.h"

#include <algorithm>
#include <optional>
#include <span>

#include "runtime/passes/copier.h"
#include "runtime/passes/dead_code.h"

namespace muster::ir {
namespace {

bool has_chance(const Function& function, int32_t opener) {
  return std::ranges::any_of(
      std::span(function.code).first(function.code[opener].end).subspan(opener), is_chance,
      &Instruction::op);
}

/// The `If` that follows with the opposite condition, if both have chance in them.
std::optional<int32_t> twin_of(const Function& function, int32_t at) {
  const Instruction& branch = function.code[at];
  if (branch.op != Op::If) return std::nullopt;
  int32_t next = branch.end + 1;
  while (next < function.size() && is_pure(function.code[next].op)) ++next;
  if (next == function.size() || function.code[next].op != Op::If) return std::nullopt;
  const auto negates = [&](Value a, Value b) {
    return function[a].op == Op::Not && function[a].operands[0] == b;
  };
  const Value first = branch.operands[0];
  const Value second = function.code[next].operands[0];
  const bool are_twins = (negates(first, second) || negates(second, first)) &&
                         has_chance(function, at) && has_chance(function, next);
  return are_twins ? std::optional(next) : std::nullopt;
}

class TwinJoiner final : public Copier {
 public:
  using Copier::Copier;

 private:
  /// What is left to copy of one way.
  struct Way {
    Value condition;
    int32_t at;
    int32_t end;
  };

  void write(int32_t at) override {
    if (at <= joined_until_) return;
    const std::optional<int32_t> twin = twin_of(*function, at);
    if (!twin) {
      Copier::write(at);
      return;
    }
    copy(function->code[at].end + 1, *twin);
    const auto way_of = [&](int32_t branch) {
      return Way{copy_of(function->code[branch].operands[0]), branch + 1,
                 function->code[branch].end};
    };
    join(way_of(at), way_of(*twin));
    joined_until_ = function->code[*twin].end;
  }

  void join(Way a, Way b) {
    const int32_t joined_before = joined_until_;
    while (pass_pure(a) && pass_pure(b) && are_alike(a.at, b.at)) {
      const Instruction shared = translated(a.at);
      builder->at(shared.span);
      if (opens_block(shared.op)) {
        open_block(shared, [&](Value counter) {
          copies[a.at] = copies[b.at] = counter;
          join({a.condition, a.at + 1, shared.end},
               {b.condition, b.at + 1, function->code[b.at].end});
        });
        a.at = shared.end;
        b.at = function->code[b.at].end;
      } else {
        copies[a.at] = copies[b.at] = builder->emit(shared);
      }
      ++a.at;
      ++b.at;
    }
    for (const Way& way : {a, b}) builder->when(way.condition, [&] { copy(way.at, way.end); });
    joined_until_ = joined_before;
  }

  /// A pure value does no harm on the other way. Returns whether there is any more.
  bool pass_pure(Way& way) {
    for (; way.at < way.end && is_pure(function->code[way.at].op); ++way.at)
      copy(way.at, way.at + 1);
    return way.at < way.end;
  }

  bool are_alike(int32_t first, int32_t second) const {
    const Instruction a = translated(first);
    const Instruction b = translated(second);
    // A fault says where it happened.
    return a.op == b.op && a.operands == b.operands && a.subject == b.subject &&
           a.detail == b.detail && a.stream == b.stream && a.range == b.range &&
           (a.op != Op::Check || a.span == b.span);
  }

  int32_t joined_until_ = -1;
};

}  // namespace

void join_twin_branches(Program& program) {
  for (Function* function : program.all_functions()) {
    bool has_twins = false;
    for (int32_t at = 0; at < function->size() && !has_twins; ++at)
      has_twins = twin_of(*function, at).has_value();
    if (!has_twins) continue;
    Builder builder(program, function->name);
    *function = TwinJoiner(builder, *function).copy_all();
    remove_dead_code(*function);
  }
}

}  // namespace muster::ir
