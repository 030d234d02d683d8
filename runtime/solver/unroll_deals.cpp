// Loops that deal cards.
#include <numeric>

#include "runtime/pools/deals.h"
#include "runtime/pools/pool.h"
#include "runtime/solver/unroller.h"

namespace muster::solver {

using ir::Op;
using ir::Value;

namespace {

/// With fewer cards than this, of more types, it is quicker to draw each than to go through the
/// types.
constexpr int32_t kFewCards = 4;

}  // namespace

bool Unroller::copy_as_deal(Value count, int32_t opener) {
  if (!draw_that_deals(*program_, *function_, opener)) return false;
  if (!structure_) structure_.emplace(*function_);
  const std::optional<int32_t> draw = draw_in_any_order(*program_, *structure_, opener);
  if (!draw) return false;
  const ir::Instruction& drawing = function_->code[*draw];
  const ir::Variable& pile = program_->variables[drawing.subject];
  const std::vector<int32_t> types = types_left(pile.deck, pile.width);
  const bool is_quicker = builder_.range(count).high >= kFewCards || std::ssize(types) <= kFewCards;
  if (!is_quicker || std::ssize(types) > kMostCountedFaces) return false;
  const auto copies_of = [&](int32_t type) {
    return builder_.load(drawing.subject,
                         builder_.constant((*function_)[drawing.operands[0]].subject + type));
  };
  const Value unseen = builder_.local(0, pile.range);
  for (const int32_t type : types) builder_.fold(Op::Add, unseen, copies_of(type));
  // The rules say what happens when the pile runs out.
  const Value runs_out = builder_.apply(Op::Less, {builder_.get(unseen), count});
  copy_loop(builder_.select(runs_out, count, builder_.constant(0)), opener);
  const ir::Range cards{0, builder_.range(count).high};
  const Value to_deal = builder_.local(0, cards);
  builder_.set(to_deal, builder_.select(runs_out, builder_.constant(0), count));
  for (const int32_t type : types) {
    builder_.turn_of_loop(kPartOfDeal, type, opener, [&] {
      const Value own = copies_of(type);
      const Value dealt =
          builder_.emit({.op = Op::Hits,
                         .operands = {builder_.get(to_deal), own, builder_.get(unseen)},
                         .detail = ir::kWithoutReplacement,
                         .range = cards});
      const auto take = [&](Value local, Value taken) {
        builder_.fold(Op::Add, local, builder_.apply(Op::Subtract, {builder_.constant(0), taken}));
      };
      take(to_deal, dealt);
      take(unseen, own);
      dealt_ = type;
      copy_loop(dealt, opener);
      dealt_.reset();
    });
  }
  return true;
}

std::vector<int32_t> Unroller::types_left(int32_t deck, int32_t count) const {
  std::vector<int32_t> types(std::max(count, 0));
  std::iota(types.begin(), types.end(), 0);
  if (merged != nullptr && merged->contains(deck)) {
    std::erase_if(types, [&](int32_t type) { return merged->at(deck)[type] != type; });
  }
  return types;
}

}  // namespace muster::solver
