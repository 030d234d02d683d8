#include "runtime/jit/kernel.h"

#include <algorithm>
#include <map>

#include "runtime/jit/bands.h"
#include "runtime/jit/module.h"
#include "runtime/jit/uniformity.h"

namespace muster::jit {
namespace {

using ir::Op;
using llvm::CmpInst;
using llvm::Instruction;

/// A block of up to this many plain instructions runs under its mask even if no lane wants it,
/// since a branch that cannot be predicted costs more.
constexpr int32_t kLongestUnskippedBlock = 24;

/// A larger frame is outside the first cache, where a needless store costs more than a branch.
constexpr size_t kNearFrameBytes = size_t{64} << 10U;

/// Up to this many slots, visiting each is quicker than a gather or a scatter.
constexpr int64_t kMostVisitedSlots = 6;

class KernelWriter {
 public:
  KernelWriter(LaneBuilder& lanes, Surroundings& surroundings, const ir::Program& program,
               const ir::SlotLayout& layout, const ir::Function& function, Lanes mask)
      : l_(lanes),
        around_(surroundings),
        program_(program),
        layout_(layout),
        function_(function),
        varying_(find_varying(function)),
        values_(function.code.size()),
        mask_(std::move(mask)) {}

  std::vector<Lanes> write() {
    write_range(0, function_.size());
    std::vector<Lanes> results;
    const ir::Instruction& last = function_.code.back();
    for (size_t at = 0; at < last.operands.size() && last.op == Op::Result; ++at) {
      results.push_back(number(last, at));
    }
    return results;
  }

 private:
  Lanes number(const ir::Instruction& instruction, size_t operand) {
    return l_.as_number(l_.in_hand(values_[instruction.operands[operand].index]));
  }
  Lanes truth(const ir::Instruction& instruction, size_t operand) {
    return l_.as_mask(l_.in_hand(values_[instruction.operands[operand].index]));
  }
  ir::Range range(const ir::Instruction& instruction, size_t operand) const {
    return function_[instruction.operands[operand]].range;
  }

  void write_range(int32_t from, int32_t to) {
    for (int32_t at = from; at < to; ++at) {
      const ir::Instruction& instruction = function_.code[at];
      if (instruction.op == Op::If) {
        write_if(at, truth(instruction, 0));
      } else if (instruction.op == Op::Each) {
        write_each(at);
      } else if (instruction.op == Op::Repeat) {
        write_repeat(at);
      } else {
        values_[at] = ir::is_pure(instruction.op) ? write_pure(instruction) : write_effect(at);
      }
      if (ir::opens_block(instruction.op)) at = instruction.end;
    }
  }

  void write_block(int32_t opener, const Lanes& mask) {
    const Lanes outer = mask_;
    mask_ = mask;
    write_range(opener + 1, function_.code[opener].end);
    mask_ = outer;
  }

  bool holds_any(int32_t opener, std::initializer_list<Op> ops) const {
    return std::any_of(
        function_.code.begin() + opener + 1, function_.code.begin() + function_.code[opener].end,
        [&](const ir::Instruction& inner) { return std::ranges::count(ops, inner.op) > 0; });
  }

  bool worth_skipping(int32_t opener) const {
    const auto scatters = [&](const ir::Instruction& inner) {
      return inner.op == Op::Store && varying_[inner.operands[0].index] &&
             range(inner, 0).width() > kMostVisitedSlots;
    };
    const int32_t end = function_.code[opener].end;
    const bool is_far =
        layout_.initial.size() * l_.target().lanes() * sizeof(int32_t) > kNearFrameBytes;
    return end - opener > kLongestUnskippedBlock ||
           (is_far && !l_.is_on_one_vector() && holds_any(opener, {Op::Store})) ||
           std::any_of(function_.code.begin() + opener, function_.code.begin() + end, scatters) ||
           holds_any(opener, {Op::Roll, Op::Draw, Op::Each, Op::Repeat});
  }

  /// Writes a block that some lane wants.
  void write_wanted(int32_t opener, const Lanes& mask) {
    if (l_.is_on_one_vector() || holds_any(opener, {Op::Each, Op::Repeat})) {
      write_block(opener, mask);
    } else {
      l_.one_vector_at_a_time([&] { write_block(opener, l_.in_hand(mask)); });
    }
  }

  void write_if(int32_t opener, const Lanes& condition) {
    if (is_uniform(condition)) {
      l_.branch(condition.front(), [&] { write_block(opener, mask_); });
      return;
    }
    const Lanes mask = l_.both(mask_, condition);
    if (worth_skipping(opener)) {
      l_.branch(l_.any(mask), [&] { write_wanted(opener, mask); });
    } else {
      write_wanted(opener, mask);
    }
  }

