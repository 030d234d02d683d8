#include "runtime/jit/entity_sets.h"

#include "runtime/batch/frame.h"

namespace muster::jit {

using llvm::CmpInst;
using llvm::Instruction;

Lanes EntitySets::constant(int32_t bits) {
  return {l_.ir().CreateTrunc(l_.ir().getInt32(bits), l_.ir().getIntNTy(words_.bits))};
}

Lanes EntitySets::constant(const std::vector<int32_t>& table, llvm::Value* word) {
  return {
      l_.ir().CreateTrunc(l_.lookup(table, {word}, {}).front(), l_.ir().getIntNTy(words_.bits))};
}

llvm::Value* EntitySets::start_of(llvm::Value* word, int32_t later) {
  return l_.lookup(words_.starts, {l_.ir().CreateAdd(word, l_.ir().getInt32(later))}, {}).front();
}

Lanes EntitySets::everybody_where(const Lanes& mask) {
  if (!is_uniform(mask)) return l_.select(mask, constant(-1), constant(0));
  // From memory it is spread over the lanes for nothing.
  return constant({0, -1}, l_.as_number(mask).front());
}

Lanes EntitySets::without_first(const Lanes& set) {
  return l_.both(set, l_.binary(Instruction::Add, set, constant(-1)));
}

Number EntitySets::count(const Lanes& set) {
  Lanes counts = set;
  for (llvm::Value*& part : counts)
    part = l_.ir().CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, part);
  return {is_uniform(counts) ? l_.as_number(counts) : counts, {0, words_.bits}};
}

Number EntitySets::first(const Lanes& set, llvm::Value* word) {
  auto& ir = l_.ir();
  Lanes places = l_.spread(set);
  for (llvm::Value*& part : places) {
    if (words_.bits == 8) {
      part = ir.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, part, ir.getFalse());
      continue;
    }
    // Few processors count zeros in vectors, and all can give a power of two its exponent.
    llvm::Type* type = part->getType();
    llvm::Value* real = ir.CreateSIToFP(ir.CreateAnd(part, ir.CreateNeg(part)),
                                        type->getWithNewType(ir.getFloatTy()));
    part = ir.CreateSub(ir.CreateAnd(ir.CreateLShr(ir.CreateBitCast(real, type), 23), 0xFF),
                        llvm::ConstantInt::get(type, 127));
  }
  const ir::Range entities = ir::Range::indices(words_.starts.back());
  return Numbers(l_).combine(ir::Op::Add, {places, {0, words_.bits - 1}},
                             {{start_of(word)}, entities}, entities);
}

void EntitySets::for_each_word(ir::Range entities, WordVisit visit) {
  const ir::Range words = words_.words_of(entities);
  const int32_t most_written_out = words_.bits == 8 ? 4 : 1;
  if (words.width() > most_written_out) {
    l_.count_up(l_.ir().getInt32(words.low), l_.ir().getInt32(words.high + 1), visit);
    return;
  }
  for (int32_t word = words.low; word <= words.high; ++word) visit(l_.ir().getInt32(word));
}

void EntitySets::locate(const Number& entity,
                        llvm::function_ref<void(llvm::Value*, const Lanes&)> visit) {
  if (!is_uniform(entity.lanes)) {
    for_each_word(entity.range, [&](llvm::Value* word) { visit(word, only(entity, word)); });
    return;
  }
  auto& ir = l_.ir();
  std::vector<int32_t> words;
  for (int32_t each = entity.range.low; each <= entity.range.high; ++each)
    words.push_back(words_.word_of(each));
  llvm::Value* number = l_.as_number(entity.lanes).front();
  llvm::Value* word =
      l_.lookup(words, {ir.CreateSub(number, ir.getInt32(entity.range.low))}, {}).front();
  llvm::Value* bit = ir.CreateShl(ir.getInt32(1), ir.CreateSub(number, start_of(word)));
  visit(word, {ir.CreateTrunc(bit, ir.getIntNTy(words_.bits))});
}

Lanes EntitySets::only(const Number& entity, llvm::Value* word) {
  auto& ir = l_.ir();
  // Bytes wrap round, which could take an entity of a long roster for one far from it.
  const bool stays_in_bytes =
      words_.bits == 8 && bits_in(entity.lanes) == 8 && entity.range.width() <= INT8_MAX;
  const Lanes given = stays_in_bytes ? entity.lanes : Numbers(l_).words(entity);
  const auto like_given = [&](llvm::Value* number) {
    return Lanes{ir.CreateTrunc(number, ir.getIntNTy(bits_in(given)))};
  };
  llvm::Value* start = start_of(word);
  const Lanes place =
      l_.binary(Instruction::Sub, given,
                like_given(ir.CreateSub(start, ir.getInt32(stays_in_bytes ? entity.bias : 0))));
  const bool can_be_later = words_.words_of(entity.range).width() > 1;
  const Lanes is_here = l_.compare(
      CmpInst::ICMP_ULT, place,
      like_given(can_be_later ? ir.CreateSub(start_of(word, 1), start) : ir.getInt32(words_.bits)));
  return l_.select(is_here, l_.power_of_two(words_.bits == 8 ? l_.as_bytes(place) : place),
                   constant(0));
}

}  // namespace muster::jit
