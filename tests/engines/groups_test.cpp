// The interpreter's groups of games, in the corners that random rules seldom reach.
#include <gmock/gmock.h>

#include <algorithm>

#include "runtime/lockstep/group.h"
#include "tests/support/engines.h"
#include "tests/support/hostile.h"
#include "tests/support/rules.h"

namespace muster::testing {
namespace {

using lockstep::kMostLanes;

/// A group's streams beside the games' own. Only every so many games take part in a draw.
class TwinStreams {
 public:
  explicit TwinStreams(size_t every) : every_(every) {
    together_.seed({}, kMostLanes, ir::Stream::Rules);
    std::array<int8_t, kMostLanes> places{};
    for (size_t lane = 0; lane < kMostLanes; ++lane) {
      alone_.push_back(RandomStream::of({.number = GameId().number + lane}, ir::Stream::Rules));
      places.at(lane) = static_cast<int8_t>(lane % every);
    }
    all_.select_first(kMostLanes, kMostLanes);
    some_.select(all_, std::logical_not(), places.data());
  }

  /// The draws are followed by one for all of the games, which shows any stream that is out of
  /// step.
  template <class Entry>
  bool roll_alike(int32_t faces, int32_t times) {
    const ir::Dice dice("", {std::vector<int32_t>(faces)});
    bool are_alike = true;
    for (int32_t time = 0; time <= times; ++time) {
      std::array<Entry, kMostLanes> throws{};
      together_.roll(time < times ? some_ : all_, dice, throws.data());
      for (size_t lane = 0; lane < kMostLanes; lane += time < times ? every_ : 1)
        are_alike &= throws.at(lane) == next_throw(alone_[lane], dice);
    }
    return are_alike;
  }

  /// Each game has its own bound, from 0 up to `steps` steps.
  template <class Entry>
  bool draw_alike(int32_t step, int32_t steps, int32_t times) {
    bool are_alike = true;
    for (int32_t time = 0; time < times; ++time) {
      const auto bound = [&](size_t lane) { return step * ((lane + time) % (steps + 1)); };
      std::array<Entry, kMostLanes> numbers{};
      for (size_t lane = 0; lane < kMostLanes; ++lane) numbers.at(lane) = bound(lane);
      together_.draw_below(some_, numbers.data());
      for (size_t lane = 0; lane < kMostLanes; lane += every_) {
        const uint32_t expected =
            bound(lane) > 1 ? next_below(alone_[lane], bound(lane)) : bound(lane) - 1;
        are_alike &= numbers.at(lane) == static_cast<Entry>(expected);
      }
    }
    return are_alike && roll_alike<int32_t>(ir::kMostThrows, 0);
  }

 private:
  size_t every_;
  lockstep::Streams together_;
  std::vector<RandomStream> alone_;
  lockstep::Selection all_;
  lockstep::Selection some_;
};

// The large dice and bounds turn many words down, and the small ones have many near an edge.
TEST(GroupStreams, GiveWhatEachGamesOwnWould) {
  for (const size_t every : {1, 2, 9}) {
    TwinStreams twins(every);
    for (int32_t faces = 2; faces <= 128; ++faces)
      EXPECT_TRUE(twins.roll_alike<int8_t>(faces, 20)) << faces;
    for (const int32_t faces : {129, 46'656, 65'175, ir::kMostThrows})
      EXPECT_TRUE(twins.roll_alike<int32_t>(faces, 1'000)) << faces;
    EXPECT_TRUE(twins.draw_alike<int8_t>(1, 127, 4'000));
    EXPECT_TRUE(twins.draw_alike<int32_t>(99'999'989, 20, 200));
  }
}

/// How a full group fares, once every way of interpreting has been found to give the same games.
struct Grouping {
  size_t capacity;
  double gain;
};

Grouping grouping_of(const std::string& text) {
  const Rules rules = Rules::from_text(text);
  const Played expected = watch_games(rules.program());
  EXPECT_FALSE(expected.fault);
  EXPECT_NE(expected.games.front(), expected.games.back());
  Simulator simulator(rules.program());
  EXPECT_TRUE(play_batch(simulator, Engine::Interpreter) == expected);
  const lockstep::GroupCode code(simulator.program());
  lockstep::Group group(code, nullptr);
  if (group.capacity() == 0) return {};
  EXPECT_TRUE(agrees_in_groups(simulator, expected));
  EXPECT_TRUE(group.play({}, group.capacity()));
  return {group.capacity(), group.gain()};
}

constexpr const char* kOneNumber = "track n: number = 0\nmeasure n = n\n";

TEST(Groups, ExpectToGainOnlyIfTheirGamesGoTheSameWay) {
  const std::string start = kOneNumber + std::string("play 1 turn\nrule r {\nn = d1000\n");
  EXPECT_GT(grouping_of(start + "repeat 300 times { n += d6 }\n}").gain, 4);
  EXPECT_LT(grouping_of(start + "if d100 is 1 { repeat 3000 times { n += d6 } }\n}").gain, 1);
}

TEST(Groups, PlayGamesThatEndOnDifferentTurns) {
  grouping_of(kOneNumber +
              std::string("play 200 turns\nrule r {\nn += d1000\nif d20 is 1 { end the game }\n}"));
}

TEST(Groups, VisitTheMembersOfEachGamesOwnOwner) {
  std::string text = kOneNumber + std::string(R"(play 4 turns
kind Corps { size = 0 }
kind Unit {
  corps: Corps
  worth: 0 to 999
}
rule r {
  let chosen = random Corps
  for unit in Unit of chosen { n += unit.worth * d6 }
}
roster Corps
| id |
)") + numbered("| c{0} |\n", 200) +
                     "roster Unit\n| id | corps | worth |\n";
  for (int unit = 0; unit < 500; ++unit)
    text += fmt::format("| u{0} | c{1} | {0} |\n", unit, unit * 7 % 190);
  grouping_of(text);
}

std::string with_fields(size_t fields) {
  return kOneNumber +
         ("play 1 turn\nkind Unit {\n" + numbered("f{0}: number = 0\n", fields) +
          "}\nroster Unit\n| id |\n" + numbered("| u{0} |\n", 1'000)) +
         "rule r {\nlet unit = random Unit\n" +
         numbered("unit.f{0} += d1000 * 1000\nn += unit.f{0}\n", fields) + "}";
}

TEST(Groups, ShrinkAndThenGiveWayAsAGamesStateGrows) {
  EXPECT_EQ(grouping_of(with_fields(10)).capacity, kMostLanes);
  EXPECT_EQ(grouping_of(with_fields(40)).capacity, lockstep::kLaneBlock);
  EXPECT_EQ(grouping_of(with_fields(70)).capacity, 0U);
}

TEST(Groups, LeaveAStoppedBatchAnUnbrokenRange) {
  Simulator simulator(Rules({.ruleset = "cwb/seven_pines"}).program());
  const Simulation stopped = simulator.simulate(
      {{}, 1'000'000'000'000, Engine::Interpreter, 1, [](uint64_t done, uint64_t) {
         return done <= kMostLanes;
       }});
  ASSERT_GT(stopped.games, kMostLanes);
  EXPECT_TRUE(stopped.measures == count_games(simulator, stopped.games, Engine::Interpreter));
}

}  // namespace
}  // namespace muster::testing
