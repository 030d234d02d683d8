#include "services/queries/query.h"

#include <gmock/gmock.h>

#include <cmath>
#include <cstring>
#include <random>

#include "runtime/game/philox.h"
#include "tests/support/compiled.h"
#include "tests/support/vector_widths.h"

namespace muster::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsNan;

/// Cells of any type, in memory that is wide enough for each.
using Cells = std::vector<int64_t>;

struct Answers {
  std::vector<Cells> outputs;
  std::map<size_t, std::string> problems;

  double real(size_t row, size_t output = 0) const {
    return std::bit_cast<double>(outputs[output][row]);
  }
  bool operator==(const Answers&) const = default;
};

Answers answer(const Query& query, const std::vector<Cells>& inputs, size_t rows, Engine engine,
               GameId first = {}) {
  Answers answers{std::vector(query.outline().results.size(), Cells(rows))};
  std::vector<const void*> from;
  std::vector<void*> to;
  std::ranges::transform(inputs, std::back_inserter(from),
                         [](auto& cells) { return cells.data(); });
  std::ranges::transform(answers.outputs, std::back_inserter(to),
                         [](auto& cells) { return cells.data(); });
  RowBatch batch{from, to, rows, first, engine};
  batch.on_bad_row = [&](const BadRow& bad) {
    answers.problems[bad.index] = query.explain(batch, bad).message;
  };
  EXPECT_EQ(query.evaluator().run(batch), rows);
  return answers;
}

Cells reals(const std::vector<double>& numbers) {
  Cells cells(numbers.size());
  std::memcpy(cells.data(), numbers.data(), numbers.size() * sizeof(double));
  return cells;
}

/// Mostly values of the column, with its edges and with cells that are no value at all.
Cells varied_cells(const ColumnShape& shape, size_t rows, std::mt19937& random) {
  const double low = as_cell(shape.numbers.low, shape.scale);
  const double high = as_cell(shape.numbers.high, shape.scale);
  const std::array<double, 14> odd{low - 1,
                                   low,
                                   high,
                                   high + 1,
                                   NAN,
                                   2.5,
                                   0.001,
                                   -3e9,
                                   0x1p32 + 1,
                                   1e18,
                                   ir::kFirstWord,
                                   ir::kFirstWord + 1,
                                   ir::kFirstWord + 0.5,
                                   0};
  Cells cells(rows);
  for (size_t row = 0; row < rows; ++row) {
    const double usual =
        std::min(std::max(low, -2.0) + static_cast<double>(random() % 45), std::max(high, low));
    const double near = std::ceil(std::max(low, 0.0)) + static_cast<double>(random() % 3);
    double cell = random() % 2 == 0 ? usual : near;
    if (random() % 8 == 0) cell = odd.at(random() % odd.size());
    const int64_t whole = std::isnan(cell) ? INT64_MIN : static_cast<int64_t>(cell);
    const int32_t narrow = std::isnan(cell) ? INT32_MIN : static_cast<int32_t>(whole);
    const std::array<const void*, 4> forms{&narrow, &whole, &cell, &narrow};
    std::memcpy(std::next(reinterpret_cast<char*>(cells.data()), row * size_of(shape.type)),
                forms.at(static_cast<size_t>(shape.type)), size_of(shape.type));
  }
  return cells;
}

class EveryQuery : public ::testing::TestWithParam<const char*> {};

TEST_P(EveryQuery, HasTheSameAnswersOnEachEngine) {
  // More than the JIT takes at once, and no multiple of its width.
  constexpr size_t kRows = 1111;
  std::mt19937 random(5);
  size_t answered = 0;
  for (const int32_t width : widths_of_processor()) {
    const SharedRules rules = compiled({.ruleset = GetParam()}, {}, width);
    for (const Outline::Query& outline : rules->outline().queries) {
      for (const Outline::Form& form : outline.forms) {
        std::vector<Query::Column> columns;
        std::vector<CellType> results;
        columns.reserve(form.inputs.size());
        for (const auto& input : form.inputs)
          columns.push_back({input.name, static_cast<CellType>(random() % 4)});
        for (const auto& result : outline.results) {
          const bool is_distance = result.type.base == Type::Base::Distance;
          results.push_back(is_distance ? CellType::Float64 : static_cast<CellType>(random() % 3));
        }
        const Query query(rules, outline.name, columns, results);
        ASSERT_EQ(query.evaluator().machine_code().vector_width, width);
        std::vector<Cells> inputs;
        for (const ColumnShape& shape : query.evaluator().shape().inputs)
          inputs.push_back(varied_cells(shape, kRows, random));
        // The rows' numbers pass 2^34, where the count of Philox's calls carries.
        const GameId first{(uint64_t{9} << 32U) + 4, (uint64_t{1} << 34U) - 500 - (random() % 4)};
        const Answers expected = answer(query, inputs, kRows, Engine::Interpreter, first);
        EXPECT_TRUE(answer(query, inputs, kRows, Engine::Jit, first) == expected)
            << outline.name << ", width " << width;
        answered += kRows - expected.problems.size();
      }
    }
  }
  EXPECT_GT(answered, kRows);
}

