#include "runtime/jit/lanes.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SaveAndRestore.h>

#include <algorithm>
#include <numeric>

#include "runtime/jit/fences.h"
#include "runtime/jit/x86_bytes.h"

namespace muster::jit {
namespace {

constexpr llvm::Align kElementAlignment = llvm::Align::Constant<4>();

/// Up to this many entries, comparing the index with each is quicker than a gather.
constexpr size_t kLongestSelectChain = 6;

}  // namespace

LaneBuilder::LaneBuilder(llvm::Module& module, Target target)
    : module_(&module),
      target_(target),
      all_vectors_(target.vectors),
      builder_(module.getContext()),
      vector_type_(llvm::FixedVectorType::get(builder_.getInt32Ty(), target.width)) {}

llvm::Function* LaneBuilder::begin(const std::string& name, llvm::Type* result,
                                   llvm::ArrayRef<llvm::Type*> parameters) {
  function_ = llvm::Function::Create(llvm::FunctionType::get(result, parameters, false),
                                     llvm::Function::ExternalLinkage, name, *module_);
  function_->addParamAttr(0, llvm::Attribute::NoAlias);
  function_->addFnAttr(llvm::Attribute::NoUnwind);

  // Without these, LLVM splits 512-bit vectors in two on processors that it tunes for 256.
  function_->addFnAttr("min-legal-vector-width", std::to_string(target_.width * 32));
  function_->addFnAttr("prefer-vector-width", std::to_string(target_.width * 32));
  builder_.SetInsertPoint(new_block());
  return function_;
}

void LaneBuilder::aside(llvm::function_ref<void()> write_another) {
  const llvm::SaveAndRestore outer(function_);
  const llvm::IRBuilderBase::InsertPointGuard place(builder_);
  write_another();
}

llvm::BasicBlock* LaneBuilder::new_block() {
  return llvm::BasicBlock::Create(module_->getContext(), "", function_);
}

Lanes LaneBuilder::spread(const Lanes& lanes) {
  return is_uniform(lanes) ? regrouped(lanes, vectors_of(bits_in(lanes))) : lanes;
}

Lanes LaneBuilder::regrouped(const Lanes& lanes, size_t vectors) {
  const size_t width = target_.lanes() / vectors;
  if (is_uniform(lanes)) {
    Lanes copies(vectors, builder_.CreateVectorSplat(width, lanes.front()));
    return copies;
  }
  if (lanes.size() == vectors) return lanes;
  if (bits_in(lanes) == 1 && target_.width == 8 && !llvm::isa<llvm::Constant>(lanes.front())) {
    return vectors == 1 ? Lanes{join_mask(builder_, lanes)}
                        : split_mask(builder_, lanes.front(), vectors);
  }
  if (vectors == 1) return {llvm::concatenateVectors(builder_, lanes)};
  Lanes parts;
  for (size_t part = 0; part < vectors; ++part) {
    parts.push_back(builder_.CreateShuffleVector(
        lanes.front(), llvm::createSequentialMask(part * width, width, 0)));
  }
  return parts;
}

Lanes LaneBuilder::as_mask(const Lanes& lanes) {
  if (bits_in(lanes) == 1) return lanes;
  return compare(llvm::CmpInst::ICMP_NE, lanes, {builder_.getIntN(bits_in(lanes), 0)});
}

Lanes LaneBuilder::as_number(const Lanes& lanes) {
  Lanes numbers = is_uniform(lanes) ? lanes : regrouped(lanes, target_.vectors);
  for (llvm::Value*& part : numbers) {
    part =
        builder_.CreateIntCast(part, part->getType()->getWithNewBitWidth(32), bits_in(lanes) > 1);
  }
  return numbers;
}

Lanes LaneBuilder::as_bytes(const Lanes& lanes) {
  if (lanes.size() > 1 && bits_in(lanes) == 32 && target_.permutes_one)
    return {pack_into_bytes(builder_, lanes)};
  llvm::Value* all = (is_uniform(lanes) ? lanes : regrouped(lanes, 1)).front();
  return {builder_.CreateZExtOrTrunc(all, all->getType()->getWithNewBitWidth(8))};
}

void LaneBuilder::with_vectors(int32_t first, int32_t count, llvm::function_ref<void()> body) {
  const llvm::SaveAndRestore outer_first(first_vector_, first_vector_ + first);
  const llvm::SaveAndRestore outer_count(target_.vectors, count);
  body();
}

Lanes LaneBuilder::zip(const Lanes& a, const Lanes& b,
                       llvm::function_ref<llvm::Value*(llvm::Value*, llvm::Value*)> combine) {
  if (is_uniform(a) && is_uniform(b)) return {combine(a.front(), b.front())};
  const size_t vectors =
      is_uniform(a) || is_uniform(b) ? std::max(a.size(), b.size()) : std::min(a.size(), b.size());
  Lanes results = regrouped(a, vectors);
  const Lanes others = regrouped(b, vectors);
  for (size_t part = 0; part < vectors; ++part)
    results[part] = combine(results[part], others[part]);
  return results;
}

Lanes LaneBuilder::binary(llvm::Instruction::BinaryOps op, const Lanes& a, const Lanes& b) {
  return zip(a, b, [&](auto* x, auto* y) { return builder_.CreateBinOp(op, x, y); });
}

Lanes LaneBuilder::compare(llvm::CmpInst::Predicate predicate, const Lanes& a, const Lanes& b) {
  return zip(a, b, [&](auto* x, auto* y) { return builder_.CreateICmp(predicate, x, y); });
}

Lanes LaneBuilder::intrinsic(llvm::Intrinsic::ID id, const Lanes& a, const Lanes& b) {
  return zip(a, b, [&](auto* x, auto* y) { return builder_.CreateBinaryIntrinsic(id, x, y); });
}

Lanes LaneBuilder::negate(const Lanes& mask) {
  return binary(llvm::Instruction::Xor, mask, {builder_.getTrue()});
}

Lanes LaneBuilder::select(const Lanes& mask, const Lanes& a, const Lanes& b) {
  if (is_uniform(mask)) {
    return zip(a, b, [&](auto* x, auto* y) { return builder_.CreateSelect(mask.front(), x, y); });
  }
  Lanes results = regrouped(a, vectors_of(bits_in(a)));
  const Lanes others = regrouped(b, results.size());
  const Lanes choices = regrouped(mask, results.size());
  for (size_t part = 0; part < results.size(); ++part)
    results[part] = builder_.CreateSelect(choices[part], results[part], others[part]);
  return results;
}

std::pair<Lanes, Lanes> LaneBuilder::wide_product(const Lanes& a, const Lanes& b) {
  // Vectors multiply the even lanes into pairs, so the odd ones are shifted down for a second go.
  llvm::Type* pairs = llvm::FixedVectorType::get(builder_.getInt64Ty(), target_.width / 2);
  const auto products = [&](bool is_odd) {
    return zip(spread(a), b, [&](llvm::Value* x, llvm::Value* y) {
      const auto half = [&](llvm::Value* both) {
        both = builder_.CreateBitCast(both, pairs);
        return is_odd ? builder_.CreateLShr(both, 32) : builder_.CreateAnd(both, UINT32_MAX);
      };
      return builder_.CreateBitCast(builder_.CreateMul(half(x), half(y)), vector_type_);
    });
  };
  const Lanes even = products(false);
  const Lanes odd = products(true);
  const auto halves = [&](int half) {
    std::vector<int> order(target_.width);
    for (int lane = 0; lane < target_.width; ++lane)
      order[lane] = (lane / 2 * 2) + half + (lane % 2 * target_.width);
    return zip(even, odd,
               [&](auto* x, auto* y) { return builder_.CreateShuffleVector(x, y, order); });
  };
  return {halves(0), halves(1)};
}

Lanes LaneBuilder::mix(const Lanes& a, const Lanes& b, const Lanes& c) {
  if (!target_.has_mask_registers())
    return binary(llvm::Instruction::Xor, a, binary(llvm::Instruction::Xor, b, c));
  constexpr int32_t kOddParity = 0x96;
  size_t part = 0;
  return zip(a, b, [&](llvm::Value* x, llvm::Value* y) {
    return builder_.CreateIntrinsic(llvm::Intrinsic::x86_avx512_pternlog_d_512, {},
                                    {x, y, c[part++], builder_.getInt32(kOddParity)});
  });
}

Lanes LaneBuilder::hidden(int32_t number) {
  auto* holder = llvm::cast<llvm::GlobalVariable>(
      module_->getOrInsertGlobal("number" + std::to_string(number), builder_.getInt32Ty()));
  holder->setInitializer(builder_.getInt32(number));
  holder->setDSOLocal(true);
  llvm::IRBuilder<> entry(&function_->getEntryBlock(), function_->getEntryBlock().begin());
  return {entry.CreateLoad(entry.getInt32Ty(), holder)};
}

Lanes LaneBuilder::hide_one(const Lanes& number) {
  if (!target_.has_mask_registers() || number.front() != builder_.getIntN(bits_in(number), 1))
    return number;
  return {builder_.CreateTrunc(hidden(1).front(), number.front()->getType())};
}

Lanes LaneBuilder::opaque(const Lanes& lanes) {
  Lanes parts = lanes;
  for (llvm::Value*& part : parts) part = fenced(builder_, part);
  return parts;
}

Lanes LaneBuilder::power_of_two(const Lanes& exponent) {
  if (target_.permutes_one && target_.lanes() >= 16 && bits_in(exponent) == 8 &&
      !is_uniform(exponent))
    return {byte_powers_of_two(builder_, exponent.front())};
  return binary(llvm::Instruction::Shl, {builder_.getIntN(bits_in(exponent), 1)}, exponent);
}

Lanes LaneBuilder::rotate_left(const Lanes& lanes, int32_t bits) {
  return zip(lanes, constant(bits), [&](llvm::Value* word, llvm::Value* by) {
    return builder_.CreateIntrinsic(llvm::Intrinsic::fshl, {word->getType()}, {word, word, by});
  });
}

llvm::Constant* LaneBuilder::global_table(const std::vector<int32_t>& table) {
  llvm::Constant*& global = tables_[table];
  if (global == nullptr) {
    llvm::Constant* contents = llvm::ConstantDataArray::get(module_->getContext(), table);
    global = new llvm::GlobalVariable(*module_, contents->getType(), true,
                                      llvm::GlobalValue::PrivateLinkage, contents);
  }
  return global;
}

llvm::Constant* LaneBuilder::vector_of(const std::vector<int32_t>& table, size_t first) {
  std::vector<uint32_t> entries(target_.width);
  for (size_t at = 0; at < entries.size() && first + at < table.size(); ++at) {
    entries[at] = table[first + at];
  }
  return llvm::ConstantDataVector::get(module_->getContext(), entries);
}

/// LLVM's portable IR has no shuffle by a variable, so this takes x86 intrinsics.
llvm::Value* LaneBuilder::permute(const std::vector<int32_t>& table, llvm::Value* index) {
  namespace intrinsics = llvm::Intrinsic;
  const bool wide = target_.width == 16;
  if (!wide && (table.size() <= 4 || std::equal(table.begin() + 4, table.end(), table.begin()))) {
    // Some processors are much quicker within each half of a vector than across it.
    llvm::Type* reals = vector_type_->getWithNewType(builder_.getFloatTy());
    llvm::Value* twice =
        builder_.CreateShuffleVector(vector_of(table, 0), {0, 1, 2, 3, 0, 1, 2, 3});
    return builder_.CreateBitCast(
        builder_.CreateIntrinsic(intrinsics::x86_avx_vpermilvar_ps_256, {},
                                 {builder_.CreateBitCast(twice, reals), index}),
        vector_type_);
  }
  if (std::ssize(table) <= target_.width) {
    return builder_.CreateIntrinsic(
        wide ? intrinsics::x86_avx512_permvar_si_512 : intrinsics::x86_avx2_permd, {},
        {vector_of(table, 0), index});
  }
  return builder_.CreateIntrinsic(intrinsics::x86_avx512_vpermi2var_d_512, {},
                                  {vector_of(table, 0), index, vector_of(table, target_.width)});
}

Lanes LaneBuilder::lookup(const std::vector<int32_t>& table, const Lanes& index,
                          const Lanes& mask) {
  if (std::ranges::count(table, table.front()) == std::ssize(table)) return constant(table.front());
  const auto skips = [](int32_t entry, int32_t next) { return int64_t{entry} + 1 != next; };
  if (std::ranges::adjacent_find(table, skips) == table.end())
    return binary(llvm::Instruction::Add, index, constant(table.front()));
  llvm::Type* element = builder_.getInt32Ty();
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(index.front());
      known != nullptr && known->getZExtValue() < table.size())
    return constant(table[known->getZExtValue()]);
  if (is_uniform(index)) {
    return {builder_.CreateLoad(element,
                                builder_.CreateGEP(element, global_table(table), index.front()))};
  }
  Lanes results = index;
  if (std::ssize(table) <= target_.longest_permuted_table()) {
    for (llvm::Value*& part : results) part = permute(table, part);
    return results;
  }
  if (table.size() <= kLongestSelectChain) {
    results = constant(table.front());
    for (int32_t at = 1; at < std::ssize(table); ++at) {
      results = select(compare(llvm::CmpInst::ICMP_EQ, index, constant(at)), constant(table[at]),
                       results);
    }
    return results;
  }
  return zip(index, regrouped(mask, index.size()), [&](llvm::Value* at, llvm::Value* wanted) {
    return builder_.CreateMaskedGather(
        vector_type_, builder_.CreateGEP(element, global_table(table), at), kElementAlignment,
        wanted, llvm::Constant::getNullValue(vector_type_));
  });
}

