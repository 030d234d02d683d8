// Best choices in random small games, against playing them out in the interpreter.
#include <gmock/gmock.h>

#include <random>
#include <set>

#include "services/analysis/analysis.h"
#include "services/play/session.h"
#include "services/strategy/best.h"
#include "tests/support/choice_games.h"
#include "tests/support/compiled.h"
#include "tests/support/environment.h"
#include "tests/support/game_tree.h"
#include "tests/support/random_rules.h"

namespace muster::testing::best_at_random {
namespace {

using strategy::Answer;
using strategy::DecisionTable;
using strategy::Sign;
using Names = std::map<std::string, int32_t>;

constexpr size_t kMostNodes = 3000;
constexpr size_t kMostPolicies = 600;

uint64_t games_to_try() { return from_environment("MUSTER_CHOICE_GAMES", 80); }

/// Reads the tables as a player would, from a game that waits at a choice.
class TableReader {
 public:
  explicit TableReader(const BestChoices& best) : best_(&best), program_(&best.rules->program()) {}

  /// Whether the game has a way to look at every sign. It has none for a value without a name.
  bool can_read() const {
    return std::ranges::all_of(best_->strategy.tables, [](const DecisionTable& table) {
      return std::ranges::none_of(table.signs, [](const Sign& sign) {
        return sign.sort == Sign::Sort::Working || sign.sort == Sign::Sort::Digest ||
               sign.sort == Sign::Sort::Clue || sign.sort == Sign::Sort::Occasion;
      });
    });
  }

  /// Where no line fits, any option has to do.
  std::vector<int32_t> operator()(const Game& game, const Names& names) const {
    const Game::Question asked = game.question();
    for (const DecisionTable& table : best_->strategy.tables) {
      if (table.side != asked.side ||
          table.choice != program_->choices[asked.instruction->subject].name)
        continue;
      for (const strategy::Row& row : table.rows) {
        const bool fits = std::ranges::all_of(row.conditions, [&](const strategy::Condition& each) {
          const auto value = [&](size_t sign) {
            return read(table, table.signs[sign], game, names);
          };
          const strategy::Reading& reading = each.reading;
          return each.holds(
              reading.of(value(reading.sign), value(reading.other.value_or(reading.sign))));
        });
        std::vector<int32_t> options = options_for(row.answer, game);
        if (fits && !options.empty()) return options;
      }
    }
    return asked.options;
  }

 private:
  int32_t slot(const Game& game, int32_t variable, int32_t number) const {
    const ir::Variable& held = program_->variables[variable];
    if (held.known_to != ir::kNoId) {
      EXPECT_EQ(program_->columns[held.known_to].values[number / held.width], game.question().side)
          << "a table looks at " << held.name;
    }
    return game.slots(variable)[number];
  }

  int32_t read(const DecisionTable& table, const Sign& sign, const Game& game,
               const Names& names) const {
    const Game::Question asked = game.question();
    switch (sign.sort) {
      case Sign::Sort::Turn: return game.turn();
      case Sign::Sort::Phase: return game.place();
      case Sign::Sort::Line:
        return static_cast<int32_t>(std::ranges::find(table.lines, asked.instruction->span) -
                                    table.lines.begin());
      case Sign::Sort::Round: return game.counters_around(*asked.instruction).back() + 1;
      case Sign::Sort::Offer:
        return static_cast<int32_t>(std::ranges::count(asked.options, sign.counted));
      case Sign::Sort::Name:
        return names.contains(sign.name) ? names.at(sign.name) : strategy::kUnseen;
      default: break;
    }
    int32_t sum = 0;
    for (const int32_t number : sign.slots) {
      const int32_t value = slot(game, sign.variable, number);
      sum += sign.sort == Sign::Sort::Count ? static_cast<int32_t>(value == sign.counted) : value;
    }
    return sum;
  }

  static std::vector<int32_t> options_for(const Answer& answer, const Game& game) {
    std::vector<int32_t> options = game.question().options;
    if (answer.sort == Answer::Sort::Any) return options;
    if (answer.sort == Answer::Sort::Among) {
      std::erase_if(options,
                    [&](int32_t one) { return std::ranges::count(answer.options, one) == 0; });
      return options;
    }
    std::erase(options, ir::kNone);
    if (options.empty()) return options;
    const auto rank = [&](int32_t one) {
      return answer.variable == ir::kNoId ? one : game.slots(answer.variable)[one];
    };
    int32_t wanted = answer.value;
    if (answer.sort == Answer::Sort::Highest) wanted = rank(std::ranges::max(options, {}, rank));
    if (answer.sort == Answer::Sort::Lowest) wanted = rank(std::ranges::min(options, {}, rank));
    std::erase_if(options, [&](int32_t one) { return rank(one) != wanted; });
    return options;
  }