INSTANTIATE_TEST_SUITE_P(Rulesets, EveryQuery,
                         ::testing::Values("tests/language/queries", "tests/language/tables",
                                           "tests/language/arithmetic", "examples/epic_reserves",
                                           "examples/arnhem_reserves", "examples/carrhae",
                                           "examples/pre_battle", "cwb/seven_pines"),
                         [](const auto& each) { return test_name(each.param); });

Query open(const SharedRules& rules, const std::string& name,
           const std::vector<std::string>& names) {
  std::vector<Query::Column> columns;
  std::ranges::transform(names, std::back_inserter(columns),
                         [](auto& each) { return Query::Column{each}; });
  return {rules, name, columns,
          std::vector(Query::find(*rules, name).results.size(), CellType::Float64)};
}

class Queries : public ::testing::Test {
 protected:
  SharedRules rules = compiled({.ruleset = "tests/language/queries"});
};

TEST_F(Queries, TakeARowsDiceFromItsNumber) {
  const Query query = open(rules, "rare", {});
  const Answers all = answer(query, {}, 300'000, Engine::Jit, {7, 1});
  const uint32_t each = (uint64_t{1} << 32U) / 60'000;
  size_t redrawn = 0;
  for (uint64_t row = 1; row <= 300'000; ++row) {
    uint32_t thrown = 60'000;
    for (uint32_t use = 0; thrown >= 60'000; redrawn += use++ > 0 ? 1 : 0) {
      thrown = philox::words(7, row / 4, 3, use).at(row % 4) / each;
    }
    ASSERT_EQ(all.real(row - 1), thrown + 1) << row;
  }
  EXPECT_GT(redrawn, 0U);
  EXPECT_EQ(answer(query, {}, 1, Engine::Jit, {7, 1234}).real(0), all.real(1233));
}

TEST_F(Queries, GiveEachRowAWholeDeck) {
  const Answers answers = answer(open(rules, "reds_in_two", {}), {}, 280'000, Engine::Jit);
  // Both reds come in 1 of 28 draws of two from eight, give or take five standard errors.
  EXPECT_NEAR(std::ranges::count(answers.outputs[0], std::bit_cast<int64_t>(2.0)), 10'000, 490);
  EXPECT_TRUE(answers.problems.empty());
}

TEST_F(Queries, TakeAnEntityByNameOrByItsFields) {
  const Answers by_name = answer(open(rules, "Unit.pace", {"unit", "weather"}),
                                 {reals({0, 1, 2}), reals({1, 1, 1})}, 3, Engine::Jit);
  EXPECT_THAT((std::array{by_name.real(0), by_name.real(1), by_name.real(2)}),
              ElementsAre(20, 7, ir::kFirstWord));
  EXPECT_EQ(answer(open(rules, "Unit.pace", {"speed"}), {reals({12.34})}, 1, Engine::Jit).real(0),
            12.34);
}

TEST_F(Queries, OfferNoFieldsWhereTheEntityItselfMatters) {
  // With one entity or none, the compiler folds every use of it away.
  for (const char* roster : {"", "Squad A {}\n"}) {
    const SharedRules squads = compiled_text(std::string(roster) + R"(
      kind Squad { size: 1 to 9 = 2 }
      kind Man { squad: Squad }
      define short(squad: Squad) = squad.size - count(Man of squad)
      define large(squad: Squad) = squad.size is over 5
    )");
    EXPECT_EQ(Query::find(*squads, "short").forms.size(), 1U);
    EXPECT_EQ(Query::find(*squads, "large").forms.size(), 2U);
  }
}

TEST_F(Queries, AnswerTheRowsAroundABadOne) {
  const Answers answers = answer(open(rules, "product", {"a", "b"}),
                                 {reals({3, 1e5, 2.5, 6}), reals({4, 1e5, 1, 7})}, 4, Engine::Jit);
  EXPECT_THAT((std::array{answers.real(0), answers.real(1), answers.real(2), answers.real(3)}),
              ElementsAre(12, IsNan(), IsNan(), 42));
  EXPECT_EQ(answers.problems.size(), 2U);
  EXPECT_THAT(answers.problems.at(1), HasSubstr("1000000000"));
  EXPECT_EQ(answers.problems.at(2), "'a' has to be a number, not 2.5.");
}

TEST_F(Queries, SayWhatTheyTake) {
  EXPECT_EQ(complaint<Mistake>([&] { open(rules, "hits", {"dice", "need"}); }),
            "There is no column 'needs', only 'need'. The query hits takes dice, needs and bonus.");
  EXPECT_THAT(complaint<Mistake>([&] { open(rules, "hits", {"dice", "needs", "bnus"}); }),
              HasSubstr("no use for 'bnus'"));
  EXPECT_THAT(complaint<Mistake>([&] { open(rules, "late", {"arrival"}); }),
              HasSubstr("no column 'turn'"));
  EXPECT_THAT(
      complaint<Mistake>([&] { Query(rules, "Unit.pace", {{"speed"}}, {CellType::Int32}); }),
      HasSubstr("cannot always hold"));
}

}  // namespace
}  // namespace muster::testing
