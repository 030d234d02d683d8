#include "services/strategy/best.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "compiler/source/text.h"
#include "runtime/passes/resume.h"
#include "runtime/solver/effort.h"
#include "services/play/from_here.h"
#include "services/play/secrecy.h"
#include "services/results/results.h"
#include "services/strategy/knowledge.h"
#include "services/strategy/unknowns.h"

namespace muster {
namespace {

using Style = ir::Format::Style;
using Timing = ir::Measure::Timing;

constexpr size_t kMostChoicesBeforeFault = 4;

/// Every side that the choice may be put to.
std::set<int32_t> choosers_of(const ir::Program& program, const std::string& choice) {
  std::vector<const ir::Function*> functions = program.sequence();
  for (const ir::Entry& entry : program.entries) functions.push_back(&entry.function);
  std::set<int32_t> sides;
  for (const ir::Function* function : functions) {
    for (const ir::Instruction& each : function->code) {
      if (each.op != ir::Op::Choose || program.choices[each.subject].name != choice) continue;
      for (int32_t side = 0; side < program.kinds[ir::kSideKind].size(); ++side) {
        if ((*function)[each.operands[0]].range.contains(side)) sides.insert(side);
      }
    }
  }
  return sides;
}

/// One request, from its words to its answer or its refusal.
class BestJob {
 public:
  BestJob(SharedRules rules, const BestRequest& request)
      : best_{std::move(rules), request},
        rules_(best_.rules.get()),
        sources_(std::make_shared<Sources>(rules_->sources())),
        goal_(sources_->add(request.maximises ? "--maximise" : "--minimise", request.goal)) {
    demand_sound_goal();
    rules_->demand_playable();
    demand_one_figure();
    const ir::Program& program = rules_->program();
    problem_ = {.side = side_of(*rules_, request),
                .maximises = request.maximises,
                .has_replies = request.has_replies,
                .hidden_from = secrets_of_fields(*rules_),
                .options = request.solver};
    for (const std::string& choice : request.only) problem_.only.insert(known_choice(choice));
    for (const Outline::Spares& spares : rules_->outline().spares)
      problem_.growing_kinds.insert(spares.kind);
    if (goal_format().style == Style::YesNo) problem_.none_counts_as = 0;
    if (goal_format().style == Style::Turn) problem_.none_counts_as = program.turns + 1;
    best_.premises = rules_->resumption().standing ? rules_->resumption().premises
                                                   : rules_->compilation().premises;
  }

  static int32_t side_of(const CompiledRules& rules, const BestRequest& request) {
    try {
      return rules.side_named(request.side);
    } catch (const Mistake& mistake) {
      const auto sources = std::make_shared<Sources>();
      const Span span = sources->add("--side", request.side);
      throw JobFailure(sources,
                       {{.code = Code::BadOption, .span = span, .message = mistake.what()}});
    }
  }

  BestChoices from_the_start() {
    problem_.unknowns = unknown_orders(
        *rules_, problem_.has_replies ? ~strategy::Sides{0} : strategy::only_side(problem_.side));
    return solve(rules_->program());
  }

  BestChoices from(const Session& session, const Request& more) {
    ir::Standing standing = *rules_->resumption().standing;
    problem_.unknowns = unknown_secrets(*rules_, session, problem_.side, standing);
    const ir::Measure& goal = rules_->program().measures.front();
    if (goal.timing == Timing::FirstTurnWhen && standing.turn > 0 && !standing.withheld.empty() &&
        std::ranges::count(standing.withheld.front(), 1) > 0) {
      add_premise("The goal rests on a secret, and is taken not to have come about already.");
    }
    standing.withheld.clear();
    if (problem_.has_replies) demand_replies_need_no_secret(session, more);

    const std::optional<Game::Question> asked = question_for_side(session);
    if (!asked) return solve(ir::resumed(rules_->program(), standing));

    problem_.waiting =
        seen_at_choice(*rules_from_here(session, std::nullopt, more, 0), problem_.side);
    best_.waiting =
        *std::ranges::find(rules_->program().choices, problem_.waiting->choice, &ir::Choice::name);
    if (!problem_.only.empty()) problem_.only.insert(problem_.waiting->choice);
    const bool is_settled = goal.timing == Timing::FirstTurnWhen &&
                            !standing.measured.front().empty() &&
                            standing.measured.front().front() != ir::kNone;
    if (is_settled) problem_.waiting.reset();
    BestChoices best = solve(ir::resumed(rules_->program(), standing));
    for (const int32_t option : is_settled ? asked->options : std::vector<int32_t>{})
      best.strategy.now.push_back({option, best.strategy.value, true});
    return best;
  }

