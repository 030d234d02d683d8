// Every measure solved in fractions, from the compiled program.
#include <fmt/format.h>

#include "runtime/solver/odds.h"
#include "tests/benchmarks/timing.h"
#include "tests/support/armies.h"
#include "tests/support/pool_questions.h"

namespace muster::benchmarks {

void time_solving() {
  std::map<std::string, std::string> rulesets{
      {"Gettysburg", "import \"cwb/gettysburg\""},
      {"Gettysburg, 50 forces", testing::gettysburg_army(50)},
      {"Gettysburg, 500 forces", testing::gettysburg_army(500)},
      {"Epic, 9 detachments", testing::epic_army(9)},
      {"Epic, 18 detachments", testing::epic_army(18)},
      {"Epic, 30 detachments", testing::epic_army(30)}};
  for (const testing::PoolQuestion& question : testing::pool_questions()) {
    rulesets[question.name] = question.rules;
  }
  Contestants contestants;
  for (const auto& [name, text] : rulesets) {
    contestants[name] = [program = compile_text(text)] {
      const Odds odds = solve(program, {.fractions = true});
      if (!odds.unsolved.empty()) throw std::runtime_error(program.title + " is not solved");
      return static_cast<double>(odds.measures.size());
    };
  }
  const auto times = race(contestants);
  for (const auto& [name, time] : times) {
    fmt::print("solving {:<28} {:>8.2f} ms\n", name, time / 1e6);
  }
  fmt::print("500 forces take {:.2f} times as long as 50\n",
             times.at("Gettysburg, 500 forces") / times.at("Gettysburg, 50 forces"));
}

}  // namespace muster::benchmarks
