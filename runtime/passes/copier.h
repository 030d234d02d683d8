#pragma once

#include <vector>

#include "runtime/ir/builder.h"

namespace muster::ir {

/// Writes a function's code into a builder, which folds it afresh. A pass overrides `write`.
class Copier {
 public:
  Copier(Builder& into, const Function& from)
      : builder(&into), function(&from), copies(from.code.size()) {}
  Copier(const Copier&) = delete;
  Copier(Copier&&) = delete;
  Copier& operator=(const Copier&) = delete;
  Copier& operator=(Copier&&) = delete;
  virtual ~Copier() = default;

  /// A stretch of code can be copied any number of times.
  void copy(int32_t from, int32_t to);
  /// Copies it all, and ends the function.
  Function copy_all();

  std::vector<Value> results;

 protected:
  /// Writes one instruction, or the whole block that it opens. This class's own leaves an `If`
  /// open for `copy` to go on into, since those can be nested too deeply to recurse.
  virtual void write(int32_t at);

  /// Takes an instruction that has been translated.
  void open_block(const Instruction& opener, const Builder::LoopBody& body);

  /// A constant has one even if it has been passed over.
  Value copy_of(Value value) const;
  /// The instruction, with the copies of its operands.
  Instruction translated(int32_t at) const;

  Builder* builder;
  const Function* function;
  std::vector<Value> copies;

 private:
  std::vector<Builder::Block> open_ifs_;
};

}  // namespace muster::ir