 private:
  const ir::Format& goal_format() const {
    return rules_->program().formats[rules_->program().measures.front().format];
  }
  const std::string& side_name(int32_t side) const {
    return rules_->program().kinds[ir::kSideKind].entities[side];
  }
  JobFailure failure(Code code, Span span, std::string message) const {
    return {sources_, {{.code = code, .span = span, .message = std::move(message)}}};
  }
  void add_premise(std::string text) {
    best_.premises.push_back({Premise::Sort::Reading, "", std::move(text), {}, {}});
  }

  /// The compiler knows the goal as a question, and the user as an option of its own.
  void demand_sound_goal() const {
    if (rules_->is_sound()) return;
    std::vector<Diagnostic> reasons = rules_->compilation().diagnostics;
    for (Diagnostic& reason : reasons) {
      if (reason.span.file >= 0 && sources_->name(reason.span) == "--ask")
        reason.span.file = goal_.file;
    }
    throw Unsound(sources_, std::move(reasons));
  }

  void demand_one_figure() const {
    const ir::Program& program = rules_->program();
    const ir::Measure& goal = program.measures.front();
    const std::string& text = best_.request.goal;
    if (program.has_given) {
      throw failure(Code::BadOption, rules_->compilation().given,
                    "Best choices cannot be limited to the games that meet a condition, since the "
                    "choices decide which games do. Make the condition part of the goal.");
    }
    std::string problem;
    if (is_of_words(goal_format()) && goal_format().style != Style::YesNo) {
      problem = fmt::format(
          "This is a word or a name, which has no mean. Give a chance, as in '{} is {}'.", text,
          ir::describe(program, goal_format(), 0));
    }
    if (goal.timing == Timing::EachTurn) {
      problem =
          "This has a value on each turn, and a goal is one figure. Say which, with 'on turn' "
          "and its number.";
    }
    if (goal.kind != ir::kNoId) {
      problem = fmt::format(
          "This has a value for each {}, and a goal is one figure. Say whose it is, with 'of' and "
          "a "
          "name after the measure.",
          program.kinds[goal.kind].name);
    }
    if (!problem.empty()) throw failure(Code::WrongType, goal_, problem);
  }

  std::string known_choice(const std::string& name) const {
    std::vector<std::string> names;
    for (const Outline::Choice& choice : rules_->outline().choices) names.push_back(choice.name);
    if (std::ranges::count(names, name) == 0) {
      throw failure(Code::BadOption, sources_->add("--only", name),
                    fmt::format("The rules have no choice '{}'.{}", name,
                                names.empty() ? "" : " It can be " + listed(names) + "."));
    }
    const std::set<int32_t> sides = choosers_of(rules_->program(), name);
    if (sides.empty() || sides.contains(problem_.side)) return name;
    std::vector<std::string> others;
    others.reserve(sides.size());
    for (const int32_t side : sides) others.push_back(side_name(side) + "'s");
    std::erase_if(names, [&](const std::string& each) {
      return !choosers_of(rules_->program(), each).contains(problem_.side);
    });
    const std::string& own = side_name(problem_.side);
    throw failure(
        Code::BadOption, sources_->add("--only", name),
        fmt::format("'{}' is {} choice, not {}'s.{}", name, listed(others), own,
                    names.empty() ? "" : fmt::format(" For {} it can be {}.", own, listed(names))));
  }

  /// Only a choice of the side's own that has more than one option.
  std::optional<Game::Question> question_for_side(const Session& session) const {
    if (session.game().status() != Game::Status::Waiting) return std::nullopt;
    Game::Question asked = session.game().question();
    return asked.side == problem_.side && asked.options.size() > 1 ? std::optional(std::move(asked))
                                                                   : std::nullopt;
  }

  /// The side's own secrets are built into its standing, where a reply could use them. So the
  /// replies are first tried from a standing that has only what everyone has seen.
  void demand_replies_need_no_secret(const Session& session, const Request& more) {
    if (!has_secrets(*rules_)) return;
    ir::Standing standing =
        *rules_from_here(session, ir::kEveryone, more, 0)->resumption().standing;
    standing.withheld.clear();
    BestJob trial = *this;
    trial.problem_.only_tries_replies = true;
    trial.problem_.unknowns = unknown_secrets(*rules_, session, ir::kEveryone, standing);
    try {
      trial.solve(ir::resumed(rules_->program(), standing));
    } catch (const Stopped&) {
      add_premise(
          fmt::format("The replies are taken to know the secrets of {}, since other values for "
                      "those lead to a fault.",
                      side_name(problem_.side)));
    }
  }

