// Two games that differ only in Red's secrets have to look the same to Blue.
#include <gmock/gmock.h>

#include <cstdlib>
#include <random>

#include "services/analysis/run.h"
#include "services/play/view.h"
#include "services/report/arrival_sheets.h"
#include "services/umpire/umpire.h"
#include "tests/support/compiled.h"
#include "tests/support/random_secrets.h"

namespace muster::testing {
namespace {

constexpr int32_t kBlue = 1;
constexpr uint32_t kSecrecyBatches = 6;

uint32_t rulesets_in_a_batch() {
  const char* asked = std::getenv("MUSTER_SECRET_RULESETS");  // NOLINT(concurrency-mt-unsafe)
  return asked == nullptr ? 20 : std::stoul(asked) / kSecrecyBatches;
}

SharedRules with_opening(const std::string& text, int opening) {
  return compiled({.ruleset = "test.rules", .settings = {fmt::format("opening={}", opening)}},
                  {{"test.rules", text}});
}

/// Blue rolls the same in any game. What it cannot see comes from the game's seed.
std::string seen_by_blue(const SharedRules& rules, uint64_t game, uint32_t seed) {
  Session session(rules, {game, 0}, true);
  Umpire umpire(session, kBlue);
  std::mt19937 random(seed);
  const std::vector<std::string> commands{"turn", "step", "",     "show", "show boldness",
                                          "turn", "undo", "redo", "odds", "to the end"};
  std::string seen;
  for (int lines = 0; lines < 300 && !session.is_over(); ++lines) {
    seen += umpire.page().text + umpire.page().prompt + "\n" + state_as_json(session, kBlue);
    const auto question = session.question();
    if (!question) {
      umpire.take(commands[random() % commands.size()]);
    } else if (random() % 16 == 0) {
      umpire.take("odds");
    } else {
      umpire.take(std::to_string(1 + (random() % (question->op == ir::Op::Roll ? 6 : 2))));
    }
  }
  return seen + umpire.page().text + session.journal().text(kBlue);
}

/// What is revealed can differ, and so can all that follows. Gives whether it came to that.
bool expect_alike(const std::string& one, const std::string& other, const std::string& rules) {
  const size_t parting = std::ranges::mismatch(one, other).in1 - one.begin();
  if (one == other) return false;
  const size_t start = one.rfind('\n', parting - 1) + 1;
  const auto line_of = [&](const std::string& text) {
    return text.substr(start, text.find('\n', start) - start);
  };
  const bool is_reveal = line_of(one).find("revealed") != std::string::npos &&
                         line_of(other).find("revealed") != std::string::npos;
  EXPECT_TRUE(is_reveal) << rules << "\nAfter:\n"
                         << one.substr(start - std::min<size_t>(start, 300),
                                       std::min<size_t>(start, 300))
                         << "One has:\n"
                         << one.substr(start, 300) << "\nThe other has:\n"
                         << other.substr(start, 300);
  return true;
}

class Secrecy : public ::testing::TestWithParam<uint32_t> {};

TEST_P(Secrecy, HoldsAtTheTable) {
  int kept = 0;
  int refused = 0;
  int whole_games = 0;
  for (uint32_t number = 0; number < rulesets_in_a_batch() && !HasFailure(); ++number) {
    const uint32_t seed = (number * kSecrecyBatches) + GetParam();
    const RandomSecrets made(seed, true);
    kept += made.kept;
    refused += made.refused_as_leaks;
    const SharedRules rules = with_opening(made.text, 1);
    const std::string first = seen_by_blue(rules, 0, seed);
    for (uint64_t game = 1; game < 6 && !HasFailure(); ++game)
      whole_games += expect_alike(first, seen_by_blue(rules, game, seed), made.text) ? 0 : 1;
  }
  EXPECT_GT(kept, 3 * rulesets_in_a_batch());
  EXPECT_GT(refused, rulesets_in_a_batch());
  EXPECT_GT(whole_games, rulesets_in_a_batch());
}

TEST_P(Secrecy, HoldsInARunAndOnASchedule) {
  for (uint32_t number = 0; number < rulesets_in_a_batch() && !HasFailure(); ++number) {
    const RandomSecrets made((number * kSecrecyBatches) + GetParam(), false);
    const SharedRules timid = with_opening(made.text, 1);
    const SharedRules bold = with_opening(made.text, 6);
    expect_alike(run_game(*timid, {}, kBlue, OutputFormat::AsText).text,
                 run_game(*bold, {}, kBlue, OutputFormat::AsText).text, made.text);
    // A page that is printed in advance may not show even what is to be revealed.
    EXPECT_EQ(roll_schedule(*timid, {}, kBlue).write(OutputFormat::AsJson),
              roll_schedule(*bold, {}, kBlue).write(OutputFormat::AsJson))
        << made.text;
  }
}

INSTANTIATE_TEST_SUITE_P(RandomRulesets, Secrecy, ::testing::Range(0U, kSecrecyBatches));

}  // namespace
}  // namespace muster::testing
