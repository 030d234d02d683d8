// Takes groups of games through the JIT's kernels. Whatever is out of the ordinary, a fault above
// all, is played again in the interpreter.
#include <algorithm>
#include <bit>
#include <memory>

#include "runtime/batch/player.h"

namespace muster {
namespace {

namespace row = jit::row;

/// Up to this many values, testing every lane for each is quicker than counting lane by lane.
constexpr size_t kFewValues = 24;

/// A bit for each lane.
using LaneSet = uint64_t;

class LanePlayer final : public Player {
 public:
  LanePlayer(const Bytecode& bytecode, const jit::MachineCode& code)
      : program_(&bytecode.program()),
        code_(&code),
        interpreter_(make_interpreter_player(bytecode)),
        layout_(*program_),
        lanes_(code.lanes),
        memory_(layout_.initial.size(), lanes_),
        frame_(memory_.data(), (row::kSlots + layout_.initial.size()) * lanes_) {
    std::ranges::copy_if(std::span(code.kernels).subspan(1, program_->steps.size()),
                         std::back_inserter(busy_steps_),
                         [](jit::Kernel kernel) { return kernel != nullptr; });
  }

  std::optional<Fault> play(GameId first, uint64_t count, std::vector<Tally>& tallies,
                            GameRows* rows) override {
    for (uint64_t played = 0; played < count; played += lanes_) {
      const GameId group{first.seed, first.number + played};
      const size_t games = std::min<uint64_t>(lanes_, count - played);
      const LaneSet all = ~LaneSet{0} >> (64 - games);
      LaneSet set_aside = all;
      if (play_group(group, all)) {
        set_aside &= lanes_above_zero(row_at(row::kSetAside));
        count_group(all & ~set_aside, tallies);
        if (rows != nullptr) copy_results(group.number, games, *rows);
      }
      for (; set_aside != 0; set_aside &= set_aside - 1) {
        const GameId game{group.seed, group.number + std::countr_zero(set_aside)};
        if (const auto fault = interpreter_->play(game, 1, tallies, rows)) return fault;
      }
    }
    return std::nullopt;
  }

 private:
  std::span<int32_t> row_at(size_t row) const { return frame_.subspan(row * lanes_, lanes_); }
  std::span<int32_t> rows_of(int32_t variable) const {
    return frame_.subspan((row::kSlots + layout_.first_slot[variable]) * lanes_,
                          program_->variables[variable].size() * lanes_);
  }

  LaneSet lanes_above_zero(std::span<const int32_t> row) const {
    return code_->above_zero(row.data());
  }

  void count_group(LaneSet counted, std::vector<Tally>& tallies) {
    if (program_->has_given)
      counted &= lanes_above_zero(rows_of(program_->measures.back().variable));
    for (size_t measure = 0; measure < tallies.size(); ++measure) {
      const std::span<const int32_t> values = rows_of(program_->measures[measure].variable);
      const Tally::Counters counters = tallies[measure].counters();
      if (counters.each_slot == 0 || counters.each_slot > kFewValues) {
        tallies[measure].add_lanes(values, lanes_, counted);
      } else {
        code_->count(values.data(), static_cast<int32_t>(values.size() / lanes_), counters.first,
                     static_cast<int32_t>(counters.each_slot), counters.below_lowest, counted);
      }
    }
  }

  void copy_results(uint64_t first_game, size_t games, GameRows& rows) const {
    size_t column = 0;
    for (const ir::Measure& measure : program_->measures) {
      for (auto values = rows_of(measure.variable); !values.empty();
           values = values.subspan(lanes_))
        std::ranges::copy(values.first(games), rows.from(column++, first_game).begin());
    }
  }

  /// Like the functions below, this returns false after a fault. Spare lanes play the next games.
  bool play_group(GameId first, LaneSet games) {
    code_->start(frame_.data(), first.seed, first.number);
    if (program_->over != ir::kNoId) set_active(playing_ = games);
    if (!run(code_->kernels.front(), 0) || !finish_ended_games(1)) return false;
    for (int32_t turn = 1; turn <= program_->turns; ++turn) {
      for (const jit::Kernel kernel : busy_steps_) {
        if (playing_ == 0) return true;
        if (!run(kernel, turn) || !finish_ended_games(turn)) return false;
      }
    }
    return playing_ == 0 || run(code_->kernels.back(), program_->turns);
  }

  void set_active(LaneSet lanes) {
    for (int32_t& is_active : row_at(row::kActive)) {
      is_active = static_cast<int32_t>(lanes & 1U);
      lanes >>= 1U;
    }
  }

  bool finish_ended_games(int32_t turn) {
    const LaneSet ended =
        program_->over == ir::kNoId ? 0 : playing_ & lanes_above_zero(rows_of(program_->over));
    if (ended == 0) return true;
    set_active(ended);
    if (!run(code_->kernels.back(), turn)) return false;
    set_active(playing_ &= ~ended);
    return true;
  }

  bool run(jit::Kernel kernel, int32_t turn) {
    return kernel == nullptr || kernel(frame_.data(), turn) != 0;
  }

  const ir::Program* program_;
  const jit::MachineCode* code_;
  std::unique_ptr<Player> interpreter_;
  ir::SlotLayout layout_;
  size_t lanes_;
  std::vector<jit::Kernel> busy_steps_;

  jit::Frame memory_;
  std::span<int32_t> frame_;
  LaneSet playing_ = ~LaneSet{0};
};

}  // namespace

std::unique_ptr<Player> make_lane_player(const Bytecode& bytecode, const jit::MachineCode& code) {
  return std::make_unique<LanePlayer>(bytecode, code);
}

}  // namespace muster
