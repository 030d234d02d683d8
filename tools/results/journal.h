#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/source/diagnostics.h"
#include "runtime/interpreter/game.h"

namespace muster {

/// Keeps what is said in a game, with when it was said.
class Journal : public Host {
 public:
  struct Line {
    int32_t turn;
    /// The phase, with its side if it has one. It is empty in the set-up.
    std::string step;
    Speech speech;

    /// With no side, it is the umpire who listens.
    bool is_heard_by(std::optional<int32_t> side) const {
      return !side || speech.audience == ir::kEveryone || speech.audience == *side;
    }
  };

  explicit Journal(const ir::Program& program) : program_(&program) {}

  /// The game has to outlive its use by the journal.
  void follow(const Game& game) { game_ = &game; }
  void hear(const Speech& speech) override;

  const std::vector<Line>& lines() const { return lines_; }
  /// Why a game stopped: each requirement that it broke, or else the fault itself.
  std::vector<Diagnostic> refusals(const Fault& fault) const;
  /// What a side has heard, under a heading for each turn and phase.
  std::string text(std::optional<int32_t> side = std::nullopt) const;

 protected:
  const ir::Program& program() const { return *program_; }

 private:
  const ir::Program* program_;
  const Game* game_ = nullptr;
  std::vector<Line> lines_;
};

}  // namespace muster
