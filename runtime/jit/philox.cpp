#include "runtime/jit/philox.h"

#include <numeric>

#include "runtime/game/philox.h"

namespace muster::jit {

std::array<llvm::Value*, 4> write_philox(llvm::IRBuilder<>& ir, int32_t counters, llvm::Value* seed,
                                         llvm::Value* first, llvm::Value* purpose,
                                         llvm::Value* use) {
  using philox::kMultipliers;
  const auto spread = [&](llvm::Value* number) {
    return ir.CreateVectorSplat(counters, ir.CreateZExt(number, ir.getInt64Ty()));
  };
  const auto times = [&](llvm::Value* word, uint64_t multiplier) {
    return ir.CreateMul(ir.CreateAnd(word, UINT32_MAX), spread(ir.getInt64(multiplier)));
  };
  std::vector<uint64_t> offsets(counters);
  std::iota(offsets.begin(), offsets.end(), 0);
  llvm::Value* numbers =
      ir.CreateAdd(spread(first), llvm::ConstantDataVector::get(ir.getContext(), offsets));

  std::array words{numbers, ir.CreateLShr(numbers, 32), spread(purpose), spread(use)};
  // After a shift, LLVM would drop the mask that later tells it that a short multiplication will
  // do.
  const std::array<llvm::Value*, 2> key{
      seed,
      ir.CreateIntrinsic(llvm::Intrinsic::fshl, {seed->getType()}, {seed, seed, ir.getInt64(32)})};
  for (uint64_t round = 0; round < philox::kRounds; ++round) {
    const std::array products{times(words[0], kMultipliers[0]), times(words[2], kMultipliers[1])};
    const auto mixed = [&](size_t half) {
      llvm::Value* round_key =
          spread(ir.CreateAdd(key.at(half), ir.getInt64(philox::kKeySteps.at(half) * round)));
      return ir.CreateXor(ir.CreateLShr(products.at(1 - half), 32),
                          ir.CreateXor(words.at((2 * half) + 1), round_key));
    };
    words = {mixed(0), products[1], mixed(1), products[0]};
  }
  return words;
}

}  // namespace muster::jit
