// The command line. Only this file includes CLI11.
#include <fmt/format.h>

#include <fmt/ranges.h>
#include <CLI/CLI.hpp>
#include <charconv>
#include <limits>
#include <map>

#include "cli/options.h"
#include "compiler/source/text.h"
#include "runtime/ir/program.h"
#include "services/analysis/analysis.h"
#include "services/analysis/value_lists.h"
#include "services/strategy/best.h"

namespace muster {
namespace {

/// Whether any commas in it mark thousands. Elsewhere one is a decimal comma, or makes a list.
bool is_grouped_in_threes(std::string_view number) {
  if (number.find(',') == std::string_view::npos) return true;
  for (size_t from_end = 1; from_end <= number.size(); ++from_end) {
    if ((number[number.size() - from_end] == ',') != (from_end % 4 == 0)) return false;
  }
  return !number.starts_with(',') && !number.starts_with('0');
}

/// CLI11 would read -1 as a huge number and 010 as eight. This also lets 1,000,000 through.
CLI::Validator whole_number(uint64_t least, uint64_t most) {
  const auto read = [least, most](std::string& text) -> std::string {
    std::string digits = text;
    std::erase_if(digits, [](char byte) { return byte == ',' || byte == '_'; });
    uint64_t number = 0;
    const auto [end, error] =
        std::from_chars(std::to_address(digits.begin()), std::to_address(digits.end()), number);
    if (error != std::errc{} || *end != '\0' || !is_grouped_in_threes(text) || number < least ||
        number > most) {
      return fmt::format("'{}' is not a whole number from {} to {}", text, least, most);
    }
    text = std::to_string(number);
    return "";
  };
  return {read, ""};
}

template <class Value>
void add_word_option(CLI::App& command, const std::string& flag, Value& value,
                     const std::map<std::string, Value>& words, const std::string& description) {
  std::vector<std::string> names;
  names.reserve(words.size());
  for (const auto& [name, meaning] : words) names.push_back(name);
  const auto read = [&value, words, flag, names](const std::string& word) {
    if (!words.contains(word)) {
      throw CLI::ValidationError(flag,
                                 fmt::format("it can be {}, but not '{}'", listed(names), word));
    }
    value = words.at(word);
  };
  command.add_option_function<std::string>(flag, read, description)
      ->type_name(fmt::format("{}", fmt::join(names, "|")));
}

void add_output(CLI::App& command, Options& options) {
  command
      .add_option("--output", options.output,
                  "Write the results to a file, or with - to standard output")
      ->transform([](const std::string& path) { return path == "-" ? "" : path; })
      ->type_name("FILE");
}

void add_rule_options(CLI::App& command, Options& options) {
  const auto add = [&](const char* flag, std::vector<std::string>& values, const char* form,
                       const char* description) {
    command.add_option(flag, values, description)
        ->option_text(form)
        ->allow_extra_args(false)
        ->group("Changing the rules (each can be repeated)");
  };
  Request& request = options.request;
  add("--set", request.settings, "NAME=VALUE",
      "Give a setting, roster field or table cell another value");
  add("--roster", request.rosters, "KIND=FILE.csv", "Replace the roster of a kind");
  add("--mod", request.mods, "FILE", "Apply a mod, in the order given");
  add("--event", request.events, "'NAME: turn=N, ...'", "Make an event happen, with its values");
  add("--fact", request.facts, "'NAME=VALUE, turn=N'",
      "Give a fact a value, from the start or from a turn");
  add("--choose", request.choices, "NAME=POLICY", "Make a choice another way");
  add("--path", options.search_path, "FOLDER", "Look for rulesets here too");
  command.get_option("--path")->check(CLI::ExistingDirectory);
  add_output(command, options);
}

CLI::App& add_command(CLI::App& app, Options& options, const std::string& name,
                      const std::string& description, const std::string& examples) {
  CLI::App& command = *app.add_subcommand(name, description);
  command.footer("Examples:\n" + examples);
  if (name == "diff") {
    command.add_option("FILE", options.paths, "One ruleset or two. Changes apply to the last.")
        ->required()
        ->expected(1, 2)
        ->type_name("");
  } else if (name == "check" || name == "test") {
    command
        .add_option(
            "FILE", options.paths,
            name == "test" ? "Rulesets, or folders of them" : "Rulesets, by path or by name")
        ->required()
        ->type_name("");
  } else {
    command.add_option("FILE", options.request.ruleset, "A ruleset, by path or by name")
        ->required()
        ->type_name("");
  }
  add_rule_options(command, options);
  return command;
}

void add_format(CLI::App& command, Options& options, bool has_csv) {
  std::map<std::string, OutputFormat> formats{{"text", OutputFormat::AsText},
                                              {"json", OutputFormat::AsJson}};
  if (has_csv) formats["csv"] = OutputFormat::AsCsv;
  add_word_option(command, "--format", options.format, formats,
                  "The form of the results (default: text)");
}

void add_number(CLI::App& command, const char* flag, auto& value, uint64_t least, uint64_t most,
                const char* description) {
  command.add_option(flag, value, description)
      ->transform(whole_number(least, most))
      ->type_name("N");
}

void add_seed(CLI::App& command, Options& options) {
  add_number(command, "--seed", options.game.seed, 0, std::numeric_limits<uint64_t>::max(),
             "Which set of games (default: 1)");
}

void add_vector_width(CLI::App& command, Options& options) {
  add_word_option<int32_t>(command, "--vector-width", options.widest_vector,
                           {{"4", 4}, {"8", 8}, {"16", 16}}, "Cap the JIT's games per vector");
}

void add_engine(CLI::App& command, Options& options) {
  add_word_option<Engine>(
      command, "--engine", options.engine,
      {{"auto", Engine::Auto}, {"jit", Engine::Jit}, {"interpreter", Engine::Interpreter}},
      "All give the same results (default: auto, the quicker)");
  add_vector_width(command, options);
}

void add_questions(CLI::App& command, Options& options, bool can_sweep) {
  command
      .add_option("--ask", options.request.asks,
                  "Measure this in place of the ruleset's measures (can be repeated)")
      ->option_text("TEXT")
      ->allow_extra_args(false);
  CLI::Option* given =
      command
          .add_option("--given", options.request.given,
                      "Count only the games where this holds at the end, or by a turn or time")
          ->type_name("CONDITION");
  given->check([given](const std::string&) -> std::string {
    return given->count() > 1 ? "Give this once, and join the conditions with 'and'." : "";
  });
  if (!can_sweep) return;
  command
      .add_option("--sweep", options.sweeps,
                  "Repeat for each value of a setting, choice, roster field or table cell")
      ->option_text("NAME=FROM..TO|A,B")
      ->allow_extra_args(false);
}

CLI::Option* add_viewer(CLI::App& command, Options& options) {
  return command.add_option("--as", options.as_side, "Show only what this side may know")
      ->type_name("SIDE");
}

void add_saved_game(CLI::App& command, Options& options) {
  CLI::Option* file = command.get_option("FILE")->required(false);
  CLI::Option* from =
      command.add_option("--from", options.from, "Go on from a saved game, in place of FILE")
          ->type_name("SAVED_GAME");
  from->excludes(file)
      ->excludes("--set")
      ->excludes("--mod")
      ->excludes("--roster")
      ->excludes("--sweep");
  add_viewer(command, options)->needs(from);
  command.callback([file, from, &options] {
    if (file->empty() && from->empty() && options.request.asks.empty())
      throw CLI::RequiredError("FILE");
  });
}

void add_solver_commands(CLI::App& app, Options& options) {
  CLI::App& odds =
      add_command(app, options, "odds", "Work out the exact odds",
                  "  muster odds --ask '2d6 is 8 or more'\n"
                  "  muster odds cwb/gettysburg --ask 'arrival of Meade is at most 20'\n"
                  "  muster odds examples/epic_reserves.rules --fractions\n"
                  "  muster odds examples/arnhem_reserves.rules --sweep rush=no,yes\n"
                  "  muster odds cwb/gettysburg --given 'Meade.status is arrived by turn 20'");
  CLI::Option* or_sample =
      odds.add_flag("--or-sample", options.or_sample, "Sample whatever is too large to solve");
  odds.add_flag("--fractions", options.solver.fractions, "Give each chance as a fraction");
  CLI::App& diff =
      add_command(app, options, "diff", "Compare the odds, with the largest changes first",
                  "  muster diff cwb/seven_pines --mod examples/mods/early_alarm.rules\n  muster "
                  "diff old.rules new.rules");
  for (CLI::App* command : {&odds, &diff}) {
    add_format(*command, options, true);
    add_questions(*command, options, command == &odds);
    add_number(*command, "--max-states", options.solver.most_states, 1, kMostStates,
               "The most positions to hold at once (default: 500,000)");
    add_seed(*command, options);
    add_number(*command, "--games", options.games, 1, kMostGames,
               "How many to play for what cannot be solved (default: 1,000,000)");
  }
  for (const char* flag : {"--seed", "--games"}) odds.get_option(flag)->needs(or_sample);
  add_saved_game(odds, options);
}

void add_tune_command(CLI::App& app, Options& options) {
  CLI::App& tune = add_command(
      app, options, "tune", "Find the values that bring a chance or a mean nearest to a target",
      "  muster tune examples/flank_march.rules --vary red_cards=2..12 \\\n"
      "    --ask 'arrival is at most 5' --target 50%\n"
      "  muster tune cwb/gettysburg --vary Meade.stage=1..4 \\\n"
      "    --vary 'stage_roll[3, nearer]=8-12..12' --ask 'arrival of Meade' \\\n"
      "    --target '6 PM, 1 July' --write-mod early_meade.rules");
  tune.add_option(
          "--vary", options.sweeps,
          "Try each value of a setting, choice, roster field or table cell (can be repeated)")
      ->option_text("NAME=FROM..TO|A,B")
      ->allow_extra_args(false)
      ->required();
  add_questions(tune, options, false);
  tune.get_option("--ask")
      ->description("The question whose chance or mean is to be tuned")
      ->expected(1)
      ->required();
  tune.add_option("--target", options.target, "Such as 50%, 1/2, 12 or '2 PM'")
      ->type_name("FIGURE")
      ->required();
  add_number(tune, "--top", options.top, 1, kMostRuns,
             "How many of the nearest to give (default: 5 in text, else all)");
  tune.add_option("--write-mod", options.mod_to_write, "Write the nearest values as a mod")
      ->type_name("FILE");
  add_format(tune, options, true);
  tune.add_flag("--fractions", options.solver.fractions,
                "Give each exact figure as a fraction too");
  add_number(tune, "--max-states", options.solver.most_states, 1, kMostStates,
             "The most positions to hold at once (default: 500,000)");
  add_number(tune, "--games", options.games, 1, kMostGames,
             "The most to play for a run that cannot be solved (default: 1,000,000)");
  add_seed(tune, options);
  add_number(tune, "--threads", options.threads, 1, kMostThreads,
             "How many threads (default: one for each core)");
  add_engine(tune, options);
}

void add_batch_commands(CLI::App& app, Options& options) {
  CLI::App& describe = add_command(app, options, "describe",
                                   "List a ruleset's settings, events, choices and queries",
                                   "  muster describe epic/reserves");
  add_format(describe, options, false);

  CLI::App& eval = add_command(
      app, options, "eval", "Evaluate a table, a definition or a requirement for each row",
      "  muster eval epic/reserves arrival_roll --input detachments.csv --seed 7\n"
      "  echo '{\"speed\": 25, \"turn\": 3}' | muster eval epic/reserves arrival_roll.needs");
  eval.add_option("QUERY", options.query, "Its name, as 'muster describe' lists it")
      ->required()
      ->type_name("");
  eval.add_option("--input", options.input, "CSV or JSON Lines (default: standard input)")
      ->type_name("FILE");
  add_word_option<OutputFormat>(eval, "--format", options.format,
                                {{"csv", OutputFormat::AsCsv}, {"json", OutputFormat::AsJson}},
                                "The form of the results (default: that of the input)");
  add_number(eval, "--seed", options.game.seed, 0, std::numeric_limits<uint64_t>::max(),
             "Which dice (default: 1)");
  add_number(eval, "--first-row", options.game.number, 0, kLastFirstGame,
             "The number of the first row (default: 1)");
  add_engine(eval, options);

  CLI::App& merge = *app.add_subcommand("merge", "Add up the shards of one simulation");
  merge.footer(
      "Examples:\n  muster simulate cwb/gettysburg --games 1000 --format json --output a.json\n"
      "  muster simulate cwb/gettysburg --games 1000 --first-game 1001 --format json --output "
      "b.json\n"
      "  muster merge a.json b.json");
  merge.add_option("RESULT", options.paths, "Results of 'muster simulate --format json'")
      ->required()
      ->type_name("");
  add_format(merge, options, true);
  add_output(merge, options);
}

void add_best_command(CLI::App& app, Options& options) {
  CLI::App& best = add_command(
      app, options, "best", "Work out one side's best choices for a goal",
      "  muster best examples/pre_battle.rules --side Winner --maximise 'benefits of Winner'\n"
      "  muster best examples/arnhem_reserves.rules --side Axis \\\n"
      "    --minimise 'last_arrival of Axis' --only rush\n"
      "  muster best --from duel.game.json --side Red --maximise 'winner is Red' --replies");
  best.add_option("--side", options.as_side, "The side that chooses")
      ->type_name("SIDE")
      ->required();
  CLI::Option* most =
      best.add_option("--maximise,--maximize", options.goal, "A chance or a mean to make high")
          ->type_name("TEXT");
  CLI::Option* least = best.add_option("--minimise,--minimize", options.goal, "One to make low")
                           ->type_name("TEXT")
                           ->excludes(most);
  best.add_flag("--replies", options.has_replies,
                "The other side does its best to spoil it (default: it follows its policies)");
  best.add_option("--only", options.only_choices,
                  "Leave the side's other choices to their policies (can be repeated)")
      ->option_text("CHOICE")
      ->allow_extra_args(false);
  CLI::Option* file = best.get_option("FILE")->required(false);
  CLI::Option* from =
      best.add_option("--from", options.from, "Go on from a saved game, in place of FILE")
          ->type_name("SAVED_GAME");
  from->excludes(file)->excludes("--set")->excludes("--mod")->excludes("--roster");
  add_format(best, options, true);
  best.add_flag("--fractions", options.solver.fractions, "Give each figure as a fraction too");
  add_number(best, "--max-states", options.solver.most_states, 1, kMostStates,
             "The most positions to go through (default: 2,000,000)");
  best.preparse_callback([&](size_t) { options.solver.most_states = kUsualStatesOfBest; });
  best.callback([file, from, most, least, &options] {
    if (file->empty() && from->empty()) throw CLI::RequiredError("FILE");
    if (most->empty() && least->empty()) throw CLI::RequiredError("--maximise or --minimise");
    options.minimises = most->empty();
  });
}

void add_desk_commands(CLI::App& app, Options& options) {
  CLI::App& starter = *app.add_subcommand("new", "Write a commented scenario to start from");
  starter.footer(
      "Examples:\n  muster new --from cwb/staged_reinforcements --output my_battle.rules");
  starter.add_option("--from", options.from, "The system that it builds on")
      ->required()
      ->type_name("SYSTEM");
  add_output(starter, options);

  CLI::App& tidy =
      *app.add_subcommand("fmt", "Align the tables and the indentation of rulesets, in place");
  tidy.footer("Examples:\n  muster fmt my_battle.rules\n  muster fmt --check rulesets");
  tidy.add_option("FILE", options.paths, "Rulesets, or folders of them")->required()->type_name("");
  tidy.add_flag("--check", options.only_checks,
                "Change nothing, and fail if anything would change");

  CLI::App& server = *app.add_subcommand("lsp", "Serve an editor, on standard input and output");
  server.add_flag("--stdio")->description("Editors pass this, and it changes nothing");
  server.add_option("--clientProcessId")
      ->description("The same. The server ends when the editor closes its input.")
      ->type_name("N");
  for (CLI::App* command : {&starter, &tidy, &server}) {
    command->add_option("--path", options.search_path, "Look for rulesets here too")
        ->option_text("FOLDER")
        ->check(CLI::ExistingDirectory)
        ->allow_extra_args(false);
  }

  CLI::App& report = add_command(app, options, "report", "Write the odds as one HTML page",
                                 "  muster report cwb/gettysburg --output gettysburg.html");
  add_seed(report, options);
  add_number(report, "--games", options.games, 1, kMostGames,
             "How many to play for what cannot be solved (default: 1,000,000)");
  add_questions(report, options, false);
  report.get_option("FILE")->required(false);
  report.callback([&options] {
    if (options.request.ruleset.empty() && options.request.asks.empty())
      throw CLI::RequiredError("FILE");
  });
}

void add_table_commands(CLI::App& app, Options& options) {
  CLI::App& play =
      add_command(app, options, "play", "Umpire a game at the table, or go on with a saved one",
                  "  muster play cwb/seven_pines --set hidden_staging=yes\n  muster play "
                  "seven_pines.game.json");
  play.remove_option(play.get_option("--output"));
  play.add_option("--save", options.save, "Where to keep the game (default: NAME.game.json)")
      ->type_name("FILE");
  play.add_flag("--own-dice", options.players_roll, "Ask for each roll and each card");
  CLI::App& schedule =
      add_command(app, options, "schedule", "Roll a game's arrivals in advance, to print",
                  "  muster schedule cwb/gettysburg --seed 7 --as Union --output union.html");
  for (CLI::App* command : {&play, &schedule}) {
    add_number(*command, "--seed", options.game.seed, 0, std::numeric_limits<uint64_t>::max(),
               "Which dice (default: new ones each time)");
    command->get_option("--seed")->each([&](const std::string&) { options.has_seed = true; });
    add_viewer(*command, options);
  }
  play.add_flag("--umpire", options.is_umpire, "Show every side's secrets")->excludes("--as");
}

void add_commands(CLI::App& app, Options& options) {
  CLI::App& check = add_command(app, options, "check",
                                "Compile rulesets, and list their problems and assumptions",
                                "  muster check my_battle.rules\n  muster check my_battle.rules "
                                "--mod night_fight.rules --changes");
  add_format(check, options, false);
  check.add_flag("--changes", options.lists_changes, "List what each mod changed");

  CLI::App& run = add_command(app, options, "run", "Play one game, and explain each roll",
                              "  muster run cwb/gettysburg --seed 7 --game 12\n  muster run "
                              "cwb/seven_pines --set hidden_staging=yes --as Union");
  add_format(run, options, true);
  add_seed(run, options);
  add_number(run, "--game", options.game.number, 0, std::numeric_limits<uint64_t>::max(),
             "Which game of that seed (default: 1)");
  add_viewer(run, options);

  CLI::App& simulate = add_command(
      app, options, "simulate", "Play many games, and give the odds",
      "  muster simulate cwb/gettysburg\n"
      "  muster simulate cwb/seven_pines --event 'fired on: turn=5, side=Union, range=3'\n"
      "  muster simulate examples/flank_march.rules --set troops=cavalry --format csv\n"
      "  muster simulate cwb/gettysburg --method outcomes --each-game --games 1000");
  add_format(simulate, options, true);
  add_word_option<Drawn>(simulate, "--method", options.drawn,
                         {{"rolls", Drawn::Rolls}, {"outcomes", Drawn::Outcomes}},
                         "Roll every die (the default), or draw only the results from their exact "
                         "odds, which is quicker where the rules split into independent parts");
  add_seed(simulate, options);
  add_number(simulate, "--games", options.games, 1, kMostGames,
             "How many to play (default: 1,000,000)");
  add_number(simulate, "--first-game", options.game.number, 0, kLastFirstGame,
             "The number of the first (default: 1)");
  add_number(simulate, "--threads", options.threads, 1, kMostThreads,
             "How many threads (default: one for each core)");
  add_engine(simulate, options);
  add_questions(simulate, options, true);
  simulate.add_flag("--each-game", options.each_game, "Write a line of CSV or JSON for each game")
      ->excludes("--sweep");
  add_saved_game(simulate, options);
  add_solver_commands(app, options);
  add_tune_command(app, options);
  add_desk_commands(app, options);
  add_best_command(app, options);
  add_table_commands(app, options);
  add_batch_commands(app, options);

  add_command(app, options, "test", "Run the tests that are written in rulesets",
              "  muster test my_battle.rules\n  muster test rulesets examples");

  CLI::App& ir = add_command(app, options, "ir", "Show what a ruleset compiles to",
                             "  muster ir cwb/gettysburg --optimised");
  ir.add_flag("--optimised", options.optimised, "Show the IR as batches run it");
  ir.add_flag("--assembly", options.assembly, "Show the JIT's machine code");
  add_vector_width(ir, options);
}

}  // namespace

Status run_command_line(int count, char** arguments) {
  CLI::App app(
      "Muster: the scenario rules of tabletop wargames, checked, played, simulated and solved.",
      "muster");
  app.set_version_flag("--version", "muster " MUSTER_VERSION);
  app.get_formatter()->column_width(34);
  app.require_subcommand(0, 1);
  Options options;
  add_commands(app, options);
  app.footer(
      "Examples:\n  muster simulate cwb/gettysburg\n  muster run examples/epic_reserves.rules\n  "
      "muster simulate --help");
  try {
    app.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error) == 0 ? kDone : kFailed;
    const std::string command =
        app.get_subcommands().empty() ? "" : app.get_subcommands().front()->get_name() + " ";
    fmt::print(stderr, "muster: {}\nSee 'muster {}--help'.\n", printable(error.what()), command);
    return kWrongUsage;
  }
  if (app.get_subcommands().empty()) {
    fmt::print(stderr, "{}", app.help());
    return kWrongUsage;
  }
  const std::map<std::string, Status (*)(const Options&)> commands{
      {"best", best_command}, {"check", check_command},
      {"run", run_command},   {"simulate", simulate_command},
      {"odds", odds_command}, {"diff", diff_command},
      {"test", test_command}, {"describe", describe_command},
      {"eval", eval_command}, {"merge", merge_command},
      {"new", new_command},   {"fmt", fmt_command},
      {"lsp", lsp_command},   {"report", report_command},
      {"play", play_command}, {"schedule", schedule_command},
      {"ir", ir_command},     {"tune", tune_command}};
  return commands.at(app.get_subcommands().front()->get_name())(options);
}

}  // namespace muster
