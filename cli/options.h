#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/compose/request.h"
#include "runtime/batch/simulator.h"
#include "runtime/solver/odds.h"
#include "services/formats/output_format.h"

namespace muster {

/// The exit statuses.
enum Status : uint8_t {
  kDone = 0,
  /// A mistake in the rules or their input, a fault in play, or a failed test.
  kFailed = 1,
  kWrongUsage = 2,
  /// What a shell gives for Ctrl-C.
  kInterrupted = 130,
};

/// Everything that the command line can say. Each command reads its own part.
struct Options {
  Request request;
  /// For the commands that take several.
  std::vector<std::string> paths;
  std::vector<std::string> search_path;
  /// For `eval` and `--each-game`, text means whichever of the others suits.
  OutputFormat format = OutputFormat::AsText;
  std::string output;

  GameId game;
  uint64_t games = 1'000'000;
  int32_t threads = 0;
  Drawn drawn = Drawn::Rolls;
  Engine engine = Engine::Auto;
  int32_t widest_vector = jit::Options{}.widest_vector;

  bool each_game = false;

  std::string query;
  std::string input;

  SolverOptions solver;
  /// Whether `odds` samples what it cannot solve.
  bool or_sample = false;
  /// NAME=FROM..TO, or NAME=A,B,C.
  std::vector<std::string> sweeps;

  /// For `tune`, which varies the sweeps.
  std::string target;
  uint64_t top = 0;
  std::string mod_to_write;

  /// A saved game to go on from, or for `new` a system to build on.
  std::string from;
  std::string save;
  bool has_seed = false;
  bool players_roll = false;
  bool is_umpire = false;
  bool only_checks = false;

  /// For `best`, whose side is `as_side`.
  std::string goal;
  bool minimises = false;
  bool has_replies = false;
  std::vector<std::string> only_choices;

  std::string as_side;
  bool lists_changes = false;
  bool optimised = false;
  bool assembly = false;
};

/// Reads the arguments, and runs the command that they name.
Status run_command_line(int count, char** arguments);

Status check_command(const Options& options);
Status run_command(const Options& options);
Status simulate_command(const Options& options);
Status best_command(const Options& options);
Status odds_command(const Options& options);
Status diff_command(const Options& options);
Status tune_command(const Options& options);
Status test_command(const Options& options);
Status describe_command(const Options& options);
Status eval_command(const Options& options);
Status merge_command(const Options& options);
Status new_command(const Options& options);
Status fmt_command(const Options& options);
Status lsp_command(const Options& options);
Status report_command(const Options& options);
Status play_command(const Options& options);
Status schedule_command(const Options& options);
Status ir_command(const Options& options);

}  // namespace muster
