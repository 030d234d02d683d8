#include "runtime/interpreter/game.h"

#include <gmock/gmock.h>

#include "runtime/passes/prepare.h"
#include "tests/support/rules.h"

namespace muster::testing {
namespace {

using ::testing::ElementsAre;
using Status = Game::Status;

constexpr const char* kRules = R"(
  sides Red, Blue
  play 2 turns
  track score: number = 0
  event bonus (points: 1 to 9)
  assume bonus (points = 9), on turn 1
  rule scoring when bonus { score += points * 100 }
  rule bidding { score = score * 10 + (Blue chooses bid from 1 to 4 where it is not 2) }
  policy bid: 4
  define doubled(value: 0 to 50) = value * 2
  measure score = score
)";

class AttendedGame : public ::testing::Test {
 protected:
  int32_t score_of(const Game& played) const {
    return played.slots(program.measures.front().variable).front();
  }
  const ir::Function& entry(const std::string& name) const {
    return std::ranges::find(program.entries, name, &ir::Entry::name)->function;
  }

  ir::Program program = ir::prepare_for_watching(Rules::from_text(kRules).program());
  Bytecode bytecode{program};
  Game game{bytecode, {}, nullptr, Game::Players::Attending};
};

TEST_F(AttendedGame, WaitsInsideARuleAndTakesOnlyLegalAnswers) {
  ASSERT_EQ(game.play(), Status::Waiting);
  EXPECT_EQ(game.question().side, 1);
  EXPECT_THAT(game.question().options, ElementsAre(1, 3, 4));
  EXPECT_EQ(game.question().policy_answer, 4);
  EXPECT_FALSE(game.answer(2));
  EXPECT_EQ(game.play(), Status::Waiting);
}

TEST_F(AttendedGame, CanBeCopiedWhileItWaits) {
  game.play();
  game.answer(1);
  game.play();
  Game copy = game;
  game.answer(3);
  copy.answer(4);
  ASSERT_EQ(game.play(), Status::Over);
  ASSERT_EQ(copy.play(), Status::Over);
  EXPECT_EQ(score_of(game), 13);
  EXPECT_EQ(score_of(copy), 14);
}

TEST_F(AttendedGame, TakesReportedEventsInPlaceOfAssumedOnes) {
  game.advance();
  game.enter(entry("bonus"), std::array{2});
  while (game.play() == Status::Waiting) game.answer(1);
  EXPECT_EQ(score_of(game), 20011);

  Game unattended(bytecode, {});
  unattended.play();
  EXPECT_EQ(score_of(unattended), 90044);
}

TEST_F(AttendedGame, AnswersANamedQuery) {
  EXPECT_EQ(game.call(entry("doubled"), std::array{21}), 42);
}

}  // namespace
}  // namespace muster::testing
