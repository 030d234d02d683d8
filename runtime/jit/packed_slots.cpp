#include "runtime/jit/packed_slots.h"

namespace muster::jit {

using ir::Op;
using llvm::CmpInst;
using llvm::Instruction;

namespace {

const planes::Packing& packing_in(const Place& place) {
  if (!place.packing) throw ir::InternalError("the variable has no planes");
  return *place.packing;
}

}  // namespace

PackedSlots::PackedSlots(LaneBuilder& lanes, const Place& place)
    : l_(lanes),
      n_(lanes),
      words_(packing_in(place).words),
      coding_(packing_in(place).coding),
      sets_(lanes, words_),
      first_row_(place.first_row) {}

Lanes PackedSlots::row(llvm::Value* word, int32_t plane) {
  auto& ir = l_.ir();
  return {ir.CreateAdd(ir.CreateMul(word, ir.getInt32(coding_.planes())),
                       ir.getInt32(first_row_ + plane))};
}

Lanes PackedSlots::plane(llvm::Value* word, int32_t plane) {
  return l_.load_row(row(word, plane), words_.bits);
}

void PackedSlots::flip(llvm::Value* word, int32_t plane, const Lanes& entities) {
  l_.store_row(row(word, plane), sets_.toggled(this->plane(word, plane), entities));
}

PackedSlots::Bits PackedSlots::bits_of(const Number& value) {
  if (bits_in(value.lanes) == 1 && coding_.range == ir::Range::yes_or_no()) return {value.lanes};
  auto& ir = l_.ir();
  const bool stays_in_bytes =
      words_.bits == 8 && bits_in(value.lanes) == 8 && coding_.value_planes() <= 8;
  const auto number = [&](int32_t each) {
    return stays_in_bytes ? sets_.constant(each) : l_.constant(each);
  };
  Lanes code = l_.binary(Instruction::Sub, stays_in_bytes ? value.lanes : n_.words(value),
                         number(coding_.range.low - (stays_in_bytes ? value.bias : 0)));
  Lanes is_none{ir.getFalse()};
  if (value.range.may_be_none()) {
    is_none = n_.equals(value, n_.constant(ir::kNone));
    code = l_.select(is_none, number(0), code);
  }
  Bits bits;
  for (int32_t plane = 0; plane < coding_.value_planes(); ++plane)
    bits.push_back(l_.as_mask(l_.both(code, number(1 << plane))));
  if (coding_.range.optional) bits.push_back(is_none);
  return bits;
}

void PackedSlots::fill(llvm::Value* word, const Lanes& entities, const Number& value) {
  const Bits bits = bits_of(value);
  for (int32_t at = 0; at < coding_.planes(); ++at) {
    flip(word, at,
         l_.both(sets_.toggled(plane(word, at), sets_.everybody_where(bits[at])), entities));
  }
}

void PackedSlots::fill_blank(llvm::Value* word, const Lanes& entities, const Number& value) {
  const Bits bits = bits_of(value);
  flip(word, coding_.value_planes(), entities);
  for (int32_t at = 0; at < coding_.value_planes(); ++at)
    flip(word, at, l_.both(sets_.everybody_where(bits[at]), entities));
}

PackedSlots::Bits PackedSlots::load(const Number& entity) {
  Bits bits;
  for (int32_t at = 0; at < coding_.planes(); ++at) bits.push_back(l_.cell(sets_.nobody()));
  sets_.locate(entity, [&](llvm::Value* word, const Lanes& only) {
    for (int32_t at = 0; at < coding_.planes(); ++at)
      l_.write(bits[at], sets_.either(l_.read(bits[at]), l_.both(plane(word, at), only)));
  });
  for (Lanes& bit : bits) bit = l_.as_mask(l_.read(bit));
  return bits;
}

Number PackedSlots::value_of(const Bits& bits) {
  return decode(bits, words_.bits == 8 ? bias_for(coding_.range) : std::nullopt);
}

Number PackedSlots::decode(const Bits& bits, Form form) {
  const auto number = [&](int32_t each) {
    return form ? Lanes{l_.ir().getInt8(static_cast<uint8_t>(each))} : l_.constant(each);
  };
  Lanes value = number(coding_.range.low - form.value_or(0));
  for (int32_t at = 0; at < coding_.value_planes(); ++at)
    value = l_.binary(Instruction::Add, value, l_.select(bits[at], number(1 << at), number(0)));
  if (coding_.range.optional)
    value = l_.select(bits.back(), number(form ? kNoneByte : ir::kNone), value);
  return {value, coding_.range, form.value_or(0)};
}

Lanes PackedSlots::equals(const Bits& bits, int32_t value) {
  if (!coding_.range.contains(value)) return l_.spread({l_.ir().getFalse()});
  if (value == ir::kNone) return bits.back();
  Lanes matches{l_.ir().getTrue()};
  for (int32_t at = 0; at < coding_.planes(); ++at)
    matches = l_.both(matches, coding_.has_bit(value, at) ? bits[at] : l_.negate(bits[at]));
  return matches;
}

void PackedSlots::store(const Number& entity, const Number& value, const Lanes& mask) {
  sets_.locate(entity, [&](llvm::Value* word, const Lanes& only) {
    fill(word, l_.select(mask, only, sets_.constant(0)), value);
  });
}

Number PackedSlots::pick(ir::Range reach, Chance& chance, ir::Stream stream, const Lanes& mask) {
  const auto most = static_cast<int32_t>(reach.width());
  const auto counter = [&](ir::Range range) {
    return words_.bits == 8 ? n_.cell(0, range, true) : Number{l_.cell(sets_.nobody()), range};
  };
  const auto candidates = [&](llvm::Value* word) {
    return l_.select(mask, plane(word, 0), sets_.constant(0));
  };
  const Number total = counter({0, most});
  sets_.for_each_word(reach, [&](llvm::Value* word) {
    n_.write(total,
             n_.combine(Op::Add, n_.read(total), sets_.count(candidates(word)), total.range));
  });

  // How many are still to be passed over, which is below 0 once the pick has been passed too.
  const Number left = counter({-most, most});
  n_.write(left, chance.number_below(n_.read(total), stream, mask, Chance::Drawers::Some));
  const bool has_one_word = words_.words_of(reach).width() == 1;
  const Number picked = counter(reach.or_none());
  n_.write(picked, n_.constant(ir::kNone));
  sets_.for_each_word(reach, [&](llvm::Value* word) {
    const Number skipped = n_.read(left);
    Lanes set = candidates(word);
    if (!has_one_word) {
      n_.write(left, n_.combine(Op::Subtract, skipped, sets_.count(set), left.range));
      const auto is_negative = [&](const Number& number) {
        return n_.compare(CmpInst::ICMP_SLT, number, n_.constant(0));
      };
      set = l_.select(l_.both(is_negative(n_.read(left)), l_.negate(is_negative(skipped))), set,
                      sets_.constant(0));
    }
    const Lanes is_here = l_.as_mask(set);
    const Lanes rest = l_.cell(set);
    Lanes goes_on;
    l_.loop(
        l_.ir().getInt32(0),
        [&](llvm::Value* passed) {
          goes_on = n_.compare(CmpInst::ICMP_SGT, skipped, {{passed}, {0, words_.bits}});
          return l_.any(has_one_word ? goes_on : l_.both(goes_on, is_here));
        },
        [&](llvm::Value*) {
          const Lanes now = l_.read(rest);
          l_.write(rest,
                   l_.both(now, l_.binary(Instruction::Add, now, sets_.everybody_where(goes_on))));
        });
    Number first = sets_.first(l_.read(rest), word);
    first.range = reach;
    n_.write(picked, n_.select(is_here, first, n_.read(picked)));
  });
  return n_.read(picked);
}

void PackedSlots::unpack(const Place& rows) {
  auto& ir = l_.ir();
  // Eight entities at a time are brought down to bytes, where one vector has every lane.
  l_.count_up(ir.getInt32(0), ir.getInt32(words_.count()), [&](llvm::Value* word) {
    llvm::Value* start = sets_.start_of(word);
    llvm::Value* size = ir.CreateSub(sets_.start_of(word, 1), start);
    l_.count_up(
        ir.getInt32(0), ir.CreateLShr(ir.CreateAdd(size, ir.getInt32(7)), 3),
        [&](llvm::Value* byte) {
          llvm::Value* from = ir.CreateShl(byte, 3);
          std::vector<Lanes> eights;
          for (int32_t at = 0; at < coding_.planes(); ++at) {
            const Lanes whole = plane(word, at);
            eights.push_back(
                words_.bits == 8
                    ? whole
                    : l_.as_bytes(l_.binary(
                          Instruction::AShr,
                          l_.binary(Instruction::Shl, whole, {ir.CreateSub(ir.getInt32(24), from)}),
                          l_.constant(24))));
          }
          llvm::Value* count = l_.minimum({ir.CreateSub(size, from)}, l_.constant(8)).front();
          l_.count_up(ir.getInt32(0), count, [&](llvm::Value* bit) {
            const Lanes only{ir.CreateTrunc(ir.CreateShl(ir.getInt32(1), bit), ir.getInt8Ty())};
            Bits bits;
            for (const Lanes& eight : eights) bits.push_back(l_.as_mask(l_.both(eight, only)));
            llvm::Value* entity = ir.CreateAdd(ir.CreateAdd(start, from), bit);
            l_.store_row({ir.CreateAdd(entity, ir.getInt32(rows.first_row))},
                         decode(bits, rows.bias).lanes);
          });
        });
  });
}

}  // namespace muster::jit