  const BestChoices* best_;
  const ir::Program* program_;
};

struct Trial {
  Trial(uint64_t seed, bool has_secrets)
      : game(random_choice_game(seed, has_secrets)),
        request{"Red", game.goal, seed % 5 != 0, seed % 3 == 0, {}, {.fractions = true}},
        rules(
            compiled({.ruleset = "game.rules", .asks = {game.goal}}, {{"game.rules", game.rules}})),
        terms{0, request.maximises, request.has_replies, rules->program().turns + 1},
        account(fmt::format("seed {}: {} {}{}\n{}", seed,
                            request.maximises ? "--maximise" : "--minimise", game.goal,
                            request.has_replies ? " --replies" : "", game.rules)) {}

  std::optional<GameTree> tree() const { return GameTree::of(rules->program(), terms, kMostNodes); }

  ChoiceGame game;
  BestRequest request;
  SharedRules rules;
  GameTree::Terms terms;
  std::string account;
};

struct Tally {
  uint64_t valued = 0;
  uint64_t bettered = 0;
  uint64_t by_every_policy = 0;
  uint64_t played = 0;
  uint64_t refused = 0;
  /// Refusals where no policy gets what a side that saw everything would, and where one does.
  uint64_t rightly_refused = 0;
  uint64_t needlessly_refused = 0;
};

void check_refusal(const Trial& trial, const GameTree& tree, Tally& tally) {
  ++tally.refused;
  if (trial.request.has_replies) return;
  const auto best = tree.by_every_policy(0, kMostPolicies);
  if (best) ++(*best == tree.with_all_in_view() ? tally.needlessly_refused : tally.rightly_refused);
  if (best == tree.with_all_in_view()) fmt::print("Needlessly refused, {}\n", trial.account);
}

void check_answer(Trial& trial, const GameTree& tree, const BestChoices& best, Tally& tally) {
  SCOPED_TRACE(best.write(OutputFormat::AsText));
  const mpq_class value = best.strategy.value.low.fraction.value();
  ++tally.valued;
  tally.bettered += value == tree.under_policies() ? 0 : 1;
  EXPECT_EQ(value, tree.with_all_in_view());
  EXPECT_EQ(best.strategy.under_policies.value().low.fraction, tree.under_policies());
  const TableReader reader(best);
  trial.terms.advice = reader;
  const std::optional<GameTree> advised = reader.can_read() ? trial.tree() : std::nullopt;
  for (int32_t player = 0; player <= (trial.request.has_replies ? 1 : 0); ++player) {
    if (const auto sure = tree.by_every_policy(player, kMostPolicies)) {
      EXPECT_EQ(value, *sure);
      ++tally.by_every_policy;
    }
    if (advised) {
      EXPECT_EQ(value, advised->by_advice(player));
      ++tally.played;
    }
  }
  trial.request.solver.fractions = false;
  EXPECT_NEAR(find_best_choices(*trial.rules, trial.request).strategy.value.low.value,
              value.get_d(), 1e-12);
}

Tally try_games(bool has_secrets) {
  Tally tally;
  for (uint64_t seed = 1; seed <= games_to_try() && !::testing::Test::HasFailure(); ++seed) {
    Trial trial(seed, has_secrets);
    SCOPED_TRACE(trial.account);
    const std::optional<GameTree> tree = trial.tree();
    if (!tree) continue;
    try {
      check_answer(trial, *tree, find_best_choices(*trial.rules, trial.request), tally);
    } catch (const JobFailure& refusal) {
      EXPECT_THAT(refusal.what(), ::testing::HasSubstr("cannot know"));
      check_refusal(trial, *tree, tally);
    } catch (const std::exception& error) {
      ADD_FAILURE() << error.what();
    }
  }
  fmt::print(
      "{} valued, {} better than the policies, {} checked against every policy, {} tables played, "
      "{} refused ({} shown to be rightly, {} needlessly)\n",
      tally.valued, tally.bettered, tally.by_every_policy, tally.played, tally.refused,
      tally.rightly_refused, tally.needlessly_refused);
  EXPECT_GT(tally.bettered, games_to_try() / 8);
  EXPECT_GT(tally.by_every_policy, games_to_try() / 3);
  EXPECT_GT(tally.played, games_to_try() / 2);
  return tally;
}

TEST(BestAtRandom, NoPolicyDoesBetterAndTheTablesDoAsWell) {
  EXPECT_EQ(try_games(false).refused, 0);
}

TEST(BestAtRandom, WithSecretsAFigureIsOneThatCanBeHad) {
  const Tally tally = try_games(true);
  EXPECT_GT(tally.rightly_refused, 0);
  EXPECT_EQ(tally.needlessly_refused, 0);
}

std::vector<int32_t> past_of(const Session& session) {
  std::vector<int32_t> past;
  for (const Move& move : session.moves()) {
    if (move.sort == Move::Sort::Answer || move.sort == Move::Sort::Chance)
      past.push_back(move.value);
  }
  return past;
}

/// Plays at random until Red has a real choice to make, perhaps not its first.
bool play_to_a_choice(Session& session, uint64_t seed) {
  std::mt19937_64 random(seed);
  while (!session.is_over()) {
    const auto asked = session.question();
    if (!asked) {
      session.advance(Session::Until::Step);
    } else if (asked->audience == 0 && asked->options.size() > 1 && random() % 2 == 0) {
      return true;
    } else {
      session.answer(random() % asked->options.size());
    }
  }
  return false;
}

TEST(BestAtRandom, EachOptionOfAWaitingChoiceHasItsValue) {
  uint64_t compared = 0;
  for (uint64_t seed = 1; seed <= games_to_try() && !HasFailure(); ++seed) {
    Trial trial(seed, false);
    SCOPED_TRACE(trial.account);
    Session session(compiled_text(trial.game.rules), {seed, 1}, false);
    if (!play_to_a_choice(session, seed)) continue;
    trial.terms.past = past_of(session);
    const std::optional<GameTree> tree = trial.tree();
    if (!tree) continue;
    const BestChoices best = find_best_choices(session, {}, trial.request);
    std::map<int32_t, mpq_class> values;
    for (const auto& each : best.strategy.now)
      values[each.option] = each.figure.value().low.fraction.value();
    EXPECT_EQ(values, tree->first_options());
    EXPECT_EQ(best.strategy.value.low.fraction, tree->with_all_in_view());
    ++compared;
  }
  EXPECT_GT(compared, games_to_try() / 3);
}

/// Blue keeps to its policies, so that Red's advice has to be right in the game as it really is.
bool play_to_red(Session& session, uint64_t choices_before) {
  while (!session.is_over()) {
    const auto asked = session.question();
    if (!asked) {
      session.advance(Session::Until::Step);
    } else if (asked->audience == 0 && asked->options.size() > 1 && choices_before-- == 0) {
      return true;
    } else {
      session.answer_by_default();
    }
  }
  return false;
}

/// What Red is told of the game, after checking any option that is called best.
std::string checked_advice(Trial& trial, const Session& session) {
  try {
    const BestChoices best = find_best_choices(session, {}, trial.request);
    trial.terms.past = past_of(session);
    const std::optional<GameTree> tree = trial.tree();
    for (const auto& each : best.strategy.now) {
      if (!tree || !each.is_best) continue;
      EXPECT_EQ(tree->first_options().at(each.option), tree->with_all_in_view());
    }
    return best.write(OutputFormat::AsJson);
  } catch (const JobFailure& refusal) {
    EXPECT_THAT(refusal.what(), ::testing::HasSubstr("cannot know"));
    return refusal.what();
  }
}

TEST(BestAtRandom, GamesThatLookAlikeToASideGetTheSameAdvice) {
  uint64_t with_other_secrets = 0;
  for (uint64_t seed = 1; seed <= games_to_try() && !HasFailure(); ++seed) {
    Trial trial(seed, true);
    SCOPED_TRACE(trial.account);
    const SharedRules rules = compiled_text(trial.game.rules);
    std::set<std::string> played;
    std::map<std::string, std::string> advice;
    for (uint64_t number = 1; number <= 6; ++number) {
      Session session(rules, {seed, number}, false);
      if (!play_to_red(session, seed % 2) || !played.insert(session.journal().text()).second)
        continue;
      SCOPED_TRACE(session.journal().text());
      const std::string given = checked_advice(trial, session);
      const auto [earlier, is_new] = advice.try_emplace(session.journal().text(0), given);
      EXPECT_EQ(earlier->second, given);
      with_other_secrets += is_new ? 0 : 1;
    }
  }
  EXPECT_GT(with_other_secrets, games_to_try() / 20);
}

/// These are too tangled for a tree, and have loops, delays, events and faults.
TEST(BestAtRandom, InAnyRulesThePoliciesAreWorthWhatTheOddsSay) {
  uint64_t compared = 0;
  for (uint32_t seed = 1; seed <= games_to_try() && !HasFailure(); ++seed) {
    const std::string text = random_rules(seed);
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, text));
    const SharedRules rules = compiled_text(text);
    const ir::Program& program = rules->program();
    if (program.choices.empty()) continue;
    const BestRequest request{
        program.kinds[ir::kSideKind].entities[seed % 2], "score", true, false, {},
        {.fractions = true, .most_states = 20'000}};
    try {
      const BestChoices best = find_best_choices(*rules, request);
      const Solution odds = solve_rules(*best.rules, {.fractions = true});
      if (!best.strategy.under_policies || !odds.obstacles.empty()) continue;
      const mpq_class policies = best.strategy.under_policies->low.fraction.value();
      mpq_class mean = 0;
      for (const Outcome& outcome : odds.results.distributions.front().outcomes)
        mean += outcome.fraction.value() * (outcome.value == ir::kNone ? 0 : outcome.value);
      EXPECT_EQ(policies, mean);
      EXPECT_GE(best.strategy.value.low.fraction.value(), policies);
      ++compared;
    } catch (const JobFailure&) {
      continue;
    }
  }
  EXPECT_GT(compared, games_to_try() / 20);
}

}  // namespace
}  // namespace muster::testing::best_at_random
