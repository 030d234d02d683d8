#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/game/fault.h"
#include "runtime/game/stream.h"
#include "runtime/interpreter/bytecode.h"

namespace muster {

struct Speech {
  ir::Message::Channel channel;
  /// A side, `ir::kEveryone` or `ir::kUmpireOnly`.
  int32_t audience;
  ir::Span span;
  std::string text;
};

/// Watches a game, and may stand in for its dice and cards.
class Host {
 public:
  virtual ~Host() = default;

  virtual void hear(const Speech& speech) = 0;
  /// The number of the throw to use for a `Roll`, or nothing to roll it.
  virtual std::optional<int32_t> supply_throw(const ir::Instruction& /*roll*/) { return {}; }
  /// The index to use for a `Draw`, which has a weight above 0, or nothing to draw it.
  virtual std::optional<int32_t> supply_draw(const ir::Instruction& /*draw*/,
                                             std::span<const int32_t> /*weights*/) {
    return {};
  }
};

/// One game in the interpreter. A copy is a separate game that goes on from the same point, even
/// in the middle of a rule.
class Game {
 public:
  enum class Status : uint8_t { BetweenSteps, Choosing, Over, Faulted };

  /// An attended game waits at each choice, and has its events and facts reported to it.
  enum class Players : uint8_t { Absent, Attending };

  struct Question {
    int32_t choice;
    int32_t side;
    /// The legal answers, with `ir::kNone` if the side may decline.
    std::vector<int32_t> options;
    int32_t policy_answer;
  };

  Game(const Bytecode& bytecode, GameId id, Host* host = nullptr,
       Players players = Players::Absent);

  /// A copy that has another host.
  Game watched_by(Host* host) const {
    Game copy = *this;
    copy.host_ = host;
    return copy;
  }

  /// Starts another game in the same memory.
  void restart(GameId id);

  /// Plays to the end of the set-up, of one step or of the finish, unless a choice or a fault
  /// comes first.
  Status advance();
  /// Advances until the game is no longer between steps.
  Status play();

  /// While the status is `Choosing`.
  Question question() const;
  /// Returns false, and keeps waiting, if the answer is not legal.
  bool answer(int32_t option);

  /// Runs one of the program's entries or measures between steps, with each argument in its
  /// parameter's range and choices left to their policies. Gives nothing if it faults.
  std::optional<int32_t> call(const ir::Function& function,
                              std::span<const int32_t> arguments = {});

  Status status() const { return status_; }
  /// The turn of the step that last ran or is running, or 0 for the set-up.
  int32_t turn() const { return turn_; }
  /// That step, or null for the set-up and the finish.
  const ir::Step* step() const;
  /// While the status is `Faulted`.
  const Fault& fault() const { return fault_; }
  std::span<const int32_t> slots(int32_t variable) const;

 private:
  void move_to_next_function();
  Status execute(bool waits_for_choices);
  int32_t roll(const ir::Instruction& instruction);
  int32_t draw(const ir::Instruction& instruction, std::span<const int32_t> weights);
  void say(const Bytecode::Code& code);

  const Bytecode* bytecode_;
  Host* host_;
  Players players_;
  GameId id_;
  std::vector<int32_t> slots_;
  std::vector<int32_t> registers_;
  std::vector<int32_t> arguments_;
  std::array<RandomStream, ir::kStreamCount> streams_;

  Status status_ = Status::BetweenSteps;
  int32_t turn_ = 0;
  /// The current function's place in `Program::sequence`, or -1 before the set-up.
  int32_t place_ = -1;
  int32_t next_code_ = 0;
  bool in_function_ = false;
  Fault fault_;
};

}  // namespace muster
