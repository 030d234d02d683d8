#include "runtime/solver/card_loops.h"

#include <algorithm>
#include <map>
#include <set>

#include "runtime/pools/deals.h"
#include "runtime/pools/loops.h"

namespace muster::solver {
namespace {

using ir::Op;

class CardLoopExaminer {
 public:
  CardLoopExaminer(const ir::Program& program, const Structure& code, int32_t loop,
                   const std::vector<int32_t>& own)
      : program_(&program),
        code_(&code),
        loop_(loop),
        own_(own.begin(), own.end()),
        copies_(own.front()) {}

  CardLoop examine() {
    CardLoop found;
    for (int32_t at = loop_ + 1; at < (*code_)[loop_].end; ++at) {
      const ir::Instruction& instruction = (*code_)[at];
      const bool is_inner = ir::sets_local(instruction.op) && instruction.operands[0].index > loop_;
      if (ir::has_effect(instruction.op) && !is_inner) found.effects.push_back(at);
    }
    found.is_additive =
        (*code_)[copies_].op == Op::Load && code_->parents[copies_] == loop_ &&
        std::ranges::all_of(found.effects, [&](int32_t at) { return is_additive(at); }) &&
        std::ranges::all_of(code_->uses[copies_], [&](int32_t at) { return uses_linearly(at); }) &&
        !reads_what_it_writes();
    return found;
  }

 private:
  bool is_copies(ir::Value value) const { return value.index == copies_; }

  bool is_test_for_none(int32_t at) const {
    const ir::Instruction& test = (*code_)[at];
    return test.op == Op::Equal && is_copies(test.operands[0]) &&
           code_->constant(test.operands[1]) == 0;
  }

  bool is_guard(int32_t block) const {
    return (*code_)[block].op == Op::If && code_->operand(block, 0).op == Op::Not &&
           is_test_for_none(code_->operand(block, 0).operands[0].index);
  }

  bool is_for_each_copy(int32_t block) const {
    return (*code_)[block].op == Op::Repeat && is_copies((*code_)[block].operands[0]);
  }

  /// How many factors of the value are the number of copies.
  int32_t degree_of(ir::Value value) const {
    const ir::Instruction& source = (*code_)[value.index];
    if (source.op != Op::Multiply) return is_copies(value) ? 1 : 0;
    return (is_copies(source.operands[0]) ? 1 : 0) + (is_copies(source.operands[1]) ? 1 : 0);
  }

  bool is_additive(int32_t at) {
    bool is_guarded = false;
    int32_t times_copies = 0;
    for (int32_t block = code_->parents[at]; block != loop_; block = code_->parents[block]) {
      is_guarded |= is_guard(block);
      times_copies += is_for_each_copy(block) ? 1 : 0;
    }
    const ir::Instruction& effect = (*code_)[at];
    if (!is_guarded) return false;
    if (effect.op == Op::Check) return true;
    if (effect.op == Op::Store) {
      const auto moved = own_.contains(at) ? cards_moved_by(*code_, at) : std::nullopt;
      moves_cards_ = true;
      if (!moved || !is_copies(*moved) || code_->is_repeated_in(loop_, at)) return false;
      in_moves_.insert(effect.operands[1].index);
      return true;
    }
    if (effect.op != Op::Fold) return false;
    const auto fold = static_cast<Op>(effect.detail);
    if (folds_.try_emplace(effect.operands[0], fold).first->second != fold) return false;
    return fold != Op::Add || times_copies + degree_of(effect.operands[1]) == 1;
  }

  bool is_outer_sum(int32_t at) const {
    const ir::Instruction& fold = (*code_)[at];
    return fold.op == Op::Fold && static_cast<Op>(fold.detail) == Op::Add &&
           fold.operands[0].index < loop_;
  }

  bool uses_linearly(int32_t at) const {
    const std::vector<int32_t>& uses = code_->uses[at];
    if (is_test_for_none(at) || is_outer_sum(at) || in_moves_.contains(at)) return true;
    if ((*code_)[at].op == Op::Multiply) {
      return std::ranges::all_of(uses, [&](int32_t use) { return is_outer_sum(use); });
    }
    if (!is_for_each_copy(at) || !uses.empty()) return false;
    // A local that outlasts one copy could count them.
    for (int32_t inner = at + 1; inner < (*code_)[at].end; ++inner) {
      if (!ir::sets_local((*code_)[inner].op)) continue;
      const int32_t local = (*code_)[inner].operands[0].index;
      if (local > loop_ && local < at) return false;
    }
    return true;
  }

  bool reads_what_it_writes() const {
    const int32_t deck = program_->variables[(*code_)[copies_].subject].deck;
    for (int32_t at = loop_ + 1; at < (*code_)[loop_].end; ++at) {
      const ir::Instruction& read = (*code_)[at];
      if (read.op == Op::Get && folds_.contains(read.operands[0])) return true;
      if (read.op != Op::Load || at == copies_ || program_->variables[read.subject].deck != deck) {
        continue;
      }
      const std::vector<int32_t>& uses = code_->uses[at];
      const bool is_in_move = uses.size() == 1 && in_moves_.contains(uses.front());
      if (!is_in_move && (moves_cards_ || own_.contains(at))) return true;
    }
    return false;
  }

  const ir::Program* program_;
  const Structure* code_;
  int32_t loop_;
  std::set<int32_t> own_;
  /// The load of how many cards there are of the type in hand.
  int32_t copies_;
  bool moves_cards_ = false;
  /// The sums and differences that move them.
  std::set<int32_t> in_moves_;
  Folds folds_;
};

}  // namespace

CardLoop examine_card_loop(const ir::Program& program, const Structure& code, int32_t loop,
                           const std::vector<int32_t>& own) {
  return CardLoopExaminer(program, code, loop, own).examine();
}

}  // namespace muster::solver
