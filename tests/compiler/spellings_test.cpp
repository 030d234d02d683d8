// One table or roster, written out at random in each of the ways that people do, has one IR.
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <random>

#include "compiler/source/text.h"
#include "runtime/ir/print.h"
#include "services/authoring/formatter.h"
#include "tests/support/rules.h"

namespace muster::testing {
namespace {

using Lines = std::vector<std::vector<std::string>>;

constexpr uint32_t kSpellings = 300;

class Speller {
 public:
  explicit Speller(uint32_t seed) : random_(seed) {}

  std::string any_of(const std::vector<std::string>& options) {
    return options[random_() % options.size()];
  }

  std::string rolls(int low, int high) {
    return fmt::format(fmt::runtime(any_of({"{}-{}", "{} - {}", "{}\u2013{}", "{} to {}",
                                            "{:02}-{:02}", "{}\u2212{}"})),
                       low, high);
  }

  /// The rest of a declaration: its rows, or the name of a file that has them.
  std::string rows(const Lines& lines, FileTexts& files) {
    const std::string form = any_of({"bars", "bars", "no bars", "tabs", "md", ",", ";", "\t"});
    if (form == "bars" || form == "no bars") return "\n" + markdown(lines, form == "bars");
    if (form == "tabs") return "\n" + separated(lines, "\t", false);
    if (form == "md") {
      files["book.md"] = "# Book\n\nOne | two.\n\n| a |\n|-|\n| 1 |\n\n## The *right* one\n\n" +
                         markdown(lines, toss()) + "\nMore prose.\n";
      return any_of({" from \"book.md#the-right-one\"\n", " from \"book.md#2\"\n"});
    }
    files["rows.csv"] =
        any_of({"", "\uFEFF", "A title\n\n", "sep=" + form + "\n"}) + separated(lines, form, true);
    return " from \"rows.csv\"\n";
  }

  bool toss() { return random_() % 2 == 0; }

 private:
  std::string markdown(const Lines& lines, bool has_outer_bars) {
    const auto line = [&](const std::vector<std::string>& cells, const std::string& marks) {
      std::vector<std::string> marked;
      for (std::string cell : cells) {
        if (const size_t bar = cell.find('|'); bar != std::string::npos) cell.insert(bar, "\\");
        const std::string around =
            marks.empty() ? any_of({"{}", "{}", "**{}**", "_{}_", "[{}](#a)", "`{}`"}) : marks;
        marked.push_back(fmt::format(fmt::runtime(around), cell));
      }
      const std::string inner = fmt::format("{}", fmt::join(marked, any_of({"|", " | ", "  |  "})));
      return (has_outer_bars ? "| " + inner + any_of({" |", ""}) : inner) +
             any_of({"\n", " \n", "\r\n"});
    };
    const size_t width = lines.front().size();
    const std::string rule = line(std::vector(width, any_of({"---", ":-:", "-", "--:"})), "{}");
    std::string text = line(lines.front(), "") + rule;
    if (has_outer_bars && toss()) {
      text = fmt::format("|{}|\n", fmt::join(std::vector<std::string>(width, " "), "|")) + rule +
             line(lines.front(), any_of({"**{}**", "{}"}));
    }
    for (size_t at = 1; at < lines.size(); ++at) text += line(lines[at], "");
    return text;
  }

  std::string separated(Lines lines, const std::string& separator, bool can_quote) {
    const std::string end = any_of({"\n", "\r\n"});
    std::string text;
    for (std::vector<std::string>& cells : lines) {
      for (std::string& cell : cells) {
        if (can_quote && (toss() || cell.find(separator) != std::string::npos))
          cell = fmt::format("\"{}\"", cell);
      }
      text += fmt::format("{}{}", fmt::join(cells, separator), end);
    }
    return text;
  }

