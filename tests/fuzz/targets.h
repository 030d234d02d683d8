// Each sort of text that Muster parses itself, as something to fuzz.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace muster::fuzzing {

struct Target {
  std::string_view name;
  /// Uses the input as its command would, and returns whether it was accepted. Any exception that
  /// comes out is a bug.
  bool (*run)(const std::string& input);
  /// Inputs to start from.
  std::vector<std::string> (*seeds)();
};

std::span<const Target> targets();

bool run_ruleset(const std::string& input);
bool run_table(const std::string& input);
bool run_roster(const std::string& input);
bool run_rows(const std::string& input);
bool run_saved_game(const std::string& input);
bool run_shard(const std::string& input);
bool run_editor_messages(const std::string& input);

std::vector<std::string> ruleset_seeds();
std::vector<std::string> table_seeds();
std::vector<std::string> roster_seeds();
std::vector<std::string> rows_seeds();
std::vector<std::string> saved_game_seeds();
std::vector<std::string> shard_seeds();
std::vector<std::string> editor_message_seeds();

}  // namespace muster::fuzzing
