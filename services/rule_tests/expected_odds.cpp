#include "services/rule_tests/expected_odds.h"

#include <algorithm>

#include "runtime/interpreter/game.h"
#include "runtime/passes/copy.h"
#include "runtime/solver/odds.h"

namespace muster {
namespace {

using Expectation = syntax::Test::Expectation;

/// A longer fraction tells a reader nothing.
constexpr size_t kLongestShownFraction = 60;

mpq_class read_decimal(std::string digits) {
  const size_t point = digits.find('.');
  const size_t places = point == std::string::npos ? 0 : digits.size() - point - 1;
  std::erase(digits, '.');
  return mpq_class(mpz_class(digits, 10)) / mpz_class("1" + std::string(places, '0'), 10);
}

/// Such as 5/12, 0.25 or 25%.
mpq_class read_figure(const syntax::Name& figure) {
  std::string text = figure.text;
  const int sign = text.front() >= '0' && text.front() <= '9' ? 1 : -1;
  if (text.ends_with('%')) text += "/100";
  std::erase_if(text, [](char byte) {
    return std::string_view("0123456789./").find(byte) == std::string_view::npos;
  });
  const size_t slash = text.find('/');
  const mpq_class divisor =
      slash == std::string::npos ? mpq_class(1) : read_decimal(text.substr(slash + 1));
  if (divisor == 0) throw Mistake(Code::FailedTest, figure.span, "Nothing can be divided by zero.");
  return sign * read_decimal(text.substr(0, slash)) / divisor;
}

/// The first turns of the game. Its finish is only for those games that a rule has ended by then.
ir::Program cut_short(ir::Program program, int32_t turns) {
  if (turns == program.turns) return program;
  ir::Builder finish(program, program.finish.name);
  if (program.over != ir::kNoId) {
    finish.when(finish.load(program.over, finish.constant(0)),
                [&] { ir::copy_into(finish, program.finish); });
  }
  program.finish = finish.finish();
  program.turns = turns;
  return program;
}

int32_t last_turn_needed(const ir::Program& program, const Expectation& expectation) {
  if (!expectation.turn) return program.turns;
  const mpq_class turn = read_figure(expectation.turn);
  if (turn < 1 || turn > program.turns)
    throw Mistake(Code::FailedTest, expectation.turn.span, "The game has no such turn.");
  return static_cast<int32_t>(turn.get_d());
}

mpq_class solve_for(const ir::Program& program, const Expectation& expectation,
                    const ir::Entry& entry) {
  const Odds odds = solve(cut_short(program, last_turn_needed(program, expectation)),
                          {.fractions = true, .only = std::pair(entry.measure, entry.subject)});
  if (odds.fault) {
    throw Mistake(Code::FailedTest, odds.fault->span, "Some games stop here: {}",
                  odds.fault->message);
  }
  const std::vector<Chances>& turns = odds.of(entry.measure, entry.subject);
  if (turns.empty()) {
    throw Mistake(Code::FailedTest, expectation.span,
                  "This has too many positions to solve exactly. Give the test a smaller roster.");
  }

  const Bytecode bytecode(program);
  Game game(bytecode, {});
  const bool is_mean = expectation.kind == Expectation::Kind::Mean;
  mpq_class sum;
  mpq_class share;
  for (const auto& [value, chance] : turns.back()) {
    if (is_mean && value == ir::kNone) continue;
    sum += chance.fraction.value_or(0) * game.call(entry.function, {&value, 1}).value_or(0);
    share += chance.fraction.value_or(0);
  }
  if (share == 0)
    throw Mistake(Code::FailedTest, expectation.span, "This never has a value, so it has no mean.");
  return sum / share;
}

}  // namespace

std::vector<Diagnostic> judge_expected_odds(const ir::Program& program, const syntax::Test& test) {
  Diagnostics problems;
  auto entry = program.entries.begin();
  for (const Expectation& expectation : test.expectations) {
    if (!expectation.figure) continue;
    entry = std::find_if(entry, program.entries.end(),
                         [](const ir::Entry& each) { return each.measure != ir::kNoId; });
    problems.attempt([&] {
      const bool gives_chance = !test.rolls.results.empty() || test.rolls.thereafter ||
                                !test.draws.results.empty() || test.draws.thereafter;
      if (gives_chance) {
        throw Mistake(
            Code::FailedTest, expectation.span,
            "Odds are over every roll and draw, so this belongs in a test that gives none.");
      }
      const mpq_class found = solve_for(program, expectation, *entry);
      if (abs(found - read_figure(expectation.figure)) <=
          (expectation.tolerance ? read_figure(expectation.tolerance) : 0)) {
        return;
      }
      const std::string fraction = found.get_str();
      throw Mistake(Code::FailedTest, expectation.figure.span, "It is {}{:.10g}.",
                    fraction.size() > kLongestShownFraction ? "" : fraction + ", or ",
                    found.get_d());
    });
    ++entry;
  }
  return problems.sorted();
}

}  // namespace muster
