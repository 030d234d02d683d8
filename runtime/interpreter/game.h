#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/game/fault.h"
#include "runtime/game/stream.h"
#include "runtime/interpreter/bytecode.h"

namespace muster::ir {
struct Standing;
struct Start;
}  // namespace muster::ir

namespace muster {

/// Watches a game, and may stand in for its dice and cards.
class Host {
 public:
  virtual ~Host() = default;

  /// A `Say`, with its audience and then the values of its message.
  virtual void hear(const ir::Instruction& say, std::span<const int32_t> operands) = 0;
  /// The number of the throw to use for a `Roll`, or nothing to roll it.
  virtual std::optional<int32_t> supply_throw(const ir::Instruction& /*roll*/) { return {}; }
  /// The index to use for a `Draw`, which has a weight above 0, or nothing to draw it.
  virtual std::optional<int32_t> supply_draw(const ir::Instruction& /*draw*/,
                                             std::span<const int32_t> /*weights*/) {
    return {};
  }
  /// What a `Roll` or a `Draw` took from the game's own streams.
  virtual void see_chance(const ir::Instruction& /*chance*/, int32_t /*result*/) {}
};

/// One game in the interpreter. A copy is a separate game that goes on from the same point, even
/// in the middle of a rule.
class Game {
 public:
  enum class Status : uint8_t { Going, Waiting, Over, Faulted };

  /// An attended game waits at each choice, and has its events and facts reported to it. Players
  /// who roll make it wait at each of the rules' dice and cards as well.
  enum class Players : uint8_t { Absent, Attending, Rolling };

  struct Question {
    /// A `Choose`, a `Roll` or a `Draw`.
    const ir::Instruction* instruction;
    /// The legal answers, with `ir::kNone` if a side may decline. A roll's are its throws.
    std::vector<int32_t> options;
    /// Only for a choice.
    int32_t side = ir::kNone;
    int32_t policy_answer = ir::kNone;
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
  /// Gives the game the streams of another, from their start.
  void reseed(GameId id);

  /// Between steps, moves on to the next one without running it, as `advance` would.
  void approach_step();
  /// Plays to the end of the set-up, of one step, of the finish or of an entry that has waited,
  /// unless a question or a fault comes first.
  Status advance();
  /// Advances until the game waits or is over.
  Status play();
  /// Plays a whole game of an `ir::OpenProgram`, which nobody attends, in the same memory.
  Status play_from(const ir::Start& start, GameId id);
  /// Puts a new game at that turn and place, with those slots.
  void stand_at(const ir::Standing& standing);
  /// Starts an entry just before the next step. Unlike `call`, it waits where a step would.
  Status enter(const ir::Function& function, std::span<const int32_t> arguments = {});

  /// While the status is `Waiting`.
  Question question() const;
  /// The counters of the loops around the `Roll`, `Draw` or `Choose` in hand, from the outermost.
  std::vector<int32_t> counters_around(const ir::Instruction& question) const;
  /// Returns false, and keeps waiting, if the answer is not legal.
  bool answer(int32_t option);
  /// Takes the policy's answer, or the game's own dice or cards.
  void answer_by_default();

  /// Runs one of the program's entries or measures, with each argument in its parameter's range and
  /// choices left to their policies. Gives its first result, or nothing if it faults.
  std::optional<int32_t> call(const ir::Function& function,
                              std::span<const int32_t> arguments = {});
  /// One of the results of the function that was last called.
  int32_t result(const ir::Function& function, size_t number) const;

  Status status() const { return status_; }
  /// Whether a step or an entry has started and not ended.
  bool is_midway() const { return point_ == Point::InStep || point_ == Point::InEntry; }
  /// The turn of the step in hand, or 0 for the set-up.
  int32_t turn() const { return turn_; }
  /// That step, or null for the set-up and the finish.
  const ir::Step* step() const;
  /// Its place in `Program::sequence`.
  int32_t place() const { return place_; }
  /// The side whose step it is, or `ir::kNone`.
  int32_t side() const;
  /// While the status is `Faulted`.
  const Fault& fault() const { return fault_; }
  std::span<const int32_t> slots(int32_t variable) const;
  /// The value has to be in the variable's range.
  void set_slot(int32_t variable, int32_t slot, int32_t value);

 private:
  enum class Point : uint8_t { AfterStep, BeforeStep, InStep, InEntry };

  Status execute(Players players);
  /// Runs one of `ir::batch_functions` to its end, and returns false if it faults.
  bool run(int32_t place);
  int32_t take_chance(const Bytecode::Code& code);
  std::span<const int32_t> weights(const Bytecode::Code& draw) const;
  bool is_for_players(const Bytecode::Code& chance) const;
  void say(const Bytecode::Code& code);

  const Bytecode* bytecode_;
  Host* host_;
  Players players_;
  GameId id_;
  std::vector<int32_t> slots_;
  std::vector<int32_t> registers_;
  std::vector<int32_t> arguments_;
  std::vector<int32_t> said_;
  std::array<RandomStream, ir::kStreamCount> streams_;

  Status status_ = Status::Going;
  Point point_ = Point::AfterStep;
  int32_t turn_ = 0;
  /// It is -1 before the set-up has been approached.
  int32_t place_ = -1;
  int32_t next_code_ = 0;
  Fault fault_;
};

}  // namespace muster
