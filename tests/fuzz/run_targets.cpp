#include <algorithm>
#include <array>
#include <numeric>
#include <sstream>
#include <stdexcept>

#include "lsp/server.h"
#include "runtime/ir/print.h"
#include "runtime/ir/work.h"
#include "runtime/passes/prepare.h"
#include "services/analysis/analysis.h"
#include "services/authoring/formatter.h"
#include "services/play/from_here.h"
#include "services/play/saved_game.h"
#include "services/play/view.h"
#include "services/queries/row_answers.h"
#include "services/results/description.h"
#include "services/results/merge.h"
#include "services/results/results_json.h"
#include "services/results/write.h"
#include "services/rule_tests/runner.h"
#include "services/rules/digest.h"
#include "tests/fuzz/targets.h"
#include "tests/support/rules.h"

namespace muster::fuzzing {
namespace {

using testing::FileTexts;

/// A longer game is within the limits, but would take the time of a thousand other inputs.
constexpr double kMostStepsPlayed = 50'000;

void demand(bool holds, const char* broken) {
  if (!holds) throw std::logic_error(broken);
}

/// Whatever an input names, it finds nothing but its own files and the shipped rulesets.
Platform platform_with(FileTexts files) {
  static const FileTexts shipped = [] {
    FileTexts texts;
    for (const std::string& path : testing::files_under("rulesets", ".rules"))
      texts["/shipped/" + path] = testing::read_file(testing::project_root() / path);
    return texts;
  }();
  files.insert(shipped.begin(), shipped.end());
  return {std::make_shared<MemoryFiles>(files), {"/shipped/rulesets"}};
}

Library library_of(const FileTexts& files) { return platform_with(files).library(); }

void show(const Sources& sources, const std::vector<Diagnostic>& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics) {
    demand(render(sources, diagnostic).find('\x1b') == std::string::npos,
           "a message has an escape in it");
    json_line(diagnostic_as_json(sources, diagnostic));
  }
}

void show(const std::vector<Results>& runs) {
  const std::string all = results_as_text(runs.front()) + results_as_json(runs.front()) +
                          results_as_csv(runs) +
                          (runs.front().swept.empty() ? "" : sweep_as_text(runs));
  demand(all.find('\x1b') == std::string::npos, "a result has an escape in it");
}

bool is_quick(const ir::Program& program) {
  double steps = 0;
  const auto add = [&](const ir::Function& function, double calls) {
    const std::vector<double> runs = ir::most_runs(program, function);
    steps += std::reduce(runs.begin(), runs.end(), 1.0) * calls * program.turns;
  };
  for (const ir::Function* function : program.sequence()) add(*function, 1);
  for (const ir::Measure& measure : program.measures)
    add(measure.function, 10 * program.subject_count(measure));
  return steps < kMostStepsPlayed;
}

void analyse(const CompiledRules& rules) {
  try {
    show({simulate_rules(rules, {{}, 3, Engine::Interpreter}).value()});
    const Solution solution = solve_rules(rules, {.fractions = true, .most_states = 50});
    show({solution.results});
    show(rules.sources(), solution.obstacles);
  } catch (const Stopped& stopped) {
    show(rules.sources(), stopped.reasons);
  }
}

void play(Session& session) {
  try {
    for (int moves = 0; moves < 10 && !session.is_over(); ++moves) {
      if (session.question()) {
        session.answer_by_default();
      } else {
        session.advance(Session::Until::Step);
      }
    }
  } catch (const Stopped& stopped) {
    show(session.rules()->sources(), stopped.reasons);
  }
  session.journal().lines();
  state_as_json(session, std::nullopt);
  Sources sources;
  load_game(sources, sources.add("saved", save_game(session)), {}, session.rules());
}

void format(const CompiledRules& rules, const Request& request, FileTexts files) {
  Sources sources;
  const std::string tidy =
      formatted(sources, sources.add("untidy", rules.bundle().files.front().text));
  if (tidy == files[request.ruleset]) return;
  demand(formatted(sources, sources.add("tidy", tidy)) == tidy, "formatting twice changes a text");
  files[request.ruleset] = tidy;
  const CompiledRules again(request, library_of(files));
  demand(again.is_sound() && ir::print(again.program()) == ir::print(rules.program()),
         "formatting changes the rules");
}

bool use_rules(Request request, const FileTexts& files) {
  request.ruleset = "input.rules";
  const auto rules = std::make_shared<const CompiledRules>(request, library_of(files));
  show(rules->sources(), rules->compilation().diagnostics);
  if (!rules->is_sound()) {
    demand(!rules->compilation().diagnostics.empty(), "rules are refused with no message");
    return false;
  }
  format(*rules, request, files);
  description_as_text(*rules);
  description_as_json(*rules);
  if (!is_quick(rules->program())) return true;
  if (!rules->compilation().unplayable) {
    analyse(*rules);
    Session session(rules, {}, false);
    play(session);
  }
  const auto& tests = rules->compilation().tests;
  // Odds in a test are solved with the usual room, which can take seconds.
  if (!tests.empty() && std::ranges::none_of(tests.back().expectations, [](const auto& each) {
        return static_cast<bool>(each.figure);
      })) {
    request.test = tests.size() - 1;
    Library library = library_of(files);
    const TestResult result = run_rule_test(request, library);
    show(library.sources(), result.problems);
  }
  return true;
}

}  // namespace

