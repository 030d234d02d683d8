#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "runtime/ir/budget.h"
#include "runtime/ir/callback.h"
#include "runtime/ir/program.h"

namespace muster::ir {

/// Writes one function. It works out ranges, folds what they decide, and shares pure values.
class Builder {
 public:
  using Body = Callback<void()>;
  using LoopBody = Callback<void(Value)>;

  /// A point to go back to, which throws away all that has been written since, open blocks too.
  struct Mark {
    int32_t size;
    int32_t discarding_from;
  };

  /// What is open until it is closed. It has no opener if its code is sure to run, or never to.
  struct Block {
    Value opener;
    /// Where it starts, if its code is to be thrown away.
    std::optional<Mark> discarded;
    /// For a loop.
    Value counter;
  };

  /// With a budget, anything that writes can throw `Budget::Spent`.
  Builder(const Program& program, std::string name, Budget* budget = nullptr);

  /// Sets the source position of the instructions that follow.
  void at(Span span) { span_ = span; }
  Span span() const { return span_; }

  /// Appends any instruction but one that opens or closes a block.
  Value emit(Instruction instruction);

  Value constant(int32_t number);
  Value parameter(int32_t number, Range range);
  Value turn(Range range);
  /// A pure operation with no subject, from `Add` to `Select`.
  Value apply(Op op, std::vector<Value> operands);
  Value negate(Value condition) { return apply(Op::Not, {condition}); }
  Value equals(Value value, int32_t number) { return apply(Op::Equal, {value, constant(number)}); }
  Value at_least(Value a, Value b) { return negate(apply(Op::Less, {a, b})); }
  Value select(Value condition, Value a, Value b) { return apply(Op::Select, {condition, a, b}); }
  Value lookup(int32_t column, Value index);
  Value load(int32_t variable, Value index);
  void store(int32_t variable, Value index, Value value);
  Value check(Value value, Range allowed, int32_t fault);

  /// Declares a local. Its range grows with each `set`, so one that is read before its last `set`
  /// in the code must be given its whole range here.
  Value local(int32_t initial, std::optional<Range> range = std::nullopt);
  Value get(Value local);
  void set(Value local, Value value);
  void widen(Value local, Range range);
  /// For `Add`, the caller gives the local a range that holds the whole sum.
  void fold(Op op, Value local, Value value);

  /// Conditions can be nested thousands deep, so whatever follows them keeps a list of these.
  [[nodiscard]] Block open_when(Value condition);
  void close(const Block& block);

  // These are inlined, so that a block in the rules costs the compiler no frame of the stack.
  [[gnu::always_inline]] void when(Value condition, const auto& body) {
    const Block block = open_when(condition);
    body();
    close(block);
  }
  [[gnu::always_inline]] void each(int32_t kind, const auto& body) {
    const Block block = open_each(kind);
    body(block.counter);
    close(block);
  }
  [[gnu::always_inline]] void each_owned(int32_t kind, int32_t column, Value owner,
                                         const auto& body) {
    const Block block = open_each_owned(kind, column, owner);
    body(block.counter);
    close_each_owned(block, column);
  }
  [[gnu::always_inline]] void repeat(Value count, const auto& body) {
    const Block block = open_repeat(count);
    body(block.counter);
    close(block);
  }
  /// One turn of an unrolled loop: an `Each` whose range is one entity, and whose `detail` numbers
  /// the loop. Only the solver reads this form.
  [[gnu::always_inline]] void turn_of_loop(int32_t kind, int32_t entity, int32_t loop,
                                           const auto& body) {
    const Block block = open_turn_of_loop(kind, entity, loop);
    body();
    close(block);
  }

  /// A value that is computed only if the condition holds, and is meaningless otherwise.
  [[gnu::always_inline]] Value guarded(Value condition, const auto& compute) {
    const Block block = open_guard(condition);
    return close_guard(block, compute());
  }

  /// Runs `body` and throws away the code that it writes.
  [[gnu::always_inline]] void discarding(const auto& body) {
    const Block block = open_discarded();
    body();
    close(block);
  }
  bool is_discarding() const { return discarding_from_ >= 0; }

  Mark mark() const { return {function_.size(), discarding_from_}; }
  void go_back(Mark mark);

  Range range(Value value) const { return function_[value].range; }
  std::optional<int32_t> known(Value value) const;
  const Function& function() const { return function_; }

  /// A value of the range that nothing is known of, even if the range has only one. `was_used`
  /// then tells whether anything but a message has depended on it, folded away or not.
  Value placeholder(Range range);
  bool was_used() const { return placeholder_was_used_; }

  /// Ends the function, with a result if one is given.
  Function finish(Value result = {});
  Function finish_with(std::vector<Value> results);

 private:
  using PureKey = std::tuple<Op, int32_t, int32_t, std::vector<Value>>;

  void pay_for(const Instruction& instruction);
  Value push(Instruction instruction);
  Value emit_pure(Instruction instruction);
  Value simpler_form(const Instruction& instruction) const;
  Block open(Instruction opener);
  Block open_discarded();
  Block open_each(int32_t kind);
  Block open_each_owned(int32_t kind, int32_t column, Value owner);
  Block open_repeat(Value count);
  Block open_turn_of_loop(int32_t kind, int32_t entity, int32_t loop);
  Block open_guard(Value condition);
  /// Makes a block a loop that goes round once at most.
  Block counting_zero(Block block);
  void close_each_owned(const Block& block, int32_t column);
  Value close_guard(const Block& block, Value value);
  void forget_from(int32_t index);

  const Program* program_;
  Budget* budget_;
  Function function_;
  Span span_;
  /// Where the innermost stretch of code that will be thrown away starts, if there is one.
  int32_t discarding_from_ = -1;
  Value placeholder_;
  bool placeholder_was_used_ = false;
  std::map<PureKey, Value> shared_;
  std::vector<std::map<PureKey, Value>::iterator> shared_in_order_;
};

}  // namespace muster::ir
