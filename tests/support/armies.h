// Rosters of any size, for the solver's tests and benchmarks.
#pragma once

#include <fmt/format.h>

#include <array>
#include <string>

namespace muster::testing {

/// The Epic reserves, with a third of one side's detachments on each row of the table.
inline std::string epic_army(int detachments) {
  std::string text = "import \"epic/reserves\"\nsides Attacker, Defender\nplay 6 turns\n";
  const std::array rows{"speed = 15cm", "speed = 35cm", "flyer = yes"};
  for (int number = 0; number < detachments; ++number) {
    text += fmt::format(
        "Detachment Force{0} {{ side = Attacker }}\nUnit Unit{0} {{ detachment = Force{0}, {1} "
        "}}\n",
        number, rows.at(number % 3));
  }
  return text;
}

/// Gettysburg, with so many forces spread over both sides and all stages.
inline std::string gettysburg_army(int forces) {
  std::string text = "import \"cwb/gettysburg\"\nchange roster Force\n| name | side | stage |\n";
  for (int number = 0; number < forces; ++number) {
    text += fmt::format("| Force {} | {} | {} |\n", number,
                        number % 8 < 4 ? "Union" : "Confederate", (number % 4) + 1);
  }
  return text;
}

}  // namespace muster::testing