llvm::Value* LaneBuilder::any(const Lanes& mask) {
  if (is_uniform(mask)) return mask.front();
  llvm::Value* merged = mask.front();
  for (size_t part = 1; part < mask.size(); ++part) merged = builder_.CreateOr(merged, mask[part]);
  return builder_.CreateIsNotNull(
      builder_.CreateBitCast(merged, builder_.getIntNTy(target_.lanes() / mask.size())));
}

llvm::Value* LaneBuilder::any_bit(const Lanes& words) {
  return builder_.CreateIsNotNull(builder_.CreateBitCast(
      builder_.CreateIsNotNull(builder_.CreateOr(words)), builder_.getIntNTy(target_.width)));
}

llvm::Value* LaneBuilder::bits_of(const Lanes& mask) {
  llvm::Value* bits =
      builder_.CreateBitCast(regrouped(mask, 1).front(), builder_.getIntNTy(target_.lanes()));
  return builder_.CreateZExt(bits, builder_.getInt64Ty());
}

Lanes LaneBuilder::mask_of(llvm::Value* bits) {
  return {builder_.CreateBitCast(builder_.CreateTrunc(bits, builder_.getIntNTy(target_.lanes())),
                                 row_part(1))};
}

void LaneBuilder::branch(llvm::Value* condition, llvm::function_ref<void()> body, bool rare) {
  llvm::BasicBlock* inside = new_block();
  llvm::BasicBlock* after = new_block();
  builder_.CreateCondBr(
      condition, inside, after,
      rare ? llvm::MDBuilder(module_->getContext()).createUnlikelyBranchWeights() : nullptr);
  builder_.SetInsertPoint(inside);
  body();
  if (builder_.GetInsertBlock()->getTerminator() == nullptr) builder_.CreateBr(after);
  builder_.SetInsertPoint(after);
}

