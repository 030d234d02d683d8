#include "runtime/jit/x86_bytes.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>

#include <vector>

#include "runtime/jit/fences.h"

namespace muster::jit {
namespace {

namespace x86 = llvm::Intrinsic;

unsigned length_of(const llvm::Value* vector) {
  return llvm::cast<llvm::FixedVectorType>(vector->getType())->getNumElements();
}

llvm::Value* widened(llvm::IRBuilder<>& ir, llvm::Value* lanes, unsigned bits) {
  return ir.CreateSExt(lanes, lanes->getType()->getWithNewBitWidth(bits));
}

}  // namespace

llvm::Value* pack_into_bytes(llvm::IRBuilder<>& ir, const Lanes& words) {
  const unsigned width = length_of(words.front());
  const bool is_wide = width == 16;
  const auto pair_from = [&](size_t first) {
    return ir.CreateIntrinsic(is_wide ? x86::x86_avx512_packssdw_512 : x86::x86_avx2_packssdw, {},
                              {words[first], words[first + 1]});
  };
  llvm::Value* bytes =
      ir.CreateIntrinsic(is_wide ? x86::x86_avx512_packsswb_512 : x86::x86_avx2_packsswb, {},
                         {pair_from(0), pair_from(words.size() - 2)});
  // Packing keeps to each 128 bits of a vector, which leaves the fours of bytes out of order.
  std::vector<int> order(words.size() * width / 4);
  for (unsigned at = 0; at < order.size(); ++at)
    order[at] = static_cast<int>((at % (width / 4) * 4) + (at / (width / 4)));
  llvm::Value* fours =
      ir.CreateShuffleVector(ir.CreateBitCast(bytes, words.front()->getType()), order);
  return ir.CreateBitCast(fours, llvm::FixedVectorType::get(ir.getInt8Ty(), 4 * order.size()));
}

Lanes split_mask(llvm::IRBuilder<>& ir, llvm::Value* mask, size_t vectors) {
  const unsigned width = length_of(mask) / vectors;
  llvm::Value* bytes = fenced(ir, widened(ir, mask, 8));
  Lanes parts;
  for (unsigned first = 0; first < length_of(mask); first += width) {
    llvm::Value* part = ir.CreateShuffleVector(bytes, llvm::createSequentialMask(first, width, 0));
    parts.push_back(fenced_mask(ir, widened(ir, part, 32)));
  }
  return parts;
}

llvm::Value* join_mask(llvm::IRBuilder<>& ir, const Lanes& parts) {
  Lanes words = parts;
  for (llvm::Value*& part : words) part = widened(ir, part, 32);
  return fenced_mask(ir, pack_into_bytes(ir, words));
}

llvm::Value* byte_powers_of_two(llvm::IRBuilder<>& ir, llvm::Value* exponents) {
  std::vector<uint8_t> powers(length_of(exponents));
  for (size_t at = 0; at < powers.size(); ++at) powers[at] = 1U << (at % 8);
  x86::ID shuffle = x86::x86_ssse3_pshuf_b_128;
  if (powers.size() > 16)
    shuffle = powers.size() == 32 ? x86::x86_avx2_pshuf_b : x86::x86_avx512_pshuf_b_512;
  return ir.CreateIntrinsic(shuffle, {},
                            {llvm::ConstantDataVector::get(ir.getContext(), powers), exponents});
}

}  // namespace muster::jit
