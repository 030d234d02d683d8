#pragma once

#include <exception>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "compiler/compilation.h"
#include "runtime/batch/simulator.h"
#include "services/rules/failures.h"
#include "services/rules/platform.h"

namespace muster {

class OutcomeTables;
class Outlook;

/// How rules that go on from a game's position differ from those that start at the beginning.
struct Resumption {
  /// Such as "turn 5, before combat".
  std::string from;
  std::string digest;
  /// For each measure and subject, 1 if it rests on a secret that the viewer does not know.
  std::vector<std::vector<int32_t>> withheld;
  /// Turns a seed into one that the game itself has never had.
  uint64_t seed_mask = 0;
  /// It is null for rules that start at the beginning.
  std::shared_ptr<const ir::Standing> standing;
  /// These take the place of the compilation's.
  std::vector<Premise> premises;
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

  CompiledRules(Request request, Library library, Accelerators accelerators = {});
  /// The same rules, for simulating and solving from a position. The two share all the rest, so
  /// `program` and `simulator` are still those of the whole game.
  CompiledRules(const CompiledRules& rules, Resumption resumption);

  const Request& request() const { return shared_->request; }
  const Bundle& bundle() const { return shared_->library.bundle(); }
  const Sources& sources() const { return shared_->library.sources(); }
  const Compilation& compilation() const { return shared_->compilation; }
  std::shared_ptr<const Sources> shared_sources() const {
    return shared_->library.shared_sources();
  }
  const Accelerators& accelerators() const { return shared_->accelerators; }
  bool is_sound() const { return compilation().program.has_value(); }
  /// Throws `Unsound`.
  void demand_sound() const;
  /// Another request, compiled from no files but those that this one read.
  std::shared_ptr<const CompiledRules> with(Request request) const;

  const Resumption& resumption() const { return resumption_; }

  /// The rest are only for sound rules.
  const ir::Program& program() const;
  const Outline& outline() const { return compilation().outline; }
  const Glossary& glossary() const { return *outline().glossary; }
  /// Such as 30cm, or an entity's name.
  std::string spell(const Type& type, int32_t value) const;
  /// Throws `Mistake` if there is no such side.
  int32_t side_named(std::string_view name) const;

  /// These throw `Stopped` for a system, which needs a scenario before it can be played.
  void demand_playable() const;
  Simulator& simulator() const;
  const Attended& attended() const;
  Outlook& outlook() const;
  /// Keeps what `make` gives, unless the rules go on from a position.
  std::shared_ptr<const OutcomeTables> outcome_tables(
      const std::function<std::shared_ptr<const OutcomeTables>()>& make) const;

 private:
  struct Shared {
    Request request;
    Library library;
    Accelerators accelerators;
    Compilation compilation;

    std::mutex preparing;
    std::unique_ptr<Simulator> simulator;
    std::unique_ptr<Attended> attended;
    std::shared_ptr<Outlook> outlook;
    std::shared_ptr<const OutcomeTables> outcome_tables;
  };

  std::shared_ptr<Shared> shared_;
  Resumption resumption_;
};

using SharedRules = std::shared_ptr<const CompiledRules>;

/// The result has its own diagnostics, and may not be sound.
SharedRules compile_rules(const Platform& platform, Request request);

}  // namespace muster
