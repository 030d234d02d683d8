#include "tests/support/command.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>

#include "tests/support/rules.h"

namespace muster::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

TEST(Usage, ThatIsWrongGivesStatus2AndNoResults) {
  const std::vector<std::vector<std::string>> wrong{{},
                                                    {"simulate"},
                                                    {"fly"},
                                                    {"simulate", "x", "--games", "0"},
                                                    {"simulate", "x", "--games", "-5"},
                                                    {"simulate", "x", "--engine", "steam"},
                                                    {"run", "x", "--format", "xml"},
                                                    {"check", "x", "--bogus"}};
  for (const auto& arguments : wrong) {
    const Finished finished = run_muster(arguments);
    EXPECT_EQ(finished.status, 2) << finished.err;
    EXPECT_EQ(finished.out, "");
    EXPECT_THAT(finished.err, HasSubstr("help"));
  }
}

TEST(Usage, OfEachCommandComesWithExamples) {
  for (const std::string command : {"check", "run", "simulate", "odds", "diff", "test", "ir"}) {
    EXPECT_THAT(run_muster({command, "--help"}).out, HasSubstr("Examples:\n  muster " + command));
  }
}

TEST(Options, WithAMistakeGiveStatus1AndItsPosition) {
  const std::vector<std::array<std::string, 3>> mistakes{
      {"--set", "hiden_staging=yes",
       "--set:1:1: error: The rules have no 'setting hiden_staging'. Did you mean "
       "'hidden_staging'?"},
      {"--set", "entry_capacity=0",
       "--set:1:16: error: 'entry_capacity' has to be a number from 1 to 99 or 'unlimited', not "
       "'0'."},
      {"--event", "fired on: turn=500, side=Union, range=3",
       "--event:1:16: error: The turn has to be a number from 1 to 69"},
      {"--event", "fired on: turn=5, side=Union",
       "--event:1:1: error: The event 'fired on' needs 'range'"},
      {"--event", "fired at: turn=5",
       "--event:1:1: error: There is no event 'fired at'. Did you mean 'fired on'?"},
      {"--roster", "Force=missing.csv", "--roster:1:7: error: 'missing.csv' cannot be read"},
      {"--fact", "Sumner.stage=2", "--fact:1:1: error: 'stage' is not a fact"},
      {"--choose", "entry=first", "--choose:1:1: error: The rules have no 'policy entry'"}};
  for (const auto& [flag, value, message] : mistakes) {
    const Finished finished = run_muster({"simulate", "cwb/seven_pines", flag, value});
    EXPECT_EQ(finished.status, 1);
    EXPECT_THAT(finished.err, StartsWith(message));
  }
}

TEST(System, IsSoundButCannotBePlayedAlone) {
  EXPECT_EQ(run_muster({"check", "epic/reserves"}).status, 0);
  EXPECT_THAT(run_muster({"simulate", "epic/reserves"}).err,
              HasSubstr("To be played, this needs its sides"));
}

TEST(ShippedRulesets, AreFoundFromAnyFolder) {
  const Scratch folder;
  folder.write("mine.rules", "mod \"Mine\" for \"cwb/seven_pines\"\nremove Force Sumner\n");
  const Finished finished =
      run_muster({"check", "cwb/seven_pines", "--mod", "mine.rules", "--changes"}, folder.path());
  EXPECT_EQ(finished.status, 0) << finished.err;
  EXPECT_THAT(finished.out,
              HasSubstr("The mod \"Mine\":\n  - removes Force Sumner (mine.rules:2:1)"));
}

TEST(Fault, IsShownWithItsGameAndEveryRefusal) {
  const Scratch folder;
  folder.write("f.rules",
               "play 1 turn\nrule r {\n  let n = d100\n  require n > 1, else \"First {n}.\"\n  "
               "require n > 1, else \"Second.\"\n}\n");
  const Finished jit = run_muster({"simulate", "f.rules", "--engine", "jit"}, folder.path());
  EXPECT_EQ(jit.status, 1);
  EXPECT_THAT(jit.err, ::testing::ContainsRegex(
                           "^f.rules:4:3: error: In game [0-9]+ of seed 1, on "
                           "turn 1: First 1. .requirement.\n.*\nf.rules:5:3: .*Second"));
  EXPECT_EQ(jit.err,
            run_muster({"simulate", "f.rules", "--engine", "interpreter"}, folder.path()).err);
}

