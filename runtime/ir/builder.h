#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "runtime/ir/budget.h"
#include "runtime/ir/program.h"

namespace muster::ir {

/// Writes one function. It works out ranges, folds what they decide, and shares pure values.
class Builder {
 public:
  using Body = std::function<void()>;
  using LoopBody = std::function<void(Value)>;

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

  void when(Value condition, const Body& body);
  void each(int32_t kind, const LoopBody& body);
  void each_owned(int32_t kind, int32_t column, Value owner, const LoopBody& body);
  void repeat(Value count, const LoopBody& body);
  /// One turn of an unrolled loop: an `Each` whose range is one entity, and whose `detail` numbers
  /// the loop. Only the solver reads this form.
  void turn_of_loop(int32_t kind, int32_t entity, int32_t loop, const Body& body);

  /// A value that is computed only if the condition holds, and is meaningless otherwise.
  Value guarded(Value condition, const std::function<Value()>& compute);

  /// Runs `body` and throws away the code that it writes.
  void discarding(const Body& body);
  bool is_discarding() const { return discarding_from_ >= 0; }

  /// A point to go back to, which throws away all that has been written since, open blocks too.
  struct Mark {
    int32_t size;
    int32_t discarding_from;
  };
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
  void block(Instruction opener, const LoopBody& body);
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
