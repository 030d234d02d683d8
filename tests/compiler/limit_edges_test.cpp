// The numbers in docs/limits.md, each tried at the limit and one past it. They are written out
// here and not taken from limits.h, so that lowering one fails a test.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/hostile.h"
#include "tests/support/rules.h"

namespace muster::testing {
namespace {

using ::testing::HasSubstr;

struct Edge {
  std::string name;
  size_t most;
  std::function<std::string(size_t)> write;
  /// Words from the message about one more.
  std::string refusal;
};

/// The pattern with its size for {0}.
std::function<std::string(size_t)> sized(const std::string& pattern) {
  return [pattern](size_t size) { return fmt::format(fmt::runtime(pattern), size); };
}

std::function<std::string(size_t)> sized_rule(const std::string& body) {
  return sized("track n: number = 0\nrule r {{\n" + body + "\n}}\n");
}

std::string plain_roster(size_t lines) {
  return "kind U\nroster U\n|id|\n" + numbered("|u{}|\n", lines);
}

std::vector<Edge> edges_of_text() {
  const auto letters = [](size_t count) { return std::string(count, 'n'); };
  return {
      {"bytes", size_t{8} << 20U, [=](size_t size) { return "#" + letters(size - 1); }, "8 MB"},
      {"words", 300'000, [](size_t size) { return std::string(size, '#'); }, "words and signs"},
      {"name", 10'000, [=](size_t size) { return "track " + letters(size) + " = 0"; }, "bytes"},
      {"text", 10'000, [=](size_t size) { return "briefing: \"" + letters(size) + "\""; }, "bytes"},
      {"curly_text", 10'000,
       [=](size_t size) { return "briefing: \u201C" + letters(size) + "\u201D"; }, "bytes"},
      {"cell", 10'000,
       [=](size_t size) { return "kind U\nroster U\n| name |\n| " + letters(size) + " |"; },
       "bytes"},
      {"statement", 500,
       [](size_t size) {
         return fmt::format("measure m = {}1{}", size % 2 == 0 ? "" : "-",
                            numbered(" + 1", (size - 4) / 2));
       },
       "500 words and signs"},
      {"declarations", 2'000, [](size_t size) { return numbered("track t{} = 0\n", size); },
       "2,000 declarations"}};
}

std::vector<Edge> edges_of_rosters() {
  return {{"roster", 50'000, plain_roster, "50,000 lines"},
          {"quantity", 50'000, sized("kind U\nroster U\n|name|qty|\n|u|{}|"), "50,000 lines"},
          {"room", 49'990,
           [](size_t size) { return plain_roster(10) + fmt::format("room for {} more U", size); },
           "50,000 lines"},
          {"cells_of_quantities", 30'000,
           [](size_t size) {
             return "kind U {\n" + numbered("f{} = 0\n", 9) + "}\nroster U\n|name|qty" +
                    numbered("|f{}", 9) + fmt::format("|\n|u|{}", size) + numbered("|1", 9) + "|";
           },
           "300,000 cells"},
          {"columns_passed_over", 500,
           [](size_t size) {
             return "kind U { hits = 0 }\nroster U\n|id" + numbered("|remark{}", size) + "|\n|u" +
                    numbered("|x", size) + "|";
           },
           "remark500"},
          {"table", 9'999,
           [](size_t size) { return "table t by k\n| k | v |\n" + numbered("|{0}|{0}|\n", size); },
           "20,000 cells"}};
}

std::vector<Edge> edges_of_chance() {
  const std::string combat =
      "table t by odds\n| odds | v |\n| 1:1 or less | 1 |\n| 2:1 | 2 |\n| 3:1+ | 3 |\n";
  const std::string pile = "deck p {{ a: 1000000 }}\ntrack h: cards of p\n";
  return {
      {"dice", 100, sized_rule("n = {}d65536"), "1 to 100 dice"},
      {"faces", 65'536, sized_rule("n = 100d{}"), "65536 faces"},
      {"own_faces", 65'536, sized("dice own = 1 to {}\nrule r {{ let x = own }}"), "65536 faces"},
      {"own_face", 1'000'000, sized("dice own = -{0}, {0}\nrule r {{ let x = own }}"), "1000000"},
      {"except", 256, sized_rule("n = 2d{} except 7 to 8"), "65536 ways"},
      {"chance", 65'536, sized_rule("if chance 1 in {} {{ n = 1 }}"), "no finer than"},
      {"cards", 1'000'000, sized("deck p {{ a: 1, b: {} - 1 }}"), "1,000,000 cards"},
      {"numbered_cards", 10'000, sized("deck p {{ 1 to {}: 1 }}"), "10,000 different numbers"},
      {"copies", 100'000, sized("deck p {{ 1 to 9999: 1, 10000: {} }}"), "100,000 copies"},
      {"cards_drawn", 10'000, sized(pile + "rule r {{ draw {} from p into h }}"), "10000"},
      {"attack", 1'000'000, sized(combat + "measure m = t({} against 1)"), "1000000"},
      {"defence", 1'000'000, sized(combat + "measure m = t(1 against {})"), "1000000"},
      {"shift", 10'000, sized(combat + "measure m = t(1 against 1 shifted by {})"), "10000"}};
}

std::vector<Edge> edges_of_rules() {
  return {
      {"number", 1'000'000'000, sized("track up = {0}\ntrack down = -{0}"), "too large"},
      {"distance", 10'000'000, sized("setting far = {} cm"), "too large"},
      {"turns", 100'000, sized("play {} turns"), "100000"},
      {"days", 100'000,
       [](size_t size) {
         return fmt::format(
             "play from 9 AM to 5 PM\nturns last 1 hour\nmeasure m = time is at least 6 AM, day {}",
             size + 1);
       },
       "days from the first turn"},
      {"chosen", 10'000,
       sized("sides A, B\nkind U {{ n = 0 }}\nroster U\n|id|\n|u|\nrule r {{ for u in A chooses {} "
             "few from U {{ u.n = 1 }} }}\npolicy few: first"),
       "10000"},
      {"phases", 100, [](size_t size) { return "phases: p" + numbered(", p{}", size - 1); },
       "100 phases"},
      {"sides", 32, [](size_t size) { return "sides S" + numbered(", S{}", size - 1); },
       "32 sides"},
      {"repeat", 10'000, sized_rule("repeat {} times {{ n += 1 }}"), "10000"},
      {"pending", 10'000, sized_rule("after 1 turns, at most {} pending {{ n += 1 }}"), "10000"},
      {"delay", 100'000, sized_rule("after {} turns {{ n += 1 }}"), "100000"},
      {"taken", 50'000, sized("kind U\nroom for 2 more U\nmeasure m = count(first {} U)"), "50000"},
      {"names", 200,
       [](size_t size) { return "rule r {\n" + numbered("let x{} = 1\n", size) + "}"; },
       "in force at once"},
      {"state", 100'000,
       [](size_t size) {
         return fmt::format("play {} turns\n", std::min<size_t>(size, 100'000)) +
                numbered("measure m{} = turn each turn\n", 20) +
                numbered("measure last = turn\n", size - 100'000);
       },
       "values to keep track of"}};
}

std::vector<Edge> all_edges() {
  std::vector<Edge> all;
  for (const auto& some :
       {edges_of_text(), edges_of_rosters(), edges_of_chance(), edges_of_rules()}) {
    all.insert(all.end(), some.begin(), some.end());
  }
  return all;
}

class TheLimit : public ::testing::TestWithParam<Edge> {};

TEST_P(TheLimit, CanBeReached) {
  const Rules rules = Rules::from_text(GetParam().write(GetParam().most));
  EXPECT_TRUE(rules.compilation().program) << rules.messages().substr(0, 400);
}

TEST_P(TheLimit, CannotBePassed) {
  const Rules rules = Rules::from_text(GetParam().write(GetParam().most + 1));
  EXPECT_FALSE(rules.compilation().program);
  EXPECT_THAT(rules.messages(), HasSubstr(GetParam().refusal));
}

INSTANTIATE_TEST_SUITE_P(On, TheLimit, ::testing::ValuesIn(all_edges()),
                         [](const auto& each) { return each.param.name; });

TEST(Limits, OnARunOfNumbersIsAWarningAndThenAFault) {
  const auto counting = sized_rule("for i in 1 to {} {{ n += 1 }}");
  const Rules within = Rules::from_text(counting(10'000));
  EXPECT_EQ(within.messages(), "");
  EXPECT_FALSE(Simulator(within.program()).simulate({}).fault);
  const Rules past = Rules::from_text(counting(10'001));
  EXPECT_THAT(past.messages(), HasSubstr("at most 10000 long"));
  EXPECT_TRUE(Simulator(past.program()).simulate({}).fault);
}

TEST(Limits, OnImports) {
  const auto importing = [](size_t times) {
    return Rules({.ruleset = "a.rules"},
                 {{"a.rules", numbered("import \"b\"\n", times)}, {"b.rules", ""}})
        .messages();
  };
  EXPECT_EQ(importing(2'000), "");
  EXPECT_THAT(importing(2'001), HasSubstr("2,000 times"));
}

TEST(Limits, OnMessages) {
  const auto problems = [](const std::string& text) { return Rules::from_text(text).messages(); };
  EXPECT_THAT(problems(numbered("measure m{0} = z{0}\n", 100)),
              ::testing::Not(HasSubstr("more problems")));
  EXPECT_THAT(problems(numbered("measure m{0} = z{0}\n", 101)), HasSubstr("more problems"));
  EXPECT_THAT(problems(numbered("track t{} = = 1\n", 20)), HasSubstr("t19"));
  EXPECT_THAT(problems(numbered("track t{} = = 1\n", 22)), ::testing::Not(HasSubstr("t21")));
}

// These are budgets of work, with no sharp edge in the text. hostile.cpp has rules that pass them.
TEST(Limits, OnWorkCanBeApproached) {
  const auto rule = [](const std::string& body) {
    return "track n: number = 0\nrule r {\n" + body + "}\n";
  };
  const std::map<std::string, std::string> texts{
      {"parsing", rule(numbered("n = n + 1\n", 11'000))},
      {"changes", plain_roster(10'000) + numbered("remove U u{}\n", 400)},
      {"parts", numbered("define x{1} = max(x{0}, x{0})\n", 15) + "define x0 = turn"},
      {"steps",
       "play 10 turns\n" + rule("repeat 10000 times {\nrepeat 10000 times { n = d6 }\n}\n")},
      {"requirements", "kind U { n: 0 to 9 = 0 }\nroster U\n|id|\n" + numbered("|u{}|\n", 3'000) +
                           "require x for U: count(U where n is 0) > 0, else \"No.\""}};
  for (const auto& [name, text] : texts) {
    const Rules rules = Rules::from_text(text);
    EXPECT_TRUE(rules.compilation().program) << name << ": " << rules.messages().substr(0, 400);
  }
}

}  // namespace
}  // namespace muster::testing