Lanes LaneBuilder::either_way(llvm::Value* condition, llvm::function_ref<Lanes()> usual,
                              llvm::function_ref<Lanes()> otherwise) {
  Lanes result;
  llvm::BasicBlock* after = new_block();
  branch(
      builder_.CreateNot(condition),
      [&] {
        result = cell(otherwise());
        builder_.CreateBr(after);
      },
      true);
  write(result, usual());
  builder_.CreateBr(after);
  builder_.SetInsertPoint(after);
  return read(result);
}

void LaneBuilder::loop(llvm::Value* from, llvm::function_ref<llvm::Value*(llvm::Value*)> goes_on,
                       llvm::function_ref<void(llvm::Value*)> body) {
  const Lanes counter = cell({from});
  llvm::BasicBlock* head = new_block();
  builder_.CreateBr(head);
  builder_.SetInsertPoint(head);
  llvm::Value* count = read(counter).front();
  branch(goes_on(count), [&] {
    body(count);
    write(counter, {builder_.CreateNSWAdd(count, builder_.getInt32(1))});
    builder_.CreateBr(head);
  });
}

void LaneBuilder::count_up(llvm::Value* from, llvm::Value* to,
                           llvm::function_ref<void(llvm::Value*)> body) {
  loop(from, [&](llvm::Value* at) { return builder_.CreateICmpSLT(at, to); }, body);
}