  void write_each(int32_t opener) {
    const ir::Instruction& each = function_.code[opener];
    const ir::Membership membership(program_, function_, each);
    const Lanes owner = each.operands.empty() ? l_.constant(0) : number(each, 0);
    const ir::Range owners = each.operands.empty() ? ir::Range{} : range(each, 0);
    const bool contiguous =
        owners.is_single() &&
        membership.starts[owners.low + 1] - membership.starts[owners.low] == each.range.width();

    if (contiguous || !is_uniform(owner)) {
      // Where lanes have different owners, each entity is offered to all and the mask decides.
      l_.count_up(l_.ir().getInt32(each.range.low), l_.ir().getInt32(each.range.high + 1),
                  [&](llvm::Value* entity) {
                    values_[opener] = {entity};
                    const Lanes its_owner =
                        contiguous
                            ? owner
                            : l_.lookup(program_.columns[each.detail].values, {entity}, mask_);
                    write_if(opener, l_.compare(CmpInst::ICMP_EQ, its_owner, owner));
                  });
    } else if (!membership.members.empty()) {
      const Lanes next_owner = l_.binary(Instruction::Add, owner, l_.constant(1));
      l_.count_up(l_.lookup(membership.starts, owner, mask_).front(),
                  l_.lookup(membership.starts, next_owner, mask_).front(), [&](llvm::Value* at) {
                    values_[opener] = l_.lookup(membership.members, {at}, mask_);
                    write_block(opener, mask_);
                  });
    }
  }

  void write_repeat(int32_t opener) {
    const Lanes count = number(function_.code[opener], 0);
    Lanes mask = mask_;
    l_.loop(
        l_.ir().getInt32(0),
        [&](llvm::Value* done) {
          const Lanes more = l_.compare(CmpInst::ICMP_SLT, {done}, count);
          if (is_uniform(more)) return more.front();
          mask = l_.both(mask_, more);
          return l_.any(mask);
        },
        [&](llvm::Value* done) {
          values_[opener] = {done};
          write_block(opener, mask);
        });
  }

  Lanes write_pure(const ir::Instruction& instruction) {
    switch (instruction.op) {
      case Op::Nothing: return {};
      case Op::Constant: return l_.constant(instruction.subject);
      case Op::Parameter:
      case Op::Turn: return around_.input(instruction);
      case Op::Multiply: return write_multiply(instruction);
      case Op::Divide: return write_divide(instruction);
      case Op::Equal: return write_equal(instruction);
      case Op::Less: return write_less(instruction);
      case Op::And: return l_.both(truth(instruction, 0), truth(instruction, 1));
      case Op::Or: return l_.binary(Instruction::Or, truth(instruction, 0), truth(instruction, 1));
      case Op::Not: return l_.negate(truth(instruction, 0));
      case Op::Select:
        return l_.select(truth(instruction, 0), number(instruction, 1), number(instruction, 2));
      case Op::Lookup:
        return write_lookup(program_.columns[instruction.subject].values, instruction);
      case Op::Band: return write_band(instruction, program_.bands[instruction.subject]);
      case Op::Total:
      case Op::Face: return write_dice_reading(instruction);
      default: return combine(instruction.op, number(instruction, 0), number(instruction, 1));
    }
  }

  Lanes combine(Op op, const Lanes& a, const Lanes& b) {
    if (op == Op::Minimum) return l_.minimum(a, b);
    if (op == Op::Maximum) return l_.maximum(a, b);
    return l_.binary(op == Op::Add ? Instruction::Add : Instruction::Sub, a,
                     is_uniform(a) ? b : l_.hide_one(b));
  }

  Lanes write_multiply(const ir::Instruction& instruction) {
    const int32_t most = ir::saturate(INT64_MAX);
    if (instruction.range.low > -most && instruction.range.high < most) {
      return l_.binary(Instruction::Mul, number(instruction, 0), number(instruction, 1));
    }
    auto& ir = l_.ir();
    return l_.zip(
        number(instruction, 0), number(instruction, 1), [&](llvm::Value* a, llvm::Value* b) {
          llvm::Type* wide = a->getType()->getWithNewBitWidth(64);
          llvm::Value* product = ir.CreateMul(ir.CreateSExt(a, wide), ir.CreateSExt(b, wide));
          product = ir.CreateBinaryIntrinsic(llvm::Intrinsic::smin, product,
                                             llvm::ConstantInt::getSigned(wide, most));
          product = ir.CreateBinaryIntrinsic(llvm::Intrinsic::smax, product,
                                             llvm::ConstantInt::getSigned(wide, -most));
          return ir.CreateTrunc(product, a->getType());
        });
  }

