// Works out the results that read several parts of a game, from what those parts have drawn.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/game/fault.h"
#include "runtime/solver/joint.h"
#include "runtime/solver/state_set.h"

namespace muster::outcomes {

/// It goes through the turns with only the code that looks on, and runs that only after a change.
/// A copy is for one thread.
class Replay {
 public:
  struct Input {
    int32_t slot;
    /// If there are any, what is drawn is the number of one. Otherwise it is the last value.
    const std::vector<solver::Course>* courses;
  };

  /// The functions are grounded and draw nothing, and `steps` has one for each of the sequence.
  /// They use no `slots` but these, of which the inputs are some. The program has to outlive it.
  Replay(const ir::Program& program, std::span<const ir::Function> steps,
         std::span<const solver::Question::Observer> results, std::vector<int32_t> slots,
         std::vector<Input> inputs);

  /// Gives the values of the results end to end, until the next call. Throws `ReachesFault`.
  std::span<const int32_t> work_out(std::span<const int32_t> drawn);

 private:
  struct Code {
    ir::Op op;
    /// Whether what it does can differ with the turn.
    bool minds_turn;
    /// These are cells.
    int32_t result;
    int32_t a;
    int32_t b;
    int32_t c;
    /// The cell of a variable's first slot, where a block ends, or else as in the IR.
    int32_t subject;
    int32_t detail;
  };

  struct Routine {
    int32_t from = 0;
    int32_t to = 0;
    int32_t result = 0;
    ir::Measure::Timing timing = ir::Measure::Timing::AtEnd;
    int32_t first_value = 0;
    /// The count of changes when it last started, and the turn if that mattered.
    uint64_t seen = 0;
    int32_t only_for_turn = ir::kNone;
  };

  struct Due {
    int64_t moment;
    int32_t cell;
    int32_t value;
  };

  /// The slots have the cells after it.
  static constexpr int32_t kTurn = 0;

  Routine assemble(const ir::Function& function);
  int64_t moment_of(int32_t turn, int32_t place) const;
  void start(std::span<const int32_t> drawn);
  void play_turns();
  void play(int32_t place);
  void judge(ir::Measure::Timing timing);
  void refresh(Routine& routine);
  void run(int32_t from, int32_t to);

  const ir::Program* program_;
  ir::SlotLayout layout_;
  std::vector<int32_t> slots_;
  std::vector<Input> inputs_;
  std::vector<Code> code_;
  std::vector<ir::Instruction> checks_;
  std::vector<Routine> steps_;
  std::vector<Routine> results_;
  bool has_turns_ = false;

  std::vector<int32_t> cells_;
  std::vector<int32_t> values_;
  /// The last comes first.
  std::vector<Due> due_;
  uint64_t changes_ = 0;
  bool has_minded_turn_ = false;
  /// Few parts draw the same again and again, so the answers are kept.
  solver::StateSet known_;
  std::vector<int32_t> known_values_;
};

}  // namespace muster::outcomes
