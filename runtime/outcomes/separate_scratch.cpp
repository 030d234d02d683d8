#include "runtime/outcomes/separate_scratch.h"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "runtime/passes/copier.h"

namespace muster::outcomes {
namespace {

using ir::Op;

/// It decides which results a seed produces, and so cannot change.
constexpr int32_t kMostOwnersParted = 16;

class ScratchSeparator final : public ir::Copier {
 public:
  ScratchSeparator(ir::Builder& into, const ir::Function& from, ir::Program& program)
      : Copier(into, from), program_(&program) {
    for (int32_t at = 0; at < from.size(); ++at) {
      if (!uses_scratch(from.code[at])) continue;
      uses_.try_emplace(from.code[at].subject, Uses{at, at}).first->second.last = at;
    }
  }

  bool has_any() const { return !uses_.empty(); }

 private:
  struct Uses {
    int32_t first;
    int32_t last;
  };

  bool uses_scratch(const ir::Instruction& instruction) const {
    const Op op = instruction.op;
    return (op == Op::Load || op == Op::Store || op == Op::Draw) &&
           program_->variables[instruction.subject].role == ir::Variable::Role::Scratch;
  }

  bool picks_among_what_it_owns(int32_t opener) const {
    const ir::Instruction& loop = function->code[opener];
    if (loop.op != Op::Each || !loop.operands.empty() || is_in_parted_loop_ ||
        program_->kinds[loop.subject].size() > kMostOwnersParted) {
      return false;
    }
    const auto body = std::span(function->code).first(loop.end).subspan(opener);
    const auto picks = [&](const ir::Instruction& each) {
      return each.op == Op::Draw && uses_scratch(each);
    };
    const auto goes_through_owned = [&](const ir::Instruction& each) {
      return each.op == Op::Each && !each.operands.empty() && each.operands[0].index == opener;
    };
    return std::ranges::any_of(body, picks) && std::ranges::any_of(body, goes_through_owned);
  }

  void write_turn_by_turn(int32_t opener) {
    const ir::Instruction& loop = function->code[opener];
    is_in_parted_loop_ = true;
    for (int32_t entity = 0; entity < program_->kinds[loop.subject].size(); ++entity) {
      std::erase_if(own_, [&](const auto& each) {
        const auto [first, last] = uses_.at(each.first);
        return opener < first && last < loop.end;
      });
      copies[opener] = builder->constant(entity);
      copy(opener + 1, loop.end);
    }
    is_in_parted_loop_ = false;
  }

  void write(int32_t at) override {
    if (picks_among_what_it_owns(at)) {
      write_turn_by_turn(at);
    } else if (uses_scratch(function->code[at])) {
      ir::Instruction use = translated(at);
      const auto [entry, is_new] = own_.try_emplace(use.subject);
      if (is_new) entry->second = ir::append(program_->variables, program_->variables[use.subject]);
      use.subject = entry->second;
      copies[at] = builder->emit(std::move(use));
    } else {
      Copier::write(at);
    }
  }

  ir::Program* program_;
  /// By the variables as they were.
  std::map<int32_t, Uses> uses_;
  std::map<int32_t, int32_t> own_;
  bool is_in_parted_loop_ = false;
};

}  // namespace

void separate_scratch(ir::Program& program) {
  for (ir::Function* function : program.all_functions()) {
    ir::Builder builder(program, function->name);
    ScratchSeparator separator(builder, *function, program);
    if (separator.has_any()) *function = separator.copy_all();
  }
}

}  // namespace muster::outcomes
