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

}  // namespace muster::jit
