#include "runtime/ir/verify.h"

#include <gmock/gmock.h>

#include "runtime/ir/builder.h"

namespace muster::ir {
namespace {

using ::testing::HasSubstr;

/// What the verifier says of a set-up function, in a program with two slots of 0 to 9.
std::string verdict_on(const std::function<void(Builder&)>& write,
                       const std::function<void(Function&)>& spoil = {}) {
  Program program{.variables = {{.name = "pair", .range = {0, 9}, .initial = {0, 0}}},
                  .faults = {{}}};
  Builder builder(program, "setup");
  write(builder);
  program.setup = builder.finish();
  if (spoil) spoil(program.setup);
  try {
    verify(program);
    return "sound";
  } catch (const InternalError& error) {
    return error.what();
  }
}

Value digit(Builder& builder) { return builder.load(0, builder.constant(0)); }

TEST(Verifier, AcceptsAnIndexOnlyOnceItIsChecked) {
  EXPECT_THAT(verdict_on([](Builder& b) { b.load(0, digit(b)); }), HasSubstr("out of bounds"));
  EXPECT_EQ(verdict_on([](Builder& b) { b.load(0, b.check(digit(b), {0, 1}, 0)); }), "sound");
}

TEST(Verifier, RefusesAStoreThatCanLeaveTheRange) {
  EXPECT_THAT(verdict_on([](Builder& b) {
                b.store(0, b.constant(1), b.apply(Op::Add, {digit(b), b.constant(1)}));
              }),
              HasSubstr("outside the variable's range"));
}

TEST(Verifier, RefusesAValueFromAClosedBlock) {
  const auto leak = [](Builder& b) {
    Value inner;
    b.when(b.equals(digit(b), 3), [&] { inner = digit(b); });
    b.store(0, b.constant(1), inner);
  };
  EXPECT_THAT(verdict_on(leak), HasSubstr("not in scope"));
}

TEST(Verifier, RefusesASumThatCanOverflowAndAConditionThatIsANumber) {
  EXPECT_THAT(
      verdict_on([](Builder& b) { b.apply(Op::Add, {digit(b), b.constant(INT32_MAX - 5)}); }),
      HasSubstr("overflow"));
  EXPECT_THAT(verdict_on([](Builder& b) { b.when(digit(b), [] {}); }),
              HasSubstr("other than 0 or 1"));
}

TEST(Verifier, RefusesARangeThatIsTooNarrowAndABlockLeftOpen) {
  const auto twice = [](Builder& b) { b.apply(Op::Multiply, {digit(b), b.constant(2)}); };
  EXPECT_THAT(verdict_on(twice, [](Function& f) { f.code.back().range.high = 17; }),
              HasSubstr("wrong range"));
  const auto block = [](Builder& b) { b.when(b.equals(digit(b), 3), [] {}); };
  EXPECT_THAT(verdict_on(block, [](Function& f) { f.code.pop_back(); }), HasSubstr("not closed"));
}

}  // namespace
}  // namespace muster::ir