  std::mt19937 random_;
};

Lines turned(const Lines& lines) {
  Lines other(lines.front().size());
  for (const std::vector<std::string>& line : lines) {
    for (size_t at = 0; at < line.size(); ++at) other[at].push_back(line[at]);
  }
  return other;
}

/// All of the program but its account of the rolls, which quotes them as they were printed.
std::string meaning_of(FileTexts files, const std::string& text) {
  files["test.rules"] = text;
  const Rules rules({.ruleset = "test.rules"}, files);
  if (!rules.compilation().program) return rules.messages();
  const ir::Program& program = rules.program();
  std::string meaning = ir::print(program);
  for (const ir::Measure& measure : program.measures)
    meaning += fmt::format("{}", program.formats[measure.format].labels);
  for (const ir::Kind& kind : program.kinds) meaning += fmt::format("{}", kind.entities);
  return meaning;
}

void expect_one_meaning(const std::function<std::string(Speller&, FileTexts&)>& write) {
  std::string first;
  for (uint32_t seed = 0; seed < kSpellings; ++seed) {
    Speller speller(seed);
    FileTexts files;
    const std::string text =
        "sides Red, Blue\nplay 1 turn from 6 AM, 1 July 1863\n" + write(speller, files);
    const std::string meaning = meaning_of(files, text);
    if (seed == 0) first = meaning;
    ASSERT_THAT(first, ::testing::Not(::testing::HasSubstr("error:")));
    ASSERT_EQ(meaning, first) << text << fmt::format("{}", files);
    Sources sources;
    ASSERT_EQ(meaning_of(files, formatted(sources, sources.add("", text))), first) << text;
  }
}

TEST(Spellings, OfATableOfResultsGiveOneProgram) {
  expect_one_meaning([](Speller& spell, FileTexts& files) {
    Lines lines{
        {spell.any_of({"roll", "2d6", "Die Roll", "dice: 2d6", "Score", "2D6 + modifiers"}),
         "Entry hex", "Event", "Losses"},
        {spell.rolls(2, 5), "0412", "2d6 wagons, or oats | hay", "d3"},
        {spell.rolls(6, 9), "1107", "Heavy rain", "2"},
        {spell.any_of({"10+", "10 or more", "\u2265 10", "over 9"}), "0101", "Heavy rain", "-"}};
    return "table t, rolling 2d6" + spell.rows(spell.toss() ? lines : turned(lines), files) +
           "\ntrack event = \"\"\nrule r { event = (roll on t).event }\nmeasure m = event";
  });
}

TEST(Spellings, OfACombatResultsTableGiveOneProgram) {
  expect_one_meaning([](Speller& spell, FileTexts& files) {
    const auto odds = [&](const std::string& attack, const std::string& defence) {
      return attack + spell.any_of({":", " : ", "-", " to "}) + defence;
    };
    Lines lines{{spell.any_of({"roll", "1d6", "Die", "odds"}),
                 odds("1", "2") + spell.any_of({"-", " or less"}), spell.any_of({"3:2", "1.5:1"}),
                 odds("3", "1") + spell.any_of({"", "+"})},
                {spell.rolls(1, 4), "A1", "EX", "D1"},
                {spell.rolls(5, 6), "EX", "D1", "D2"}};
    const bool is_turned = lines[0][0] == "odds";
    return "table t by odds, rolling d6" + spell.rows(is_turned ? turned(lines) : lines, files) +
           "\ntrack won = no\nrule r { won = (roll on t(d6 against 2)) is D2 }\nmeasure m = won";
  });
}

TEST(Spellings, OfAnArmyListGiveOneProgram) {
  expect_one_meaning([](Speller& spell, FileTexts& files) {
    const auto line = [&](const std::string& name, const std::string& copies) {
      return std::vector{name,
                         copies,
                         spell.any_of({"Red", "RED", "red"}),
                         spell.any_of({"heavy_foot", "Heavy foot", "HEAVY-FOOT"}),
                         spell.any_of({"5", "5+", "5.0"}),
                         spell.any_of({"yes", "True", "Y"}),
                         spell.any_of({"1 PM", "1300", "1300 hrs", "13h00", "1:00:00 PM", "1 p.m.",
                                       "13:00, 1 July", "1863-07-01 13:00"}),
                         spell.any_of({"12", "n/a"})};
    };
    Lines lines{{spell.any_of({"name", "Unit", "UNITS", "Unit name"}),
                 spell.any_of({"Qty", "quantity"}), "Side",
                 spell.any_of({"troop_type", "Troop Type"}), "SAVE", "Elite?", "due", "Points"}};
    const Lines body = spell.toss()
                           ? Lines{line("Line", "2")}
                           : Lines{line("Line 1", "1"), line("Spare", "0"), line("Line 2", "1")};
    lines.insert(lines.end(), body.begin(), body.end());
    return "kind Unit { side: Side, troop_type: one of (horse, heavy_foot), save: 2 to 6, elite = "
           "no, due: time }\nroster Unit" +
           spell.rows(lines, files) +
           "\nmeasure m of Unit = if elite and side is Red and troop_type is heavy_foot then due + "
           "save minutes else noon";
  });
}

}  // namespace
}  // namespace muster::testing