TEST(RuleTest, ThatFailsShowsTheValuesAndTheRolls) {
  const Scratch folder;
  folder.write("t.rules", R"(track n: number = 0
rule r { n += d6 }
test "wrong" {
  given rolls 4
  after turn 1 expect n is 5
}
test "short of rolls" {
  given rolls 4
  after turn 2 expect n is 8
}
test "spare rolls" {
  given rolls 4, 4
  after turn 1 expect n is 4
}
test "nothing refused" {
  expect refusal "Stop"
}
test "never said" {
  after turn 1 expect told "Hello"
}
test "too late" {
  after turn 999 expect n is 0
})");
  const Finished finished = run_muster({"test", "."}, folder.path());
  EXPECT_EQ(finished.status, 1);
  for (const char* words : {"t.rules:5:23: error: This is not so: n is 4.", "rolls d6 = 4",
                            "needs another roll of d6", "never used this", "Nothing was refused",
                            "were not said to everyone", "never reached", "0 passed, 6 failed"}) {
    EXPECT_THAT(finished.out, HasSubstr(words));
  }
}

TEST(LongRun, ShowsABarOnATerminalAndReportsWhatIsDoneAtCtrlC) {
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
  std::array<char, 256> buffer{};
  ASSERT_EQ(
      grantpt(terminal) | unlockpt(terminal) | ptsname_r(terminal, buffer.data(), buffer.size()),
      0);
  Command command({"simulate", "cwb/seven_pines", "--games", "1000000000000"}, {}, buffer.data());
  std::string shown;
  const auto read_until = [&](const std::string& words) {
    for (ssize_t size = 1; size > 0 && shown.find(words) == std::string::npos;) {
      size = read(terminal, buffer.data(), buffer.size());
      shown.append(buffer.data(), std::max<ssize_t>(size, 0));
    }
  };
  read_until("s left");
  command.interrupt();
  read_until("--first-game");
  const Finished finished = command.wait();
  close(terminal);
  EXPECT_THAT(shown, HasSubstr("] 0%"));
  EXPECT_THAT(shown, HasSubstr("Stopped after"));
  EXPECT_EQ(finished.status, -SIGINT);
  EXPECT_THAT(finished.out, HasSubstr("of seed 1, numbers 1 to "));
}

TEST(Output, GoesToAFileAndFailsLoudlyIfItCannot) {
  const Scratch folder;
  const std::string file = folder.write("odds.txt", "earlier");
  EXPECT_EQ(run_muster({"simulate", "no_such_rules", "--output", file}).status, 1);
  EXPECT_EQ(read_file(file), "earlier");
  const Finished written =
      run_muster({"simulate", "cwb/seven_pines", "--games", "10", "--output", file});
  EXPECT_EQ(written.out + written.err, "");
  EXPECT_THAT(read_file(file), StartsWith("Seven Pines"));
  const Finished refused = run_muster({"check", "cwb/seven_pines", "--output", file + "/inside"});
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, HasSubstr("cannot be written: Not a directory"));
}

TEST(Secrets, LeaveTwoGamesTheSameByteForByteToTheOtherSide) {
  const Scratch folder;
  const std::string swap = folder.write("swap.rules",
                                        "change Ambush \"The dune\": group to none\nchange Ambush "
                                        "\"The wadi\": group to Cataphracts\n");
  for (const std::string format : {"text", "json", "csv"}) {
    const auto view = [&](const std::string& side, bool swapped) {
      std::vector<std::string> arguments{"run",      "examples/carrhae.rules",
                                         "--choose", "spring_ambush=no",
                                         "--format", format,
                                         "--as",     side};
      if (swapped) arguments.insert(arguments.end(), {"--mod", swap});
      const Finished finished = run_muster(arguments);
      EXPECT_EQ(finished.status, 0) << finished.err;
      return finished.out;
    };
    EXPECT_EQ(view("Rome", false), view("Rome", true));
    EXPECT_THAT(view("Rome", false), Not(HasSubstr("Surena: draws")));
    EXPECT_THAT(view("Parthia", false), HasSubstr("Surena: draws"));
  }
}

}  // namespace
}  // namespace muster::testing