Lanes LaneBuilder::cell(const Lanes& initial) {
  llvm::IRBuilder<> entry(&function_->getEntryBlock(), function_->getEntryBlock().begin());
  Lanes parts;
  for (const llvm::Value* part : initial) parts.push_back(entry.CreateAlloca(part->getType()));
  write(parts, initial);
  return parts;
}

Lanes LaneBuilder::read(const Lanes& cell) {
  Lanes values = cell;
  for (llvm::Value*& part : values) {
    part = builder_.CreateLoad(llvm::cast<llvm::AllocaInst>(part)->getAllocatedType(), part);
  }
  return values;
}

void LaneBuilder::write(const Lanes& cell, const Lanes& value) {
  const bool varies = llvm::cast<llvm::AllocaInst>(cell.front())->getAllocatedType()->isVectorTy();
  const Lanes parts = varies ? regrouped(value, cell.size()) : value;
  for (size_t part = 0; part < cell.size(); ++part) builder_.CreateStore(parts[part], cell[part]);
}

llvm::Type* LaneBuilder::row_part(unsigned bits) {
  return llvm::FixedVectorType::get(builder_.getIntNTy(bits), target_.lanes() / vectors_of(bits));
}

llvm::Value* LaneBuilder::row_address(const Lanes& row, unsigned bits, int32_t vector) {
  llvm::Value* frame = function_->getArg(0);
  if (is_uniform(row)) {
    return builder_.CreateInBoundsGEP(
        llvm::ArrayType::get(row_part(bits), bits == 32 ? all_vectors_ : 1), frame,
        {row.front(), builder_.getInt32(first_vector_ + vector)});
  }
  std::vector<int32_t> lane_numbers(target_.width);
  std::iota(lane_numbers.begin(), lane_numbers.end(), vector * target_.width);
  llvm::Value* row_start =
      builder_.CreateMul(row[vector], llvm::ConstantInt::get(vector_type_, target_.lanes()));
  return builder_.CreateGEP(builder_.getInt32Ty(), frame,
                            builder_.CreateAdd(row_start, vector_of(lane_numbers, 0)));
}