  Lanes write_divide(const ir::Instruction& instruction) {
    // A lane that is switched off can hold anything, and must not divide by zero.
    const Lanes divisor = l_.maximum(number(instruction, 1), l_.constant(1));
    const Lanes dividend = number(instruction, 0);
    auto& ir = l_.ir();
    Lanes truncated = l_.zip(dividend, divisor, [&](llvm::Value* a, llvm::Value* b) {
      if (range(instruction, 1).is_single() || !a->getType()->isVectorTy()) {
        return ir.CreateSDiv(a, b);
      }
      // Doubles divide 32-bit numbers exactly, and unlike integers they do it in vectors.
      llvm::Type* real = a->getType()->getWithNewType(ir.getDoubleTy());
      return ir.CreateFPToSI(ir.CreateFDiv(ir.CreateSIToFP(a, real), ir.CreateSIToFP(b, real)),
                             a->getType());
    });
    if (range(instruction, 0).low >= 0) return truncated;
    const Lanes too_high =
        l_.compare(CmpInst::ICMP_SGT, l_.binary(Instruction::Mul, truncated, divisor), dividend);
    return l_.binary(Instruction::Sub, truncated, l_.as_number(too_high));
  }

  /// Keeps only the entries that the index can reach, which often lets them fit in a register.
  Lanes write_lookup(const std::vector<int32_t>& column, const ir::Instruction& instruction) {
    const ir::Range reach = range(instruction, 0);
    const int32_t first = reach.high < l_.target().width ? 0 : reach.low;
    const std::vector<int32_t> table(column.begin() + first, column.begin() + reach.high + 1);
    return l_.lookup(table, l_.binary(Instruction::Sub, number(instruction, 0), l_.constant(first)),
                     mask_);
  }

  Lanes write_dice_reading(const ir::Instruction& instruction) {
    const ir::Dice& dice = program_.dice[instruction.subject];
    std::vector<int32_t> readings = dice.totals();
    bool counts_up = true;
    for (int32_t at = 0; at < dice.throws(); ++at) {
      if (instruction.op == Op::Face) readings[at] = dice.face(at, instruction.detail);
      counts_up &= readings[at] == readings.front() + at;
    }
    if (!counts_up) return write_lookup(readings, instruction);
    return l_.binary(Instruction::Add, number(instruction, 0), l_.constant(readings.front()));
  }

  /// A roll against a fixed number is a test of its word, with no division.
  Lanes write_less(const ir::Instruction& less) {
    const ir::Instruction& value = function_[less.operands[0]];
    const ir::Value roll = value.op == Op::Total ? value.operands[0] : less.operands[0];
    if (words_.contains(roll) && range(less, 1).is_single()) {
      const ir::Dice& dice = program_.dice[value.subject];
      const int32_t throws =
          value.op == Op::Total ? dice.throws_below(range(less, 1).low) : range(less, 1).low;
      if (throws > 0 && throws < dice.throws()) {
        return l_.compare(CmpInst::ICMP_ULT, l_.in_hand(words_[roll]),
                          l_.constant(static_cast<int32_t>(dice.words_per_throw() * throws)));
      }
    }
    return l_.compare(CmpInst::ICMP_SLT, number(less, 0), number(less, 1));
  }

  /// Asking for one result of a table needs only that result's own thresholds.
  Lanes write_equal(const ir::Instruction& equal) {
    const ir::Instruction& band = function_[equal.operands[0]];
    if (band.op != Op::Band || !range(equal, 1).is_single() || !varying_[equal.operands[0].index])
      return l_.compare(CmpInst::ICMP_EQ, number(equal, 0), number(equal, 1));
    return l_.as_mask(
        write_band(band, bands_giving(program_.bands[band.subject], range(equal, 1).low)));
  }

  Lanes write_band(const ir::Instruction& instruction, ir::Bands bands) {
    Lanes row = number(instruction, 0);
    // Rows that are numbered from 1 take a spare row, in place of a subtraction.
    const ir::Instruction& index = function_[instruction.operands[0]];
    if (index.op == Op::Subtract && range(index, 1) == ir::Range::exactly(1) && !is_uniform(row)) {
      bands.rows.push_back(bands.rows.front());
      std::ranges::rotate(bands.rows, bands.rows.end() - 1);
      row = number(index, 0);
    }
    const ir::Instruction& value = function_[instruction.operands[1]];
    if (value.op == Op::Total && words_.contains(value.operands[0])) {
      return band_of_word(l_, bands, row, program_.dice[value.subject],
                          l_.in_hand(words_[value.operands[0]]), mask_);
    }
    return band_of_value(l_, bands, row, number(instruction, 1), range(instruction, 1), mask_);
  }

