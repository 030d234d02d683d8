#pragma once

#include "compiler/source/diagnostics.h"
#include "compiler/syntax/declarations.h"
#include "services/play/journal.h"

namespace muster {

/// Gives a game the rolls and draws that a test lists. It throws `Mistake` if one does not fit, or
/// if the game wants more than the test gives.
class ScriptedChance final : public Journal {
 public:
  ScriptedChance(const ir::Program& program, const syntax::Test& test)
      : Journal(program), rolls_{&test.rolls}, draws_{&test.draws} {}

  std::optional<int32_t> supply_throw(const ir::Instruction& roll) override;
  std::optional<int32_t> supply_draw(const ir::Instruction& draw,
                                     std::span<const int32_t> weights) override;

  /// Throws if any were left over, since the test then does not follow the game that it describes.
  void demand_all_used() const;

 private:
  struct Script {
    const syntax::Test::Supply* supply;
    size_t used = 0;

    /// Null where the test leaves it to the seed.
    const syntax::Name* next(Span wanted_at, std::string_view what);
  };

  Script rolls_;
  Script draws_;
};

}  // namespace muster
