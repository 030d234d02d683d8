#include "services/play/session.h"

#include <gmock/gmock.h>

#include <random>

#include "runtime/passes/prepare.h"
#include "services/play/saved_game.h"
#include "services/play/view.h"
#include "services/results/results_json.h"
#include "services/rules/digest.h"
#include "tests/support/compiled.h"
#include "tests/support/playable.h"

namespace muster::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using Until = Session::Until;

void play_out(Session& session) {
  while (!session.is_over()) {
    if (session.question()) {
      session.answer_by_default();
    } else {
      session.advance(Until::End);
    }
  }
}

std::unique_ptr<Session> reopen(const std::string& saved, const SharedRules& known = {}) {
  Sources sources;
  return load_game(sources, sources.add("game.json", saved), {}, known);
}

std::string shown(const Session& session, std::string_view path, Viewer viewer = {}) {
  return read_path(session, path, viewer).text(session.program());
}

Json measures_of_run(const CompiledRules& rules, GameId id) {
  const ir::Program program = ir::prepare_for_watching(rules.program());
  const Bytecode bytecode(program);
  Game game(bytecode, id);
  game.play();
  return measures_as_json(program, game);
}

class EveryRuleset : public ::testing::TestWithParam<Playable> {};

TEST_P(EveryRuleset, IsTheSameGameWhenSteppedOrWhenSaved) {
  const SharedRules rules = compiled(GetParam().request);
  const ir::Program& program = rules->program();
  const bool assumes =
      program.attended != ir::kNoId || std::ranges::any_of(program.steps, &ir::Step::assumed);
  for (const bool players_roll : {false, true}) {
    Session session(rules, {3, 8}, players_roll);
    session.advance(Until::Turn);
    const auto copy = reopen(save_game(session), rules);
    play_out(session);
    play_out(*copy);
    EXPECT_EQ(save_game(*copy), save_game(session));
    // An attended game leaves to its host what `run` assumes.
    if (!assumes) {
      EXPECT_EQ(measures_as_json(session.program(), session.game()),
                measures_of_run(*rules, {3, 8}));
    }
  }
}

TEST_P(EveryRuleset, ReopensAfterAnyAnswersAndUndoing) {
  std::mt19937 random(11);
  Session session(compiled(GetParam().request), {}, true);
  for (int calls = 0; calls < 150 && !session.is_over(); ++calls) {
    try {
      if (calls > 0 && random() % 10 == 0) {
        session.undo();
        session.reseed({random(), 1});
      } else if (!session.question()) {
        session.advance(Until::News);
      } else {
        const Game::Question asked = session.game().question();
        const size_t option = random() % asked.options.size();
        if (asked.instruction->op == ir::Op::Roll) {
          session.answer(session.spell(*asked.instruction, asked.options[option]));
        } else {
          session.answer(option);
        }
      }
    } catch (const Stopped&) {
      EXPECT_FALSE(session.question());
    }
  }
  const auto copy = reopen(save_game(session));
  EXPECT_EQ(copy->journal().text(), session.journal().text());
  EXPECT_EQ(state_as_json(*copy, {}), state_as_json(session, {}));
}

INSTANTIATE_TEST_SUITE_P(Sessions, EveryRuleset, ::testing::ValuesIn(all_playable()),
                         [](const auto& each) { return each.param.name; });

TEST(Session, TakesAnEventJustAsTheCommandLineDoes) {
  Session session(compiled({.ruleset = "cwb/seven_pines"}), {7, 1}, false);
  while (session.game().turn() < 5) session.advance(Until::Turn);
  session.report("fired on", {"side=Union", "range=3 hexes"});
  play_out(session);
  const auto assumed =
      compiled({.ruleset = "cwb/seven_pines", .events = {"fired on: turn=5, side=Union, range=3"}});
  EXPECT_EQ(measures_as_json(session.program(), session.game()), measures_of_run(*assumed, {7, 1}));
  EXPECT_NE(shown(session, "Sumner.arrival"), "never");
}

