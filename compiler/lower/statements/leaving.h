// Stopping early. The IR has no jumps, so what would be skipped runs under a flag.
#pragma once

#include <cstdint>
#include <optional>

#include "compiler/lower/emitter/emitter.h"
#include "compiler/lower/model/restore.h"

namespace muster {

/// While it lives, it is the loop that `leave the loop` means.
class LoopExit {
 public:
  using Body = Callback<void()>;

  /// The loop goes round at most `most` times. Its `until` may be absent.
  LoopExit(Emitter& emitter, const syntax::Statement& loop, const syntax::Expr& until,
           int64_t most);

  /// Runs the body, unless the loop has been left or its `until` now holds.
  [[gnu::always_inline]] void go_round(const auto& body) const {
    const ir::Builder::Block round = open_round();
    body();
    close_round(round);
  }
  /// If a secret ends the loop, it decides how often the dice of the list and of `until` are
  /// rolled. So those are written once on trial, and the secret is noted before any of them.
  void foresee(Callback<void(const Body&)> go_through) const;

 private:
  ir::Builder::Block open_round() const;
  void close_round(const ir::Builder::Block& round) const;

  Emitter* emitter_;
  const syntax::Expr* until_;
  Restore<std::optional<Scope::Loop>> outer_;
  Restore<bool> was_in_full_loop_;
  ir::Value going_;
  bool may_halt_ = false;
};

void lower_leave(Emitter& emitter, const syntax::Statement& statement);

/// The condition for the rest of its block to run, or no value if the statement cannot cut it
/// short.
ir::Value goes_on_after(Emitter& emitter, const syntax::Statement& statement);

/// Runs `body` unless the game has been ended at once.
void unless_halted(Emitter& emitter, Callback<void()> body);

}  // namespace muster
