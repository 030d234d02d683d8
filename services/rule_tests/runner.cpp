#include "services/rule_tests/runner.h"

#include <algorithm>

#include "compiler/source/text.h"
#include "runtime/passes/prepare.h"
#include "services/rule_tests/expected_odds.h"
#include "services/rule_tests/scripted_chance.h"

namespace muster {
namespace {

using Expectation = syntax::Test::Expectation;
using Kind = Expectation::Kind;

/// Keeps those of the refusals that the test does not expect, and adds any that it misses.
std::vector<Diagnostic> judge_refusals(const syntax::Test& test,
                                       const std::vector<Diagnostic>& refusals) {
  std::vector<Diagnostic> problems = refusals;
  for (const Expectation& expectation : test.expectations) {
    const auto says_it = [&](const Diagnostic& refusal) {
      return refusal.message.find(expectation.words.text) != std::string::npos;
    };
    if (expectation.kind != Kind::Refusal) continue;
    std::erase_if(problems, says_it);
    if (std::ranges::none_of(refusals, says_it)) {
      problems.push_back(
          Mistake(Code::FailedTest, expectation.span, "Nothing was refused in these words.")
              .diagnostic);
    }
  }
  return problems;
}

class TestGame {
 public:
  TestGame(const ir::Program& program, const syntax::Test& test)
      : program_(&program),
        test_(&test),
        bytecode_(program),
        chance_(program, test),
        game_(bytecode_, {}, &chance_) {
    chance_.follow(game_);
    auto entry = program.entries.begin();
    for (const Expectation& expectation : test.expectations) {
      if (expectation.condition) {
        entry = std::find_if(entry, program.entries.end(), [](const ir::Entry& each) {
          return each.role == ir::Entry::Role::Expectation;
        });
      }
      const ir::Entry* own = expectation.condition ? &*entry++ : nullptr;
      if (expectation.kind != Kind::Refusal && !expectation.figure) {
        pending_.push_back({&expectation, own});
      }
    }
  }

  TestResult play() {
    Diagnostics problems;
    problems.attempt([&] {
      const bool awaits_refusal =
          std::ranges::count(test_->expectations, Kind::Refusal, &Expectation::kind) > 0;
      while (game_.status() == Game::Status::Going && (awaits_refusal || !pending_.empty())) {
        if (game_.advance() == Game::Status::Faulted) break;
        std::erase_if(pending_, [&](const Pending& each) {
          if (is_due(*each.expectation)) problems.attempt([&] { judge(each); });
          return is_due(*each.expectation);
        });
      }
      for (const Diagnostic& problem : judge_refusals(*test_, refusals())) problems.add(problem);
      if (!pending_.empty() && !problems.has_errors()) {
        throw Mistake(Code::FailedTest, pending_.front().expectation->span,
                      "The game never reached the moment at which this is expected.");
      }
      if (!problems.has_errors()) chance_.demand_all_used();
    });
    return {problems.sorted(), chance_.text()};
  }

 private:
  struct Pending {
    const Expectation* expectation;
    const ir::Entry* entry;
  };

  bool is_due(const Expectation& expectation) const {
    const bool is_over = game_.status() == Game::Status::Over;
    if (!expectation.turn) {
      return expectation.phase.text == "setup"
                 ? game_.turn() == 0
                 : is_over && (!expectation.phase || expectation.phase.text == "finish");
    }
    if (expectation.turn.text != std::to_string(game_.turn())) return false;
    if (game_.step() == nullptr) return is_over && !expectation.phase;
    const ir::Step* last = nullptr;
    for (const ir::Step& step : program_->steps) {
      if (!expectation.phase || step.phase == expectation.phase.text) last = &step;
    }
    return last == game_.step();
  }

  void judge(const Pending& pending) {
    const Expectation& expectation = *pending.expectation;
    if (expectation.kind != Kind::Holds) {
      judge_telling(expectation);
      return;
    }
    // The expectation speaks in a copy of the game, so that it stays out of the journal.
    Journal remarks(*program_);
    Game copy = game_.watched_by(&remarks);
    remarks.follow(copy);
    const auto holds = copy.call(pending.entry->function);
    if (!holds) throw Mistake(Code::FailedTest, copy.fault().span, "{}", copy.fault().message);
    std::vector<std::string> found;
    for (const Journal::Line& line : remarks.lines()) found.push_back(line.text);
    if (*holds == 0) {
      throw Mistake(Code::FailedTest, expectation.span, "This is not so{}{}.",
                    found.empty() ? "" : ": ", listed(found, "and"));
    }
  }

  void judge_telling(const Expectation& expectation) const {
    const auto& sides = program_->kinds[ir::kSideKind].entities;
    const auto side = std::ranges::find(sides, expectation.audience.text);
    const bool is_everyone = !expectation.audience || expectation.audience.text == "everyone";
    if (!is_everyone && side == sides.end()) {
      throw Mistake(Code::FailedTest, expectation.audience.span, "There is no side '{}'.",
                    expectation.audience.text);
    }
    const Viewer viewer = is_everyone ? ir::kEveryone : static_cast<int32_t>(side - sides.begin());
    const bool was_told =
        std::ranges::any_of(chance_.lines(viewer), [&](const Journal::Line& line) {
          return line.text.find(expectation.words.text) != std::string::npos;
        });
    if (was_told != (expectation.kind == Kind::Told)) {
      throw Mistake(Code::FailedTest, expectation.span, "These words were {}said to {}.",
                    was_told ? "" : "not ", is_everyone ? "everyone" : *side);
    }
  }

  std::vector<Diagnostic> refusals() const {
    return game_.status() == Game::Status::Faulted ? chance_.refusals(game_.fault())
                                                   : std::vector<Diagnostic>{};
  }

  const ir::Program* program_;
  const syntax::Test* test_;
  Bytecode bytecode_;
  ScriptedChance chance_;
  Game game_;
  std::vector<Pending> pending_;
};

}  // namespace

TestResult run_rule_test(const Request& request, Library& library) {
  Compilation compilation = compile(request, library);
  if (compilation.tests.empty()) return {compilation.diagnostics, ""};
  const syntax::Test& test = compilation.tests.at(request.test.value_or(0));
  if (!compilation.program) {
    std::erase_if(compilation.diagnostics, [](const Diagnostic& diagnostic) {
      return diagnostic.severity != Diagnostic::Severity::Error;
    });
    TestResult result{judge_refusals(test, compilation.diagnostics), ""};
    const auto unjudged = std::ranges::find_if(
        test.expectations, [](const Expectation& each) { return each.kind != Kind::Refusal; });
    if (result.problems.empty() && unjudged != test.expectations.end()) {
      result.problems.push_back(
          Mistake(Code::FailedTest, unjudged->span,
                  "The game was refused before it began, so this cannot be judged.")
              .diagnostic);
    }
    return result;
  }
  const ir::Program program = ir::prepare_for_watching(*compilation.program);
  TestResult result;
  try {
    result = TestGame(program, test).play();
  } catch (const Mistake& too_long) {
    return {{too_long.diagnostic}, ""};
  } catch (const Abandoned& too_many) {
    return {{too_many.diagnostic}, ""};
  }
  std::ranges::copy(judge_expected_odds(*compilation.program, test),
                    std::back_inserter(result.problems));
  return result;
}

}  // namespace muster
