#pragma once

#include <exception>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "compiler/compilation.h"
#include "runtime/batch/simulator.h"

namespace muster {

/// The host's own folders, then `MUSTER_PATH`, then the rulesets that come with Muster.
std::vector<std::filesystem::path> search_path_with(const std::vector<std::string>& folders);

/// The rules have stopped a game, or would stop some. Its spans point into the rules' sources.
class Stopped : public std::exception {
 public:
  explicit Stopped(std::vector<Diagnostic> why, int32_t hearers = ir::kUmpireOnly)
      : reasons(std::move(why)), audience(hearers) {}
  const char* what() const noexcept override { return reasons.front().message.c_str(); }

  std::vector<Diagnostic> reasons;
  /// Who may hear them, in a game that has players.
  int32_t audience;
};

/// How rules that go on from a saved game differ from those that start at the beginning.
struct Outlook {
  /// Such as "turn 5, before combat".
  std::string from;
  std::string digest;
  /// For each measure and subject, 1 if it rests on a secret that the viewer does not know.
  std::vector<std::vector<int32_t>> withheld;
  /// Turns a seed into one that the game itself has never had.
  uint64_t seed_mask = 0;
};

/// A compilation with all that it was made from, and the engines' forms of it. Any number of
/// threads can share it.
class CompiledRules {
 public:
  /// The program as an attended game runs it.
  struct Attended {
    explicit Attended(const ir::Program& compiled);

    ir::Program program;
    Bytecode bytecode;
  };

  CompiledRules(Request request, Library library, jit::Options options = {});

  const Request& request() const { return request_; }
  const Bundle& bundle() const { return library_.bundle(); }
  const Sources& sources() const { return library_.sources(); }
  const Compilation& compilation() const { return compilation_; }
  const jit::Options& jit_options() const { return options_; }
  bool is_sound() const { return compilation_.program.has_value(); }

  /// Makes them go on from a position, before anything else has used them.
  void resume(ir::Program program, std::vector<Premise> premises, Outlook outlook);
  const Outlook& outlook() const { return outlook_; }

  /// The rest are only for sound rules.
  const ir::Program& program() const;
  const Outline& outline() const { return compilation_.outline; }
  const Glossary& glossary() const { return *outline().glossary; }
  /// Such as 30cm, or an entity's name.
  std::string spell(const Type& type, int32_t value) const;
  /// Throws `Mistake` if there is no such side.
  int32_t side_named(std::string_view name) const;

  /// These throw `Stopped` for a system, which needs a scenario before it can be played.
  void demand_playable() const;
  Simulator& simulator() const;
  const Attended& attended() const;

 private:
  Request request_;
  Library library_;
  jit::Options options_;
  Compilation compilation_;
  Outlook outlook_;

  mutable std::mutex preparing_;
  mutable std::unique_ptr<Simulator> simulator_;
  mutable std::unique_ptr<Attended> attended_;
};

using SharedRules = std::shared_ptr<const CompiledRules>;

}  // namespace muster
