// Arithmetic over all of the games that run side by side.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/IRBuilder.h>

#include <cstdint>
#include <functional>
#include <map>
#include <vector>

namespace muster::jit {

struct Target {
  /// Games in one vector.
  int32_t width = 4;
  /// Vectors that run together. Each step of a stream waits for the last, so one vector alone
  /// would leave most of the processor idle.
  int32_t vectors = 1;
  /// Whether one instruction can index a table that fills one vector, or two.
  bool permutes_one = false;
  bool permutes_two = false;
  /// Whether small numbers are kept in bytes, so that one vector has every lane.
  bool uses_bytes = false;

  int32_t lanes() const { return width * vectors; }
  bool has_mask_registers() const { return permutes_two; }
  /// The most entries that a look-up can keep in registers.
  int32_t longest_permuted_table() const {
    return permutes_one ? width * (permutes_two ? 2 : 1) : 0;
  }
};

/// One scalar that all games share, or 32-bit words in `Target::vectors` vectors, or bytes in one.
/// A mask has single bits, grouped in either way.
using Lanes = llvm::SmallVector<llvm::Value*, 4>;

inline bool is_uniform(const Lanes& lanes) { return !lanes.front()->getType()->isVectorTy(); }
inline unsigned bits_in(const Lanes& lanes) {
  return lanes.front()->getType()->getScalarSizeInBits();
}

/// Writes LLVM IR for `Lanes`, into one function at a time.
class LaneBuilder {
 public:
  LaneBuilder(llvm::Module& module, Target target);

  /// Starts a function. If it uses a frame, that is its first parameter.
  llvm::Function* begin(const std::string& name, llvm::Type* result,
                        llvm::ArrayRef<llvm::Type*> parameters);
  /// Lets another function be written in the middle of this one.
  void aside(llvm::function_ref<void()> write_another);
  llvm::IRBuilder<>& ir() { return builder_; }
  const Target& target() const { return target_; }

  Lanes constant(int32_t number) { return {builder_.getInt32(number)}; }
  Lanes spread(const Lanes& lanes);
  /// The mask of every lane.
  Lanes all() { return spread({builder_.getTrue()}); }
  /// The same lanes, in so many vectors.
  Lanes regrouped(const Lanes& lanes, size_t vectors);
  Lanes as_mask(const Lanes& lanes);
  Lanes as_number(const Lanes& lanes);
  /// Each word that matters has to fit a byte with a sign.
  Lanes as_bytes(const Lanes& lanes);

  /// Writes code for only some of the vectors of words, as if there were no others.
  void with_vectors(int32_t first, int32_t count, llvm::function_ref<void()> body);
  /// The number of the first of those, among all.
  int32_t first_vector() const { return first_vector_; }

  Lanes binary(llvm::Instruction::BinaryOps op, const Lanes& a, const Lanes& b);
  Lanes compare(llvm::CmpInst::Predicate predicate, const Lanes& a, const Lanes& b);
  Lanes intrinsic(llvm::Intrinsic::ID id, const Lanes& a, const Lanes& b);
  Lanes minimum(const Lanes& a, const Lanes& b) { return intrinsic(llvm::Intrinsic::smin, a, b); }
  Lanes maximum(const Lanes& a, const Lanes& b) { return intrinsic(llvm::Intrinsic::smax, a, b); }
  Lanes both(const Lanes& a, const Lanes& b) { return binary(llvm::Instruction::And, a, b); }
  Lanes negate(const Lanes& mask);
  Lanes select(const Lanes& mask, const Lanes& a, const Lanes& b);
  Lanes only_where(const Lanes& mask, const Lanes& value) {
    return select(mask, value, constant(0));
  }
  /// The low and the high halves of the unsigned product.
  std::pair<Lanes, Lanes> wide_product(const Lanes& a, const Lanes& b);
  /// The exclusive or of three.
  Lanes mix(const Lanes& a, const Lanes& b, const Lanes& c);
  /// A constant whose value LLVM cannot see.
  Lanes hidden(int32_t number);
  /// The same number, but if it is 1 then LLVM cannot see that. It would turn adding 1 under a mask
  /// register, which is one instruction, into adding the mask, which is two.
  Lanes hide_one(const Lanes& number);
  /// The same, at no cost, but LLVM cannot see where it came from and so cannot undo that.
  Lanes opaque(const Lanes& lanes);
  /// It is meaningless for an exponent that is too large.
  Lanes power_of_two(const Lanes& exponent);
  Lanes rotate_left(const Lanes& lanes, int32_t bits);
  /// Applies a function to each pair of scalars or vectors.
  Lanes zip(const Lanes& a, const Lanes& b,
            llvm::function_ref<llvm::Value*(llvm::Value*, llvm::Value*)> combine);

  llvm::Constant* global_table(const std::vector<int32_t>& table);
  /// `table[index]`, where the index is in bounds in the lanes of `mask`.
  Lanes lookup(const std::vector<int32_t>& table, const Lanes& index, const Lanes& mask);

  llvm::Value* any(const Lanes& mask);
  llvm::Value* any_bit(const Lanes& words);
  /// A 64-bit number, with a bit for each lane.
  llvm::Value* bits_of(const Lanes& mask);
  Lanes mask_of(llvm::Value* bits);
  /// Writes code that runs only if the condition holds.
  void branch(llvm::Value* condition, llvm::function_ref<void()> body, bool rare = false);
  /// The number that one of two ways gives, of which the first is the likelier.
  Lanes either_way(llvm::Value* condition, llvm::function_ref<Lanes()> usual,
                   llvm::function_ref<Lanes()> otherwise);
  /// Writes a loop that counts from `from` while `goes_on` holds of the counter.
  void loop(llvm::Value* from, llvm::function_ref<llvm::Value*(llvm::Value*)> goes_on,
            llvm::function_ref<void(llvm::Value*)> body);
  /// The same, up to but not including `to`.
  void count_up(llvm::Value* from, llvm::Value* to, llvm::function_ref<void(llvm::Value*)> body);
  llvm::BasicBlock* new_block();

  /// A variable on the stack, which LLVM later keeps in registers. It varies if `initial` does.
  Lanes cell(const Lanes& initial);
  Lanes read(const Lanes& cell);
  void write(const Lanes& cell, const Lanes& value);

  /// Rows of the frame. One that varies by lane is of words, and is touched only under `mask`.
  Lanes load_row(const Lanes& row, unsigned bits = 32, const Lanes& mask = {});
  void store_row(const Lanes& row, const Lanes& value, const Lanes& mask = {});
  /// The same for a row of words, which LLVM is not to move or keep in a register.
  Lanes load_in_place(int32_t row);
  void store_in_place(int32_t row, const Lanes& value);

 private:
  llvm::Value* permute(const std::vector<int32_t>& table, llvm::Value* index);
  size_t vectors_of(unsigned bits) const { return bits == 32 ? target_.vectors : 1; }
  llvm::Type* row_part(unsigned bits);
  llvm::Value* row_address(const Lanes& row, unsigned bits, int32_t vector);

  llvm::Constant* vector_of(const std::vector<int32_t>& table, size_t first);

  llvm::Module* module_;
  Target target_;
  int32_t all_vectors_;
  int32_t first_vector_ = 0;
  llvm::IRBuilder<> builder_;
  llvm::Type* vector_type_;
  llvm::Function* function_ = nullptr;
  std::map<std::vector<int32_t>, llvm::Constant*> tables_;
};

}  // namespace muster::jit