constexpr const char* kSkirmish = R"(
  sides Red, Blue
  phases: morning, evening
  play 4 turns
  deck pack { black: 3, red: 1 }
  each side has hand: cards of pack, known only to this side
  each side has plan: one of (hold, attack) = hold, known only to this side
  fact bridge_held = yes
  fact depth: cm = 10cm
  assume depth = 50cm
  track score: 0 to 99 = 0
  track alarmed = no
  define bold(player: Side) = player.plan is attack
  event raid (subject side: Side, strength: 1 to 9)
  event truce
  require deep in setup: depth is at least 5cm, else "It has to be 5cm deep, not {depth}."

  rule dealing in setup { draw 1 from pack into Red.hand }
  rule planning in morning if turn is 1 { Red.plan = Red secretly chooses plan from one of (hold, attack) }
  policy plan: first
  rule showing in morning if turn is 2 { reveal Red.plan }
  rule rethinking in morning if turn is 3 { Red.plan = hold }
  rule alarm in evening { alarmed = yes }
  start alarm when not bridge_held
  rule raiding when raid {
    require strength is under 9, else "That is too strong."
    if this side chooses press_on { score += strength + 2d6 }
  }
  policy press_on: d6 is 1
  rule ending when truce { end the game }
  measure high = first turn when score is over 10
  measure lost = first turn when not bridge_held
)";

class Skirmish : public ::testing::Test {
 protected:
  void reach_turn(int32_t turn) {
    while (session.game().turn() < turn) {
      if (session.question()) session.answer(session.question()->options.back());
      if (!session.question() && session.game().turn() < turn) session.advance(Until::Turn);
    }
  }

  SharedRules rules = compiled_text(kSkirmish);
  Session session{rules, {}, true};
};

TEST_F(Skirmish, AsksForCardsChoicesAndDice) {
  session.advance(Until::End);
  EXPECT_EQ(session.question()->source, "pack");
  EXPECT_EQ(session.question()->audience, 0);
  EXPECT_THAT(session.question()->options, ElementsAre("black", "red"));
  EXPECT_THAT(complaint<Mistake>([&] { session.answer("green"); }),
              HasSubstr("It can be black or red."));
  EXPECT_THAT(complaint<Mistake>([&] { session.report("truce", {}); }), HasSubstr("waiting"));
  session.answer("red");
  reach_turn(2);

  session.report("raid", {"strength=4", "side=Blue"});
  EXPECT_EQ(session.question()->name, "press_on");
  EXPECT_EQ(session.question()->audience, 1);
  session.answer("yes");
  EXPECT_EQ(session.question()->source, "2d6");
  EXPECT_EQ(session.question()->name, "raiding");
  EXPECT_EQ(session.question()->about, "Blue");
  EXPECT_EQ(complaint<Mistake>([&] { session.answer("13"); }), "2d6 cannot roll '13'.");
  session.answer("7");
  EXPECT_EQ(shown(session, "score"), "11");
  EXPECT_THAT(session.journal().text(), HasSubstr("Blue: rolls 2d6 = 7\n"));
  EXPECT_THAT(session.journal().text(), Not(HasSubstr("rolls d6")));
  session.advance(Until::Step);
  EXPECT_EQ(shown(session, "high"), "turn 2");
}

TEST_F(Skirmish, GoesBackFromAFaultSoThatAReportCanBePutRight) {
  EXPECT_EQ(shown(session, "depth"), "10cm");
  session.set_fact("depth", "2");
  session.advance(Until::Step);
  EXPECT_EQ(complaint<Stopped>([&] { session.answer("red"); }), "It has to be 5cm deep, not 2cm.");
  EXPECT_EQ(session.game().turn(), 0);
  EXPECT_EQ(shown(session, "Red.hand"), "0 cards");
  session.set_fact("depth", "6cm");
  reach_turn(2);
  EXPECT_EQ(shown(session, "depth"), "6cm");

  const std::string before = save_game(session);
  session.report("raid", {"strength=9", "side=Red"});
  EXPECT_EQ(complaint<Stopped>([&] { session.answer("no"); }), "That is too strong.");
  EXPECT_THAT(complaint<Mistake>([&] { session.report("raid", {"side=Red"}); }),
              HasSubstr("'strength' is missing"));
  EXPECT_THAT(complaint<Mistake>([&] { session.report("riad", {}); }),
              HasSubstr("Did you mean 'raid'?"));
  EXPECT_THAT(complaint<Mistake>([&] { session.set_fact("score", "1"); }),
              HasSubstr("is not a fact"));
  EXPECT_THAT(complaint<Mistake>([&] { session.overrule("score", "100"); }),
              HasSubstr("from 0 to 99"));
  EXPECT_THAT(complaint<Mistake>([&] { session.overrule("plan", "hold"); }),
              HasSubstr("Say whose"));
  EXPECT_EQ(save_game(session), before);
}

TEST_F(Skirmish, LetsAFactFireATriggerAndAnEventEndTheGame) {
  reach_turn(2);
  session.advance(Until::Step);
  session.set_fact("bridge_held", "no");
  session.advance(Until::Step);
  EXPECT_EQ(shown(session, "alarmed"), "yes");
  EXPECT_EQ(shown(session, "lost"), "turn 2");
  session.report("truce", {});
  EXPECT_EQ(session.game().step(), nullptr);
  session.advance(Until::Step);
  EXPECT_TRUE(session.is_over());
  EXPECT_EQ(complaint<Mistake>([&] { session.advance(Until::Step); }), "The game is over.");
}