bool run_ruleset(const std::string& input) { return use_rules({}, {{"input.rules", input}}); }

/// The first line is what follows the table's name. The rest is rows if it starts with a bar, and
/// otherwise a file.
bool run_table(const std::string& input) {
  const size_t end = std::min(input.find('\n'), input.size());
  const std::string heading = "sides Red, Blue\nplay 1 turn\ntable t" + input.substr(0, end);
  const std::string rows = input.substr(end);
  const size_t first = rows.find_first_not_of(" \n");
  if (first != std::string::npos && rows[first] == '|')
    return use_rules({}, {{"input.rules", heading + rows}});
  return use_rules({}, {{"input.rules", heading + " from \"t.csv\""}, {"t.csv", rows}});
}

bool run_roster(const std::string& input) {
  const std::string kind = R"(sides Red, Blue
play 2 turns from 6 AM, 1 July 1863
turns last 1 hour
kind Unit {
  side: Side
  size: 0 to 9 = 1
  speed: cm or flyer = 10cm
  due: optional time
  wait: minutes = 0 minutes
  grade: one of (green, veteran) = green
  elite = no
  note: optional text
  leader: optional Unit
}
measure speed of Unit = speed
measure note of Unit = note
)";
  if (input.starts_with('|'))
    return use_rules({}, {{"input.rules", kind + "roster Unit\n" + input}});
  return use_rules({.rosters = {"Unit=units.csv"}}, {{"input.rules", kind}, {"units.csv", input}});
}

/// The input of `muster eval`, which has to get the same answers however it is cut into pieces.
bool run_rows(const std::string& input) {
  static const SharedRules rules = std::make_shared<const CompiledRules>(
      Request{.ruleset = "a.rules"},
      library_of({{"a.rules",
                   "sides Red, Blue\ndefine reach(side: Side, speed: cm or flyer, due: optional "
                   "time, elite: yes or no) =\n"
                   "if elite and side is Red and due is none then speed else 1.5cm"}}));
  const auto answers_in_pieces = [&](size_t length) -> std::optional<std::string> {
    RowAnswers answers(rules, {.query = "reach", .engine = Engine::Interpreter});
    std::string text;
    try {
      for (size_t at = 0; at < input.size(); at += length)
        text += answers.take(std::string_view(input).substr(at, length)).text;
      return text + answers.take("").text;
    } catch (const Mistake&) {
      return std::nullopt;
    }
  };
  const std::optional<std::string> whole = answers_in_pieces(input.size() + 1);
  demand(whole == answers_in_pieces(7), "the answers depend on how the input arrives");
  demand(whole.value_or("").find('\x1b') == std::string::npos, "an answer has an escape in it");
  return whole.has_value();
}

bool run_saved_game(const std::string& input) {
  Sources sources;
  std::unique_ptr<Session> session;
  try {
    // Anyone can work the check out, so it must not be what keeps a game safe to open.
    Span text = sources.add("input", input);
    Json saved = parse_json(sources, text, "a saved game");
    if (saved.contains("check")) {
      saved.erase("check");
      const std::string check = digest_of(json_line(saved));
      saved["check"] = check;
      text = sources.add("signed", json_line(saved));
    }
    session = load_game(sources, text, {});
  } catch (const Mistake& mistake) {
    show(sources, {mistake.diagnostic});
    return false;
  }
  if (!is_quick(session->program())) return true;
  analyse(*rules_from_here(*session, std::nullopt, {}, 1));
  play(*session);
  return true;
}

/// A form feed parts one shard from the next.
bool run_shard(const std::string& input) {
  Sources sources;
  std::vector<Span> texts;
  std::istringstream shards(input + "\f");
  for (std::string text; std::getline(shards, text, '\f');)
    texts.push_back(sources.add("shard", text));
  std::vector<Results> merged;
  try {
    merged = merge_shards(sources, texts);
  } catch (const Mistake& mistake) {
    show(sources, {mistake.diagnostic});
    return false;
  }
  show(sources, warn_of_gaps(merged.front()));
  show(merged);
  return true;
}

/// Each line is a message.
bool run_editor_messages(const std::string& input) {
  lsp::Server server(platform_with({}));
  std::istringstream lines(input);
  for (std::string line; !server.has_exited() && std::getline(lines, line);) {
    for (const std::string& reply : server.receive(line)) {
      const Json message = Json::parse(reply);
      constexpr int kRequestFailed = -32803;
      if (message.contains("error") && message["error"]["code"] == kRequestFailed)
        throw std::logic_error(reply);
    }
  }
  return server.is_shut_down();
}

std::span<const Target> targets() {
  static constexpr std::array kTargets{Target{"ruleset", run_ruleset, ruleset_seeds},
                                       Target{"table", run_table, table_seeds},
                                       Target{"roster", run_roster, roster_seeds},
                                       Target{"rows", run_rows, rows_seeds},
                                       Target{"saved_game", run_saved_game, saved_game_seeds},
                                       Target{"shard", run_shard, shard_seeds},
                                       Target{"editor", run_editor_messages, editor_message_seeds}};
  return kTargets;
}

}  // namespace muster::fuzzing
