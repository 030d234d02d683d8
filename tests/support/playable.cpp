#include "tests/support/playable.h"

#include <set>

#include "tests/support/rules.h"

namespace muster::testing {

std::vector<Playable> all_playable() {
  const std::set<std::string> systems{
      "rulesets/campaign/pre_battle.rules", "rulesets/cwb/staged_reinforcements.rules",
      "rulesets/epic/reserves.rules",       "rulesets/fow/reserves.rules",
      "rulesets/meg/ambushes.rules",        "rulesets/meg/armies.rules",
      "rulesets/meg/flank_marches.rules"};
  const std::string shot = "fired on: chance=1/10, side=Union, range=3";
  std::vector<Playable> cases{
      {"all_mods",
       {.ruleset = "cwb/seven_pines",
        .mods = {"examples/mods/early_alarm", "examples/mods/random_events",
                 "examples/mods/bad_roads"},
        .events = {shot}}},
      {"random_events",
       {.ruleset = "cwb/champion_hill",
        .mods = {"examples/mods/random_events"},
        .settings = {"hidden_staging=yes"}}},
      {"full_entry_areas",
       {.ruleset = "cwb/champion_hill",
        .settings = {"entry_capacity=1"},
        .choices = {"entry_order=random"}}},
      {"traffic_jam",
       {.ruleset = "examples/pre_battle",
        .choices = {"neglected_action=random", "jammed_units=random"}}},
      {"rushing",
       {.ruleset = "examples/arnhem_victory",
        .settings = {"rushing=yes"},
        .choices = {"arrival_order=random"}}},
      {"hesitant",
       {.ruleset = "examples/flank_march", .settings = {"hesitant=yes", "troops=cavalry"}}}};
  for (const char* folder : {"rulesets", "examples", "tests/language"}) {
    for (const std::string& path : files_under(folder, ".rules")) {
      if (!systems.contains(path) && !path.ends_with("random_events.rules")) {
        cases.push_back({test_name(path), {.ruleset = path}});
      }
    }
  }
  return cases;
}

}  // namespace muster::testing
