#include "runtime/jit/slots.h"

namespace muster::jit {
namespace {

using llvm::Instruction;

/// Up to this many rows, visits are written out, and for words they beat a gather or a scatter.
constexpr int64_t kFewRows = 6;

}  // namespace

Lanes Slots::first_row(const Index& index) {
  return l_.binary(Instruction::Add, index.shared, l_.constant(place_.first_row));
}

bool Slots::visits(const Number& own) const { return place_.bias || own.range.width() <= kFewRows; }

void Slots::visit(const Index& index, const Number& own, int32_t skipped, Visit body) {
  const auto visit_slot = [&](llvm::Value* slot) {
    body(l_.binary(Instruction::Add, first_row(index), {slot}),
         numbers_.equals(own, {{slot}, own.range}));
  };
  const int32_t first = own.range.low + skipped;
  if (own.range.width() > kFewRows) {
    l_.count_up(l_.ir().getInt32(first), l_.ir().getInt32(own.range.high + 1), visit_slot);
    return;
  }
  for (int32_t slot = first; slot <= own.range.high; ++slot) visit_slot(l_.ir().getInt32(slot));
}

Number Slots::load(const Index& index, const Lanes& mask) {
  const unsigned bits = place_.bias ? 8 : 32;
  const auto at = [&](const Lanes& offset) {
    return l_.load_row(l_.binary(Instruction::Add, first_row(index), offset), bits, mask);
  };
  Lanes value;
  if (!index.own) {
    value = at(l_.constant(0));
  } else if (!visits(*index.own)) {
    value = at(numbers_.words(*index.own));
  } else {
    const Lanes found = l_.cell(at(l_.constant(index.own->range.low)));
    visit(index, *index.own, 1, [&](const Lanes& row, const Lanes& is_wanted) {
      l_.write(found, l_.select(is_wanted, l_.load_row(row, bits), l_.read(found)));
    });
    value = l_.read(found);
  }
  return {value, range_, place_.bias.value_or(0)};
}

void Slots::store(const Index& index, const Number& value, const Lanes& mask) {
  const Lanes stored = numbers_.in_form(value, place_.bias);
  if (!index.own) {
    l_.store_row(first_row(index), stored, mask);
  } else if (!visits(*index.own)) {
    l_.store_row(l_.binary(Instruction::Add, first_row(index), numbers_.words(*index.own)), stored,
                 mask);
  } else {
    visit(index, *index.own, 0, [&](const Lanes& row, const Lanes& is_wanted) {
      l_.store_row(row, stored, l_.both(mask, is_wanted));
    });
  }
}

bool Slots::add_in_place(const Index& index, int32_t amount, const Lanes& mask) {
  const ir::Range sums{range_.low + std::min(amount, 0), range_.high + std::max(amount, 0)};
  if (!index.own || place_.bias != 0 || range_.optional || !fits_bytes(sums, 0)) return false;
  const auto byte = [&](int32_t value) {
    return Lanes{l_.ir().getInt8(static_cast<uint8_t>(value))};
  };
  const bool stops_at_zero = amount < 0 && range_.low == 0;
  const Lanes amounts =
      l_.opaque(l_.select(mask, l_.spread(byte(stops_at_zero ? -amount : amount)), byte(0)));
  visit(index, *index.own, 0, [&](const Lanes& row, const Lanes& is_wanted) {
    const Lanes change = l_.select(is_wanted, amounts, byte(0));
    if (stops_at_zero) {
      l_.store_row(row, l_.intrinsic(llvm::Intrinsic::usub_sat, l_.load_row(row, 8), change));
      return;
    }
    const Lanes sum = l_.binary(Instruction::Add, l_.load_row(row, 8), change);
    l_.store_row(
        row, amount < 0 ? l_.maximum(sum, byte(range_.low)) : l_.minimum(sum, byte(range_.high)));
  });
  return true;
}

std::optional<int32_t> amount_added(const ir::Program& program, const ir::Function& function,
                                    int32_t at) {
  using ir::Op;
  const ir::Instruction& store = function.code[at];
  const ir::Range range = program.variables[store.subject].range;
  const ir::Instruction* sum = &function[store.operands[1]];
  const auto stops_at = [&](Op op, int32_t end) {
    return sum->op == op && function[sum->operands[1]].range == ir::Range::exactly(end);
  };
  if (stops_at(Op::Minimum, range.high) || stops_at(Op::Maximum, range.low) ||
      (sum->op == Op::Check && sum->detail == ir::kProven))
    sum = &function[sum->operands[0]];
  if (sum->op != Op::Add && sum->op != Op::Subtract) return std::nullopt;
  const ir::Instruction& load = function[sum->operands[0]];
  const ir::Range amount = function[sum->operands[1]].range;
  if (load.op != Op::Load || load.subject != store.subject ||
      load.operands[0] != store.operands[0] || !amount.is_single() || !fits_bytes(amount, 0))
    return std::nullopt;
  for (int32_t between = sum->operands[0].index; between < at; ++between) {
    const Op op = function.code[between].op;
    if (op == Op::Store || ir::opens_block(op)) return std::nullopt;
  }
  return sum->op == Op::Add ? amount.low : -amount.low;
}

}  // namespace muster::jit
