#include "tests/support/hostile.h"

#include <fmt/format.h>

#include "tests/support/armies.h"

namespace muster::testing {

std::string numbered(std::string_view pattern, size_t times) {
  std::string text;
  for (size_t at = 0; at < times; ++at) text += fmt::format(fmt::runtime(pattern), at, at + 1);
  return text;
}

std::vector<Hostile> hostile_rulesets() {
  const auto rule = [](const std::string& body) {
    return "play 2 turns\ntrack n: number = 0\nrule r {\n" + body + "}\n";
  };
  const auto units = [](size_t count) {
    return "kind U { n: 0 to 9 = 0 }\nroster U\n| id |\n" + numbered("|u{}|\n", count);
  };
  const std::string parts = "the rules come to more than";
  const std::string steps = "could take more than";
  return {
      {"bytes", [] { return numbered(std::string(1000, ' '), 9000); }, "larger than 8 MB"},
      {"words", [=] { return rule(numbered("n = 1\n", 80'000)); }, "words and signs"},
      {"long_name", [] { return "track " + std::string(10'001, 'n') + " = 0"; }, "bytes long"},
      {"declarations", [] { return numbered("track t{} = 0\n", 15'000); }, "2,000 declarations"},
      {"long_sums", [=] { return rule(numbered("n = n" + numbered("+n", 200) + "\n", 730)); },
       "too long"},
      {"tangles", [=] { return rule(numbered("n = " + numbered("roll ", 400) + "n\n", 200)); },
       "too tangled"},
      {"names", [=] { return rule(numbered("let x{} = 1\n", 201)); }, "in force at once"},
      {"phases", [] { return "phases: p" + numbered(", p{}", 100); }, "at most 100 phases"},
      {"roster", [=] { return units(70'000); }, "50,000 lines"},
      {"quantities",
       [] { return "kind U\nroster U\n|name|qty|\n" + numbered("|u{}|900000000|\n", 9); },
       "With their quantities"},
      {"numbered_cards", [] { return "deck chits { 1 to 900000000: 1 }"; }, "different numbers"},
      {"long_die", [] { return "dice long = 0 to 999999"; }, "faces"},
      {"room", [] { return "kind U\nroom for 900000000 more U"; }, "50,000 lines"},
      {"table", [] { return "table t by k\n| k | v |\n" + numbered("|{0}|{0}|\n", 45'000); },
       "20,000 cells"},
      {"edits", [=] { return units(40'000) + numbered("remove U u{}\n", 1'900); },
       "too many changes"},
      {"definitions",
       [] { return numbered("define x{1} = max(x{0}, x{0})\n", 60) + "define x0 = turn"; }, parts},
      {"actions",
       [=] {
         return numbered("action a{1} {{\na{0}\na{0}\n}}\n", 60) + "action a0 { n += 1 }\n" +
                rule("a60\n");
       },
       parts},
      {"events",
       [] {
         return numbered("event e{0}\nrule r{0} when e{0} {{\nreport e{1}\nreport e{1}\n}}\n", 60) +
                "event e60\ntrack n = 0\nrule z when e60 { n = d6 }";
       },
       parts},
      {"large_dice", [=] { return rule(numbered("n = d5{:04}\n", 9'000)); }, parts},
      {"many_loops",
       [=] { return units(45'000) + rule(numbered("for u in U {{ u.n = 1 }}\n", 4'000)); }, parts},
      {"nested_loops",
       [=] {
         return units(45'000) +
                rule(numbered("for x{} in U {{\n", 38) + "n = d6\n" + numbered("}}\n", 38));
       },
       steps},
      {"nested_repeats",
       [=] { return rule(numbered("repeat 10000 times {{\n", 3) + "n = d6\n}\n}\n}\n"); }, steps},
      {"requirement",
       [=] { return units(45'000) + "require x for U: count(U where n is 0) > 0, else \"No.\""; },
       steps},
      {"forces_times_turns", [] { return gettysburg_army(10'000) + "change play 100000 turns"; },
       steps},
      {"state",
       [] { return "play 100000 turns\n" + numbered("measure m{} = turn each turn\n", 1'900); },
       "values to keep track of"},
      {"mistakes", [=] { return units(45'000) + rule(numbered("n = z{}\n", 15'000)); },
       "more problems"}};
}

}  // namespace muster::testing
