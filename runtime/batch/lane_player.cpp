// Takes groups of games through the JIT's kernels.
#include <algorithm>
#include <memory>
#include <set>

#include "runtime/batch/player.h"

namespace muster {
namespace {

namespace row = jit::row;

class LanePlayer final : public Player {
 public:
  LanePlayer(const ir::Program& program, const jit::MachineCode& code)
      : program_(&program),
        code_(&code),
        sequence_(program.sequence()),
        layout_(program),
        lanes_(code.lanes),
        memory_(layout_.initial.size(), lanes_),
        frame_(memory_.data(), (row::kSlots + layout_.initial.size()) * lanes_) {
    for (const ir::Function* function : sequence_) {
      for (const ir::Instruction& instruction : function->code) {
        if (ir::is_chance(instruction.op)) streams_.insert(instruction.stream);
      }
    }
    for (size_t place = 1; place + 1 < sequence_.size(); ++place) {
      if (code.kernels[place] != nullptr) busy_steps_.push_back(place);
    }
  }

  std::optional<Fault> play(GameId first, uint64_t count, std::vector<Tally>& tallies,
                            GameRows* rows) override {
    for (uint64_t played = 0; played < count; played += lanes_) {
      first_ = {first.seed, first.number + played};
      const size_t games = std::min<uint64_t>(lanes_, count - played);
      if (!play_group(games)) {
        // A fault stops every lane, and a lower game might have gone on to a fault of its own.
        while (fault_.game > first_.number && !play_group(fault_.game - first_.number)) {
        }
        return fault_;
      }
      count_group(games, tallies);
      if (rows != nullptr) copy_results(games, *rows);
    }
    return std::nullopt;
  }

 private:
  std::span<int32_t> row_at(size_t row) const { return frame_.subspan(row * lanes_, lanes_); }
  std::span<int32_t> slot_row(int32_t variable, int32_t slot) const {
    return row_at(row::kSlots + layout_.first_slot[variable] + slot);
  }

  void count_group(size_t games, std::vector<Tally>& tallies) {
    std::vector<size_t> matching;
    for (size_t lane = 0; lane < games && program_->has_given; ++lane) {
      if (ir::meets_given(slot_row(program_->measures.back().variable, 0)[lane])) {
        matching.push_back(lane);
      }
    }
    for (size_t measure = 0; measure < tallies.size(); ++measure) {
      const int32_t variable = program_->measures[measure].variable;
      for (int32_t slot = 0; slot < program_->variables[variable].size(); ++slot) {
        const auto values = slot_row(variable, slot);
        if (!program_->has_given) tallies[measure].add(slot, values.first(games));
        for (const size_t lane : matching) tallies[measure].add(slot, values.subspan(lane, 1));
      }
    }
  }

  void copy_results(size_t games, GameRows& rows) const {
    size_t column = 0;
    for (const ir::Measure& measure : program_->measures) {
      for (int32_t slot = 0; slot < program_->variables[measure.variable].size(); ++slot) {
        std::ranges::copy(slot_row(measure.variable, slot).first(games),
                          rows.from(column++, first_.number).begin());
      }
    }
  }

  void start_games(size_t games) {
    for (size_t slot = 0; slot < layout_.initial.size(); ++slot) {
      std::ranges::fill(row_at(row::kSlots + slot), layout_.initial[slot]);
    }
    std::ranges::fill(row_at(row::kFaulted), 0);
    std::ranges::fill(row_at(row::kActive), 0);
    std::ranges::fill(row_at(row::kActive).first(games), 1);
    playing_ = games;
    for (const ir::Stream purpose : streams_) {
      const size_t first_row = row::kStreams + (4 * static_cast<size_t>(purpose));
      for (size_t lane = 0; lane < lanes_; ++lane) {
        // A spare lane repeats the first game, and so cannot be the lowest to fault.
        const RandomStream stream =
            RandomStream::of({first_.seed, first_.number + (lane < games ? lane : 0)}, purpose);
        for (size_t word = 0; word < 4; ++word) {
          row_at(first_row + word)[lane] = static_cast<int32_t>(stream.state.at(word));
        }
      }
    }
  }

  /// Like the functions below, this returns false after a fault.
  bool play_group(size_t games) {
    start_games(games);
    if (!run(0, 0) || !finish_ended_games(1)) return false;
    for (int32_t turn = 1; turn <= program_->turns; ++turn) {
      for (const size_t place : busy_steps_) {
        if (playing_ == 0) return true;
        if (!run(place, turn) || !finish_ended_games(turn)) return false;
      }
    }
    return playing_ == 0 || run(sequence_.size() - 1, program_->turns);
  }

  bool finish_ended_games(int32_t turn) {
    if (program_->over == ir::kNoId) return true;
    const auto active = row_at(row::kActive);
    const auto over = slot_row(program_->over, 0);
    size_t ended = 0;
    for (size_t lane = 0; lane < lanes_; ++lane) ended += active[lane] * over[lane];
    if (ended == 0) return true;

    was_active_.assign(active.begin(), active.end());
    for (size_t lane = 0; lane < lanes_; ++lane) active[lane] *= over[lane];
    if (!run(sequence_.size() - 1, turn)) return false;
    for (size_t lane = 0; lane < lanes_; ++lane) active[lane] = was_active_[lane] - active[lane];
    playing_ -= ended;
    return true;
  }

  bool run(size_t place, int32_t turn) {
    const jit::Kernel kernel = code_->kernels[place];
    const int32_t failed = kernel == nullptr ? jit::kNoFault : kernel(frame_.data(), turn);
    if (failed == jit::kNoFault) return true;
    const auto faulted = row_at(row::kFaulted);
    const size_t lane = std::ranges::find(faulted, 1) - faulted.begin();
    fault_ = Fault::of(*program_, sequence_[place]->code[failed], row_at(row::kFaultValue)[lane],
                       first_.number + lane, turn);
    return false;
  }

  const ir::Program* program_;
  const jit::MachineCode* code_;
  std::vector<const ir::Function*> sequence_;
  ir::SlotLayout layout_;
  size_t lanes_;
  std::set<ir::Stream> streams_;
  std::vector<size_t> busy_steps_;

  jit::Frame memory_;
  std::span<int32_t> frame_;
  std::vector<int32_t> was_active_;
  GameId first_;
  size_t playing_ = 0;
  Fault fault_;
};

}  // namespace

std::unique_ptr<Player> make_lane_player(const ir::Program& program, const jit::MachineCode& code) {
  return std::make_unique<LanePlayer>(program, code);
}

}  // namespace muster