TEST_F(Skirmish, ShowsASideOnlyWhatItKnows) {
  Session other(session);
  reach_turn(2);
  other.advance(Until::Step);
  other.answer("black");
  other.advance(Until::Turn);
  other.answer("hold");
  other.advance(Until::Turn);
  EXPECT_EQ(state_as_json(other, 1), state_as_json(session, 1));
  EXPECT_EQ(other.journal().text(1), session.journal().text(1));
  EXPECT_NE(state_as_json(other, 0), state_as_json(session, 0));
  EXPECT_EQ(shown(session, "Red.hand", 0), "1 red");
  EXPECT_EQ(shown(session, "Red.hand", 1), "1 card");
  EXPECT_EQ(shown(session, "pack", 0), "3 cards");
  EXPECT_EQ(shown(session, "Red.plan", 1), "hidden");
  EXPECT_EQ(shown(session, "Red.bold", 0), "yes");
  EXPECT_EQ(shown(session, "Red.bold", 1), "hidden");

  reach_turn(4);
  EXPECT_EQ(shown(session, "Red.plan", 0), "hold");
  EXPECT_EQ(shown(session, "Red.plan", 1), "attack");
  EXPECT_EQ(read_path(session, "Red.plan", 1).sight, Reading::Sight::LastRevealed);
}

TEST_F(Skirmish, RecordsARulingAndAnUndo) {
  EXPECT_EQ(complaint<Mistake>([&] { session.undo(); }), "There is nothing to undo.");
  reach_turn(2);
  session.overrule("score", "20");
  session.advance(Until::End);
  session.undo();
  EXPECT_EQ(session.game().turn(), 2);
  EXPECT_THAT(session.journal().text(), HasSubstr("score is now 20, by the umpire's ruling"));
  session.undo();
  EXPECT_EQ(shown(session, "score"), "0");
  EXPECT_THAT(
      reopen(save_game(session))->journal().text(),
      HasSubstr(
          "the umpire takes back what was played from turn 2\n    the umpire takes back a ruling"));
}

TEST(Session, NeedsEachDieWhereTheRulesReadThem) {
  Session session(
      compiled_text("play 1 turn\ntrack pair = no\nrule r { let t = roll 2d6\n pair = t.doubles }"),
      {}, true);
  session.advance(Until::End);
  EXPECT_THAT(complaint<Mistake>([&] { session.answer("8"); }), HasSubstr("give each, as in 2+6"));
  session.answer("4 4");
  EXPECT_EQ(shown(session, "pair"), "yes");
}

TEST(SavedGame, IsRefusedIfItIsDamagedNewerOrPlaysDifferently) {
  Session session(compiled({.ruleset = "cwb/seven_pines"}), {}, false);
  while (session.game().turn() < 20) session.advance(Until::Turn);
  const std::string saved = save_game(session);
  const auto refusal = [](const std::string& text) {
    return complaint<Mistake>([&] { reopen(text); });
  };
  const auto edited = [&](const std::string& from, const std::string& to, bool with_check) {
    Json game = Json::parse(std::string(saved).replace(saved.find(from), from.size(), to));
    if (!with_check) return json_line(game);
    game.erase("check");
    const std::string check = digest_of(json_line(game));
    game["check"] = check;
    return json_line(game);
  };
  EXPECT_THAT(refusal(saved.substr(0, saved.size() / 2)), HasSubstr("is cut short"));
  EXPECT_THAT(refusal("[1]"), HasSubstr("not a saved game"));
  EXPECT_THAT(refusal(edited("\"seed\": 1", "\"seed\": 2", false)), HasSubstr("damaged"));
  EXPECT_THAT(refusal(edited("saved_game\": 1", "saved_game\": 2", false)),
              HasSubstr("newer Muster"));
  EXPECT_THAT(refusal(edited("\"seed\": 1", "\"seed\": 2", true)), HasSubstr("the rules now give"));
  // This stands for a compiler that comes to read the same rules in another way.
  EXPECT_THAT(refusal(edited("force.status = arrived", "force.status = due", true)),
              HasSubstr("'Force.status' comes out differently"));
  EXPECT_EQ(reopen(edited("\"seed\": 1", "\"seed\": 1", true))->game().turn(), 20);
}

}  // namespace
}  // namespace muster::testing
