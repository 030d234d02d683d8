#include "runtime/jit/chance.h"

#include <algorithm>
#include <bit>

namespace muster::jit {
namespace {

using llvm::CmpInst;
using llvm::Instruction;

/// Up to this many weights, a draw is written out in full so that they stay in registers.
constexpr int32_t kMostUnrolledWeights = 6;

}  // namespace

std::set<ir::Stream> streams_in(const ir::Function& function, int32_t opener) {
  std::set<ir::Stream> streams;
  for (int32_t at = opener; at < function.code[opener].end; ++at) {
    if (ir::is_chance(function.code[at].op)) streams.insert(function.code[at].stream);
  }
  return streams;
}

Lanes Chance::roll(const ir::Dice& dice, ir::Stream stream, const Lanes& mask) {
  LaneBuilder& l = *lanes_;
  if (dice.throws() == 1) return l.spread(l.constant(0));
  if (std::has_single_bit(static_cast<uint32_t>(dice.throws()))) return next_word(stream, mask);
  return word_below(dice.words_per_throw() * dice.throws(), stream, mask);
}

Lanes Chance::word_below(uint32_t limit, ir::Stream stream, const Lanes& mask) {
  LaneBuilder& l = *lanes_;
  return accepted_word(stream, mask, [&](const Lanes& word, const Lanes& drawing) {
    return l.both(drawing,
                  l.compare(CmpInst::ICMP_UGE, word, l.constant(static_cast<int32_t>(limit))));
  });
}

Lanes Chance::throw_of(const ir::Dice& dice, const Lanes& word) {
  if (dice.throws() == 1) return word;
  // A lane can run on with a word that was turned down, and its throw can be an index.
  return lanes_->minimum(
      lanes_->binary(Instruction::UDiv, word,
                     lanes_->constant(static_cast<int32_t>(dice.words_per_throw()))),
      lanes_->constant(dice.throws() - 1));
}

Lanes Chance::reaches(const Lanes& word, const Lanes& first) {
  LaneBuilder& l = *lanes_;
  const Lanes last_short = l.binary(Instruction::Sub, first, l.constant(1));
  if (l.target().has_mask_registers()) return l.compare(CmpInst::ICMP_UGT, word, last_short);
  // The other processors compare only with a sign. All of a word's thresholds share its flipping.
  const auto flipped = [&](const Lanes& each) {
    return l.binary(Instruction::Xor, each, l.constant(INT32_MIN));
  };
  return l.compare(CmpInst::ICMP_SGT, l.opaque(flipped(word)), flipped(last_short));
}

Lanes Chance::lies_between(const Lanes& word, const Lanes& first, const Lanes& end) {
  LaneBuilder& l = *lanes_;
  // The first word becomes the lowest number with a sign.
  const Lanes shift = l.binary(Instruction::Sub, l.constant(INT32_MIN), first);
  return l.compare(CmpInst::ICMP_SLT, l.opaque(l.binary(Instruction::Add, word, shift)),
                   l.binary(Instruction::Add, end, shift));
}

Number Chance::number_below(const Number& bound, ir::Stream stream, const Lanes& mask,
                            Drawers drawers) {
  LaneBuilder& l = *lanes_;
  Numbers n(l);
  // With a bound of 1 the product's high half is 0 whatever the word, so none is needed.
  const Lanes drawing = l.both(mask, n.compare(CmpInst::ICMP_SGT, bound, n.constant(1)));
  if (drawers == Drawers::Some || l.target().has_mask_registers())
    return {accepted_below(bound, stream, drawing), bound.range};
  return {l.either_way(
              l.ir().CreateNot(l.any(l.negate(drawing))),
              [&] { return accepted_below(bound, stream, l.all()); },
              [&] { return accepted_below(bound, stream, drawing); }),
          bound.range};
}

Lanes Chance::accepted_below(const Number& limit, ir::Stream stream, const Lanes& mask) {
  LaneBuilder& l = *lanes_;
  const Lanes bound = Numbers(l).words(limit);
  auto& ir = l.ir();
  const Lanes word = accepted_word(stream, mask, [&](const Lanes& candidate, const Lanes& drawing) {
    const Lanes low = l.binary(Instruction::Mul, candidate, bound);
    const Lanes rejected = l.cell(l.both(drawing, l.compare(CmpInst::ICMP_ULT, low, bound)));
    l.branch(
        l.any(l.read(rejected)),
        [&] {
          // This is 2^32 mod bound. Doubles hold it exactly, and unlike integers they divide in
          // vectors.
          const Lanes spare = l.zip(bound, bound, [&](llvm::Value* divisor, llvm::Value*) {
            llvm::Type* real = divisor->getType()->getWithNewType(ir.getDoubleTy());
            llvm::Value* safe = ir.CreateBinaryIntrinsic(
                llvm::Intrinsic::smax, divisor, llvm::ConstantInt::get(divisor->getType(), 3));
            llvm::Value* times =
                ir.CreateFDiv(llvm::ConstantFP::get(real, 0x1p32), ir.CreateSIToFP(safe, real));
            return ir.CreateNeg(ir.CreateMul(ir.CreateFPToSI(times, divisor->getType()), safe));
          });
          const Lanes uneven = l.compare(CmpInst::ICMP_SGT, bound, l.constant(2));
          l.write(rejected,
                  l.both(l.both(drawing, uneven), l.compare(CmpInst::ICMP_ULT, low, spare)));
        },
        true);
    return l.read(rejected);
  });
  return l.wide_product(word, bound).second;
}

Number Chance::draw(llvm::function_ref<Number(llvm::Value* index)> weight_at, int32_t count,
                    int32_t heaviest, ir::Stream stream, const Lanes& mask, Drawers drawers) {
  LaneBuilder& l = *lanes_;
  Numbers n(l);
  const auto plus = [&](const Number& cell, const Number& amount) {
    return n.combine(ir::Op::Add, n.read(cell), amount, cell.range);
  };
  const auto each_weight = [&](int32_t weights, llvm::function_ref<void(const Number&)> visit) {
    const auto visit_at = [&](llvm::Value* at) { visit(weight_at(at)); };
    if (count <= kMostUnrolledWeights) {
      for (int32_t at = 0; at < weights; ++at) visit_at(l.ir().getInt32(at));
    } else {
      l.count_up(l.ir().getInt32(0), l.ir().getInt32(weights), visit_at);
    }
  };
  const Number zero = n.constant(0);
  const ir::Range sums{0, std::max(ir::saturate(int64_t{heaviest} * count), 1)};

  const Number sum = n.cell(0, sums, true);
  each_weight(count, [&](const Number& weight) { n.write(sum, plus(sum, weight)); });
  const Number total = n.read(sum);
  const Number index = n.cell(0, ir::Range::indices(count), true);
  const auto find_index = [&] {
    const Number drawn = n.cell(0, sums, true);
    n.write(drawn, number_below(total, stream, mask, drawers));
    n.write(sum, zero);
    each_weight(count - 1, [&](const Number& weight) {
      n.write(sum, plus(sum, weight));
      const Lanes is_beyond = n.compare(CmpInst::ICMP_SLE, n.read(sum), n.read(drawn));
      n.write(index, l.target().has_mask_registers()
                         ? n.select(is_beyond, plus(index, n.constant(1)), n.read(index))
                         : plus(index, {is_beyond, ir::Range::yes_or_no()}));
    });
  };
  const Lanes is_empty = n.equals(total, zero);
  if (count <= kMostUnrolledWeights) {
    find_index();
  } else {
    l.branch(l.any(l.both(mask, l.negate(is_empty))), find_index);
  }
  return n.select(is_empty, n.constant(ir::kNone), n.read(index));
}

}  // namespace muster::jit