Lanes LaneBuilder::load_row(const Lanes& row, unsigned bits, const Lanes& mask) {
  Lanes values = is_uniform(row) ? Lanes(vectors_of(bits)) : regrouped(mask, row.size());
  for (int32_t vector = 0; vector < std::ssize(values); ++vector) {
    llvm::Value* address = row_address(row, bits, vector);
    if (is_uniform(row)) {
      values[vector] = builder_.CreateLoad(row_part(bits), address);
    } else {
      values[vector] =
          builder_.CreateMaskedGather(vector_type_, address, kElementAlignment, values[vector],
                                      llvm::Constant::getNullValue(vector_type_));
    }
  }
  return values;
}

Lanes LaneBuilder::load_in_place(int32_t row) {
  Lanes words = load_row(constant(row));
  for (llvm::Value* part : words) llvm::cast<llvm::LoadInst>(part)->setVolatile(true);
  return words;
}

void LaneBuilder::store_in_place(int32_t row, const Lanes& value) {
  for (int32_t vector = 0; vector < target_.vectors; ++vector)
    builder_.CreateStore(value[vector], row_address(constant(row), 32, vector), true);
}

void LaneBuilder::store_row(const Lanes& row, const Lanes& value, const Lanes& mask) {
  const unsigned bits = bits_in(value);
  // A masked store would keep the next load from being served out of the store buffer.
  const bool blends = is_uniform(row) && !mask.empty();
  const Lanes values = spread(blends ? select(mask, value, load_row(row, bits)) : value);
  const Lanes scattered = is_uniform(row) ? Lanes() : regrouped(mask, row.size());
  for (int32_t vector = 0; vector < std::ssize(values); ++vector) {
    llvm::Value* address = row_address(row, bits, vector);
    if (is_uniform(row)) {
      builder_.CreateStore(values[vector], address);
    } else {
      builder_.CreateMaskedScatter(values[vector], address, kElementAlignment, scattered[vector]);
    }
  }
}

}  // namespace muster::jit
