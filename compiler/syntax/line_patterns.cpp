#include "compiler/syntax/line_patterns.h"

#include <algorithm>
#include <array>

#include "compiler/source/text.h"

namespace muster::syntax {

std::string_view pattern_for(std::string_view first_word) {
  static constexpr auto kPatterns = std::to_array<std::string_view>({
      "action rally(unit: Unit) { ... }",
      "after 2 turns { ... }",
      "assume shot at (range = 2 hexes), from turn 2, with chance 1 in 6",
      "change Unit Guards: size to 3",
      "deck pack { black: 20, red: 6 }, when empty shuffle in discards",
      "define shaken = hits is 2 or more",
      "depending on weather { ... }",
      "dice average = 2, 3, 3, 4, 4, 5",
      "discard 2 red from this side.hand",
      "draw 2 from pack into this side.hand",
      "each Unit has hits: 0 to 3 = 0",
      "end the game",
      "event shot at (subject side: Side, range: hexes)",
      "expect chance of arrived = 1/3",
      "fact bridge_held = yes",
      "for each unit in Unit where not arrived { ... }",
      "given rolls 7, 3",
      "if d6 is 5 or more { ... } else { ... }",
      "import \"a_system\" with start as orders",
      "kind Unit { side: Side, size: 1 to 9 }",
      "leave the loop",
      "let result = roll on combat(7 against 3)",
      "measure arrival of Unit = first turn when arrived",
      "mod \"Mud\" for \"my_scenario\"",
      "move 1 red from this side.hand into pack.discards",
      "phases for each side: movement, combat",
      "play 8 turns",
      "policy next_unit: first with highest speed",
      "remove rule mud",
      "repeat up to 3 times until done { ... }",
      "report shot at (range = 1 hex)",
      "require few_guns: guns is at most 6, else \"Too many guns.\"",
      "room for 2 more Unit of each side",
      "roster Unit of Red from \"army.csv\"",
      "rule relief in movement on turn 3 if bridge_held { ... }",
      "ruleset \"Title\" extends \"a_system\"",
      "setting sight: cm = 60cm",
      "sides Red, Blue",
      "start relief 2 turns after shot at within 3 hexes",
      "stop relief on turn 9",
      "table combat by odds, rolling d6",
      "tell everyone \"{unit} arrives\"",
      "track weather: one of (dry, wet) = dry",
      "turns last 30 minutes from 6 AM",
      "type Weather = one of (dry, wet)",
  });
  for (const std::string_view line : kPatterns) {
    if (line.substr(0, line.find(' ')) == first_word) return line;
  }
  return "";
}

std::string_view advice_on_throw(std::string_view word) {
  if (is_among(word, {"re", "reroll", "rerolled", "rerolling"})) {
    return "A re-roll is written like '4d6 rerolling 1 once' or '4d6 rerolling under skill once'.";
  }
  if (is_among(word, {"explode", "explodes", "exploding"})) {
    return "An explosion needs its limit, as in 'd6 exploding on 6 up to 3 times' or 'd6 "
           "exploding on 6 once'.";
  }
  if (is_among(word, {"keep", "keeping", "drop", "dropping"}))
    return "To keep some of the dice, write 'highest 3 of 4d6' or 'lowest 3 of 4d6'.";
  return "";
}

}  // namespace muster::syntax
