// Simulating and solving from a game's position.
#include <gmock/gmock.h>

#include <random>

#include "runtime/passes/prepare.h"
#include "runtime/passes/resume.h"
#include "services/analysis/analysis.h"
#include "services/play/from_here.h"
#include "services/results/write.h"
#include "services/rules/outlook.h"
#include "tests/support/compiled.h"
#include "tests/support/playable.h"
#include "tests/support/random_rules.h"

namespace muster::testing::looking_ahead {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using Until = Session::Until;

constexpr GameId kFirst{5, 1};
constexpr uint64_t kGames = 71;

/// Each game's results, or the first fault.
struct Futures {
  std::vector<std::vector<int32_t>> games;
  std::optional<Fault> fault;

  bool operator==(const Futures&) const = default;
};

/// With the position built into the program, and nothing optimised.
Futures watched(const CompiledRules& rules) {
  const ir::Program program =
      ir::prepare_for_watching(ir::resumed(rules.program(), *rules.resumption().standing));
  const Bytecode bytecode(program);
  Futures futures;
  for (uint64_t played = 0; played < kGames; ++played) {
    Game game(bytecode, {kFirst.seed, kFirst.number + played});
    if (game.play() != Game::Status::Over) return {{}, game.fault()};
    std::vector<int32_t>& results = futures.games.emplace_back();
    for (const ir::Measure& measure : program.measures)
      std::ranges::copy(game.slots(measure.variable), std::back_inserter(results));
  }
  return futures;
}

Futures batched(const CompiledRules& rules, Engine engine) {
  Futures futures;
  const auto take_rows = [&](const GameRows& rows) {
    for (size_t game = 0; game < rows.games; ++game) {
      std::vector<int32_t>& results = futures.games.emplace_back();
      for (size_t at = game; at < rows.values.size(); at += rows.stride)
        results.push_back(rows.values[at]);
    }
    return true;
  };
  const Simulation simulation = rules.outlook().batches().simulate(
      *rules.resumption().standing, {kFirst, kGames, engine, 1, {}, take_rows});
  return simulation.fault ? Futures{{}, simulation.fault} : futures;
}

void expect_engines_to_agree(const Session& session, Viewer viewer = {}) {
  const SharedRules rules = rules_from_here(session, viewer, {}, 1);
  SCOPED_TRACE(rules->resumption().from);
  const Futures expected = watched(*rules);
  EXPECT_TRUE(batched(*rules, Engine::Interpreter) == expected);
  EXPECT_TRUE(batched(*rules, Engine::Jit) == expected);
}

/// A step, an answer, or now and then an event, a fact or a ruling. The rules may refuse it.
void make_any_move(Session& session, std::mt19937& random) try {
  const CompiledRules& rules = *session.rules();
  const auto any_of = [&](const Type& type) {
    const auto width = std::min<int64_t>(type.range.width(), 6);
    return rules.spell(type, type.range.low + static_cast<int32_t>(random() % width));
  };
  const Outline& outline = rules.outline();
  const auto sort = random() % 8;
  if (const auto question = session.question()) {
    if (question->options.empty() || sort < 2) {
      session.answer_by_default();
    } else {
      session.answer(random() % question->options.size());
    }
  } else if (sort == 0 && !outline.events.empty()) {
    const Outline::Event& event = outline.events[random() % outline.events.size()];
    std::vector<std::string> values;
    values.reserve(event.parameters.size());
    for (const Outline::Named& each : event.parameters)
      values.push_back(each.name + "=" + any_of(each.type));
    session.report(event.name, values);
  } else if (sort == 1 && !outline.fields.empty()) {
    const Outline::Field& field = outline.fields[random() % outline.fields.size()];
    const bool has_owner = field.kind == ir::kNoId || rules.program().kinds[field.kind].size() > 0;
    if (has_owner && field.variable != ir::kNoId && field.type.base != Type::Base::Pile)
      session.overrule(session.path_of({&field, 0}), any_of(field.type));
  } else {
    session.advance(Until::Step);
  }
} catch (const Mistake&) {
  return;
} catch (const Stopped&) {
  return;
}

void visit_positions(const SharedRules& rules, uint32_t seed, int32_t moves,
                     const std::function<void(const Session&)>& visit) {
  std::mt19937 random(seed);
  Session session(rules, {seed, 1}, seed % 4 != 3);
  visit(session);
  for (int32_t move = 0; move < moves && !session.is_over(); ++move) {
    make_any_move(session, random);
    visit(session);
  }
}

class LookingAheadInRandomRules : public ::testing::TestWithParam<uint32_t> {};

TEST_P(LookingAheadInRandomRules, GivesTheSameGamesInEveryEngine) {
  int32_t unfinished = 0;
  for (uint32_t seed = GetParam(); seed < 48; seed += 3) {
    SCOPED_TRACE(seed);
    visit_positions(compiled_text(random_rules(seed)), seed, 40, [&](const Session& session) {
      unfinished += session.question() ? 1 : 0;
      expect_engines_to_agree(session);
    });
  }
  EXPECT_GT(unfinished, 20);
}

using Fractions = std::map<std::tuple<size_t, int32_t>, mpq_class>;

/// Adds a share of the exact odds, and returns false if there are none.
bool add_odds(Fractions& sum, const Session& session, const mpq_class& share) try {
  const Results results =
      solve_rules(*rules_from_here(session, {}, {}, 1), {.fractions = true, .most_states = 2000})
          .results;
  for (size_t at = 0; at < results.distributions.size(); ++at) {
    for (const Outcome& outcome : results.distributions[at].outcomes)
      sum[{at, outcome.value}] += outcome.fraction.value_or(0) * share;
  }
  return results.unsolved.empty();
} catch (const Stopped&) {
  return false;
}

/// Returns whether it could tell.
bool expect_average_of_next_positions(const Session& session) try {
  const Game::Question asked = session.game().question();
  if (asked.instruction->op != ir::Op::Roll || asked.options.size() > 8) return false;
  Fractions before;
  Fractions after;
  if (!add_odds(before, session, 1)) return false;
  for (const int32_t thrown : asked.options) {
    Session next(session);
    next.answer(session.spell(*asked.instruction, thrown));
    if (!add_odds(after, next, mpq_class(1, asked.options.size()))) return false;
  }
  EXPECT_EQ(before, after);
  return true;
} catch (const Stopped&) {
  return false;
}

// The last roll of a step leads to positions between steps, so this ties the two together.
TEST_P(LookingAheadInRandomRules, GivesOddsBeforeARollThatAreTheAverageOfThoseAfterIt) {
  int32_t compared = 0;
  for (uint32_t seed = GetParam(); seed < 90; seed += 3) {
    SCOPED_TRACE(seed);
    visit_positions(compiled_text(random_rules(seed)), seed, 25, [&](const Session& session) {
      if (session.question()) compared += expect_average_of_next_positions(session) ? 1 : 0;
    });
  }
  EXPECT_GT(compared, 20);
}

INSTANTIATE_TEST_SUITE_P(Third, LookingAheadInRandomRules, ::testing::Range(0U, 3U));

class LookingAheadInProjectRules : public ::testing::TestWithParam<Playable> {};

TEST_P(LookingAheadInProjectRules, GivesTheSameGamesInEveryEngine) {
  int32_t visited = 0;
  visit_positions(compiled(GetParam().request), 2, 60, [&](const Session& session) {
    if (visited++ % 5 != 0 && !session.is_over()) return;
    const bool has_sides = session.program().kinds[ir::kSideKind].size() > 0;
    expect_engines_to_agree(session, has_sides && visited % 2 == 0 ? Viewer(0) : Viewer());
  });
}

INSTANTIATE_TEST_SUITE_P(Each, LookingAheadInProjectRules, ::testing::ValuesIn(all_playable()),
                         [](const auto& each) { return each.param.name; });

/// The chance that the first measure has the value, on which the solver and both engines agree.
double chance_from(const Session& session, int32_t value, Viewer viewer = {},
                   const Request& more = {}) {
  const SharedRules rules = rules_from_here(session, viewer, more, 1);
  const double exact = solve_rules(*rules, {}).results.distributions.at(0).chance_of(value);
  for (const Engine engine : {Engine::Interpreter, Engine::Jit}) {
    const Results results = simulate_to_the_end(*rules, {kFirst, 20'000, engine}, {});
    EXPECT_NEAR(results.distributions.at(0).chance_of(value), exact, 0.02);
  }
  return exact;
}

TEST(LookingAhead, KeepsTheDiceOfAnUnfinishedStepAndOnlyForThatTurn) {
  Session session(compiled_text("sides Red\nplay 2 turns\ntrack hits = 0\n"
                                "rule shooting { repeat 2 times { if d6 is 6 { hits += 1 } } }\n"
                                "measure hits = hits"),
                  {}, true);
  session.advance(Until::End);
  EXPECT_DOUBLE_EQ(chance_from(session, 0), 625.0 / 1296);
  session.answer("6");
  EXPECT_DOUBLE_EQ(chance_from(session, 0), 0);
  EXPECT_DOUBLE_EQ(chance_from(session, 1), 125.0 / 216);
  EXPECT_THAT(rules_from_here(session, {}, {}, 1)->resumption().from, HasSubstr("turn 1, during"));
}

TEST(LookingAhead, KeepsAnAnswerAndTheGamesOwnDiceUnderAnotherPolicy) {
  Session session(compiled_text("sides Red\nplay 1 turn\ntrack total = 0\ntrack die = 0\n"
                                "rule bidding {\n die = d100\n"
                                " let a = Red chooses bid from one of (low, high)\n"
                                " let b = Red chooses bid from one of (low, high)\n"
                                " total = die\n if a is high { total += 1000 }\n"
                                " if b is high { total += 2000 }\n}\n"
                                "policy bid: low\nmeasure total = total"),
                  {}, false);
  session.advance(Until::End);
  const int32_t die = session.game().slots(session.find_field("die").value().field->variable)[0];
  Session other(session);
  session.answer("high");
  EXPECT_DOUBLE_EQ(chance_from(session, die + 1000), 1);
  other.answer_by_default();
  EXPECT_DOUBLE_EQ(chance_from(other, die + 2000, {}, {.choices = {"bid=high"}}), 1);
}

TEST(LookingAhead, KeepsTheChoicesOfAnUnfinishedSetUp) {
  Session session(compiled_text("sides Red\nplay 1 turn\ntrack total = 0\n"
                                "rule bidding in setup { repeat 3 times {\n total = 2 * total\n"
                                " let bid = Red chooses bid from one of (low, high)\n"
                                " if bid is high { total += 1 }\n} }\n"
                                "policy bid: low\nmeasure total = total"),
                  {}, false);
  session.advance(Until::End);
  session.answer("low");
  session.answer("high");
  EXPECT_DOUBLE_EQ(chance_from(session, 2), 1);
}

TEST(LookingAhead, FinishesAnEventThatIsWaiting) {
  Session session(
      compiled_text("sides Red\nplay 3 turns\ntrack loss = 0\nevent hit (bonus: 0 to 9)\n"
                    "rule damage when hit { loss = d6 + 10 * d4 + 100 * bonus }\n"
                    "measure loss = loss"),
      {}, true);
  session.advance(Until::Turn);
  session.report("hit", {"bonus=7"});
  session.answer("5");
  EXPECT_DOUBLE_EQ(chance_from(session, 735), 0.25);
}

TEST(LookingAhead, KeepsAnswersFromDeepInALoop) {
  Session session(compiled_text("sides Red\nplay 1 turn\ntrack hits = 0\n"
                                "rule volley { repeat 140 times { if d2 is 2 { hits += 1 } } }\n"
                                "measure hits = hits"),
                  {}, true);
  session.advance(Until::End);
  for (int32_t shot = 0; shot < 139; ++shot) session.answer("2");
  EXPECT_DOUBLE_EQ(chance_from(session, 140), 0.5);
}

TEST(LookingAhead, KeepsWhatWasMeasuredOfAFactThatHasChangedBack) {
  Session session(compiled_text("sides Red\nplay 3 turns\nfact depth: 0 to 9 = 0\n"
                                "measure flood = depth each turn"),
                  {}, false);
  session.advance(Until::Turn);
  session.set_fact("depth", "7");
  session.advance(Until::Turn);
  session.set_fact("depth", "0");
  EXPECT_DOUBLE_EQ(chance_from(session, 7), 1);
}

constexpr const char* kSpies = R"(sides Red, Blue
play 2 turns
each side has spies: 0 to 3 = 0, known only to this side
each side has news: 0 to 99 = 0, known only to this side
each side has plan: one of (hold, attack) = hold, known only to this side
track weather = 0
rule recruiting in setup { Red.spies = d3 }
rule spying {
  repeat Red.spies times { Red.news = d6 }
  Red.plan = Red secretly chooses plan from one of (hold, attack)
  weather += d20
  Blue.news = d4
  weather += d10
}
policy plan: random
measure weather = weather
measure blue_news = Blue.news
measure red_news = Red.news
measure plan = Red.plan
)";

std::string all_that_is_shown(const Session& session, Viewer viewer) {
  const SharedRules rules = rules_from_here(session, viewer, {}, 1);
  std::string shown = rules->resumption().digest;
  for (const Results& results : {solve_rules(*rules, {}).results,
                                 simulate_to_the_end(*rules, {kFirst, 300, Engine::Jit}, {})})
    shown += results_as_text(results) + results_as_json(results);
  return shown + ::testing::PrintToString(batched(*rules, Engine::Interpreter).games);
}

TEST(LookingAhead, AsOneSideIsTheSameWhateverTheOtherHasDoneInSecret) {
  const SharedRules rules = compiled_text(kSpies);
  const Viewer red = rules->side_named("Red");
  const Viewer blue = rules->side_named("Blue");
  // Red's secret decides how many secret dice there are.
  const auto game_with = [&](const std::vector<std::string_view>& answers) {
    auto session = std::make_unique<Session>(rules, GameId{}, true);
    for (const std::string_view answer : answers) {
      if (!session->question()) session->advance(Until::End);
      session->answer(answer);
    }
    return session;
  };
  const auto one = game_with({"1", "2", "hold"});
  const auto other = game_with({"3", "6", "5", "4", "attack"});
  EXPECT_EQ(all_that_is_shown(*one, blue), all_that_is_shown(*game_with({"3", "6"}), blue));
  for (const char* answer : {"17", "3"}) {
    one->answer(answer);
    other->answer(answer);
    EXPECT_EQ(all_that_is_shown(*one, blue), all_that_is_shown(*other, blue));
    EXPECT_NE(all_that_is_shown(*one, red), all_that_is_shown(*other, red));
    expect_engines_to_agree(*other, blue);
  }
  // The open d20 stands, and 20 takes a 1 on each of the three dice to come.
  EXPECT_DOUBLE_EQ(chance_from(*other, 20, blue), 1.0 / 2000);
  const Results results = solve_rules(*rules_from_here(*other, blue, {}, 1), {}).results;
  EXPECT_EQ(results.withheld.size(), 2);
  EXPECT_THAT(results_as_text(results), Not(HasSubstr("attack")));
}

TEST(LookingAhead, CompilesNothingForANewPositionOrANewGame) {
  int32_t compilations = 0;
  Accelerators counting = native::accelerators();
  counting.load_jit = [&, load = counting.load_jit]() -> const jit::Compilers& {
    ++compilations;
    return load();
  };
  const SharedRules plain = compiled({.ruleset = "cwb/seven_pines"});
  const auto rules =
      std::make_shared<CompiledRules>(plain->request(), Library::from(plain->bundle()), counting);
  for (uint32_t seed = 0; seed < 3; ++seed) {
    visit_positions(rules, seed, 60, [&](const Session& session) {
      const SharedRules rest = rules_from_here(session, {}, {}, 1);
      EXPECT_EQ(&rest->compilation(), &rules->compilation());
      batched(*rest, Engine::Jit);
    });
  }
  EXPECT_THAT(compilations, ::testing::AllOf(::testing::Ge(1), ::testing::Le(4)));

  const Session session(rules, {}, false);
  const Request more{.events = {"fired on: turn=2, side=Union, range=1"}};
  EXPECT_EQ(&rules_from_here(session, {}, more, 1)->compilation(),
            &rules_from_here(session, 0, more, 2)->compilation());
}

}  // namespace
}  // namespace muster::testing::looking_ahead