  Lanes write_effect(int32_t at) {
    const ir::Instruction& instruction = function_.code[at];
    switch (instruction.op) {
      case Op::Load: return write_load(instruction);
      case Op::Store: write_store(instruction); return {};
      case Op::Local: {
        const Lanes initial = l_.constant(instruction.subject);
        return l_.cell(varying_[at] ? l_.spread(initial) : initial);
      }
      case Op::Get: return l_.read(values_[instruction.operands[0].index]);
      case Op::Set:
      case Op::Fold: write_set(instruction); return {};
      case Op::Roll: {
        const ir::Dice& dice = program_.dice[instruction.subject];
        return around_.throw_of(dice, words_[{at}] = around_.roll(dice, instruction.stream, mask_));
      }
      case Op::Draw:
        return around_.draw(row_of(instruction, number(instruction, 0)), instruction.detail,
                            program_.variables[instruction.subject].range.high, instruction.stream,
                            mask_);
      case Op::Choose: return number(instruction, 1);
      case Op::Check: return write_check(at);
      default: return {};
    }
  }

  Lanes row_of(const ir::Instruction& instruction, const Lanes& index) {
    return l_.binary(Instruction::Add, index,
                     l_.constant(row::kSlots + layout_.first_slot[instruction.subject]));
  }

  Lanes write_load(const ir::Instruction& load) {
    const Lanes index = number(load, 0);
    const ir::Range reach = range(load, 0);
    if (is_uniform(index) || reach.width() > kMostVisitedSlots) {
      return l_.load_row(row_of(load, index), mask_);
    }
    Lanes value = l_.load_row(row_of(load, l_.constant(reach.low)));
    for (int32_t slot = reach.low + 1; slot <= reach.high; ++slot) {
      const Lanes here = l_.constant(slot);
      value = l_.select(l_.compare(CmpInst::ICMP_EQ, index, here), l_.load_row(row_of(load, here)),
                        value);
    }
    return value;
  }

  void write_store(const ir::Instruction& store) {
    const Lanes index = number(store, 0);
    const ir::Range reach = range(store, 0);
    if (is_uniform(index) || reach.width() > kMostVisitedSlots) {
      l_.store_row(row_of(store, index), number(store, 1), mask_);
      return;
    }
    for (int32_t slot = reach.low; slot <= reach.high; ++slot) {
      const Lanes here = l_.constant(slot);
      l_.store_row(row_of(store, here), number(store, 1),
                   l_.both(mask_, l_.compare(CmpInst::ICMP_EQ, index, here)));
    }
  }

  void write_set(const ir::Instruction& instruction) {
    const int32_t local = instruction.operands[0].index;
    const Lanes old = l_.read(values_[local]);
    Lanes value = number(instruction, 1);
    if (instruction.op == Op::Fold) {
      value = combine(static_cast<Op>(instruction.detail), old, value);
    }
    l_.write(values_[local], varying_[local] ? l_.select(mask_, value, old) : value);
  }

  Lanes write_check(int32_t at) {
    const ir::Instruction& check = function_.code[at];
    const ir::Range allowed = check.range;
    const ir::Range given = range(check, 0);
    const Lanes value = number(check, 0);
    Lanes outside{l_.ir().getFalse()};
    if (given.lowest() < allowed.low) {
      outside = l_.compare(CmpInst::ICMP_SLT, value, l_.constant(allowed.low));
    }
    if (given.high > allowed.high) {
      outside = l_.binary(Instruction::Or, outside,
                          l_.compare(CmpInst::ICMP_SGT, value, l_.constant(allowed.high)));
    }
    if (!given.overlaps(allowed)) {
      outside = {l_.ir().getTrue()};
    } else if (allowed.optional) {
      outside = l_.both(outside, l_.compare(CmpInst::ICMP_NE, value, l_.constant(ir::kNone)));
    }

    const bool runs_on = check.detail != ir::kProven && around_.fail(l_.both(mask_, outside));
    // A shared value can fail with every lane switched off, and then go on to be an index too.
    return runs_on || is_uniform(value) ? l_.select(outside, l_.constant(allowed.low), value)
                                        : value;
  }

  LaneBuilder& l_;
  Surroundings& around_;
  const ir::Program& program_;
  const ir::SlotLayout& layout_;
  const ir::Function& function_;
  std::vector<bool> varying_;
  std::vector<Lanes> values_;
  /// The random word behind each `Roll`.
  std::map<ir::Value, Lanes> words_;
  Lanes mask_;
};

}  // namespace

std::vector<Lanes> write_function(LaneBuilder& lanes, Surroundings& surroundings,
                                  const ir::Program& program, const ir::SlotLayout& layout,
                                  const ir::Function& function, const Lanes& mask) {
  return KernelWriter(lanes, surroundings, program, layout, function, mask).write();
}

}  // namespace muster::jit