  /// Returns false if there is no secret that has been tried with other values than its own.
  bool stop_doubting_secrets() {
    if (std::erase_if(problem_.unknowns, [](const auto& each) { return each.is_as_given; }) == 0)
      return false;
    add_premise(
        "Each side's secret orders are taken to be known to the others, since it was not possible "
        "to try them with other values.");
    return true;
  }

  JobFailure explain(const strategy::Unknowable& obstacle) const {
    const std::string& side = side_name(obstacle.choice.empty() ? problem_.side : obstacle.side);
    const std::string secrets =
        obstacle.secrets.empty() ? "something" : listed(obstacle.secrets, "and");
    if (obstacle.choice.empty()) {
      return failure(
          Code::Unsolved, goal_,
          fmt::format("From here this depends on {}, which {} cannot know and which has too "
                      "many possible values to try. So there is no figure to give.",
                      secrets, problem_.only_tries_replies ? "one side" : side));
    }
    return failure(
        Code::Unsolved, obstacle.span,
        fmt::format(
            "{}'s best {} to '{}' {} {} would depend on {}, which {} cannot know then. So there is "
            "no figure to give.",
            side, obstacle.side == problem_.side ? "answer" : "reply", obstacle.choice,
            obstacle.turn == 0 ? "during" : "on",
            ir::describe_turn(rules_->program(), obstacle.turn), secrets, side));
  }

  Stopped explain(const strategy::ChoiceFault& reached) const {
    std::vector<std::string> steps;
    const size_t skipped =
        reached.steps.size() - std::min(reached.steps.size(), kMostChoicesBeforeFault);
    for (const auto& step : std::span(reached.steps).subspan(skipped)) {
      steps.push_back(
          fmt::format("{} chooses {}: {}", side_name(step.side), step.choice, step.answer));
    }
    std::string message = fmt::format("In some games, in {}: {}",
                                      ir::describe_turn(rules_->program(), reached.fault.turn),
                                      reached.fault.message);
    if (!steps.empty()) {
      message += fmt::format(
          " One way to that is{}: {}. Every option is tried, so the rules have to allow for each.",
          skipped > 0 ? ", after earlier choices" : "", fmt::join(steps, ", then "));
    }
    return {sources_, {{.span = reached.fault.span, .message = message}}};
  }

  BestChoices solve(ir::Program program) {
    for (const Outline::Field& field : rules_->outline().fields) {
      if (field.seen != ir::kNoId)
        program.variables[field.seen].format = program.variables[field.variable].format;
    }
    try {
      best_.strategy = strategy::find_best(program, problem_);
    } catch (const strategy::Unknowable& obstacle) {
      if (obstacle.choice.empty() && stop_doubting_secrets()) return solve(std::move(program));
      throw explain(obstacle);
    } catch (const strategy::ChoiceFault& reached) {
      if (stop_doubting_secrets()) return solve(std::move(program));
      throw explain(reached);
    } catch (const solver::TooManyStates&) {
      if (stop_doubting_secrets()) return solve(std::move(program));
      throw failure(
          Code::Unsolved, goal_,
          fmt::format("The best choices for this cannot be worked out within {} positions. "
                      "Allow more, or ask about fewer of the choices.",
                      with_commas(problem_.options.most_states)));
    } catch (const strategy::NoNumber& ending) {
      throw failure(
          Code::BadValue, goal_,
          ending.value == ir::kNone
              ? fmt::format("In some games this is none, so it has no mean. Say what none "
                            "counts as, as in '({}) otherwise 0', or give a chance.",
                            best_.request.goal)
              : fmt::format("In some games this is {}, so it has no mean. Give a chance.",
                            ir::describe(program, goal_format(), ending.value)));
    } catch (const strategy::Unreachable&) {
      throw failure(
          Code::Unsolved, goal_,
          fmt::format("What {} has seen cannot come about under the rules alone, as after a "
                      "ruling on a secret. So there is no figure to give.",
                      side_name(problem_.side)));
    }
    return best_;
  }

  BestChoices best_;
  const CompiledRules* rules_;
  std::shared_ptr<Sources> sources_;
  Span goal_;
  strategy::Problem problem_;
};

}  // namespace

BestChoices find_best_choices(const CompiledRules& rules, const BestRequest& request) {
  Request asking = rules.request();
  asking.asks = {request.goal};
  return BestJob(rules.with(std::move(asking)), request).from_the_start();
}

BestChoices find_best_choices(const Session& session, const Request& more,
                              const BestRequest& request) {
  Request asking = more;
  asking.asks = {request.goal};
  const int32_t side = BestJob::side_of(*session.rules(), request);
  return BestJob(rules_from_here(session, side, asking, 0), request).from(session, asking);
}

}  // namespace muster
