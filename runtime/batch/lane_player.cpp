// Takes groups of games through the JIT's kernels. Whatever is out of the ordinary, a fault above
// all, is played again in the interpreter.
#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>

#include "runtime/batch/player.h"
#include "runtime/batch/starting_rows.h"

namespace muster {
namespace {

/// Up to this many values, testing every lane for each is quicker than counting lane by lane.
constexpr size_t kFewValuesInWords = 24;
constexpr size_t kFewValuesInBytes = 64;

/// A bit for each lane.
using LaneSet = uint64_t;

/// Adds rows of bytes to a tally, lane by lane.
void count_each_byte(std::span<const int8_t> rows, size_t lanes, LaneSet counted,
                     Tally::Counters counters, int32_t bias) {
  // A counter cannot take its next game until the last has been stored, so two slots take turns.
  const auto below_lowest = static_cast<int8_t>(counters.below_lowest - bias);
  const auto count = [&](size_t slot, size_t lane) {
    const int8_t byte = std::max(rows[(slot * lanes) + lane], below_lowest);
    ++counters.first[(slot * counters.each_slot) + (byte - below_lowest)];
  };
  const size_t slots = rows.size() / lanes;
  for (size_t slot = 0; slot < slots; slot += 2) {
    for (LaneSet left = counted; left != 0; left &= left - 1) {
      count(slot, std::countr_zero(left));
      if (slot + 1 < slots) count(slot + 1, std::countr_zero(left));
    }
  }
}

class LanePlayer final : public Player {
 public:
  LanePlayer(const Bytecode& bytecode, const jit::MachineCode& code, const ir::Start* start)
      : program_(&bytecode.program()),
        code_(&code),
        start_(start),
        interpreter_(make_interpreter_player(bytecode, start)),
        lanes_(code.lanes),
        finish_(static_cast<int32_t>(program_->steps.size()) + 1),
        frame_(code.frame_bytes) {
    std::ranges::copy_if(std::span(code.kernels).subspan(1, program_->steps.size()),
                         std::back_inserter(busy_steps_),
                         [](jit::Kernel kernel) { return kernel != nullptr; });
    if (start != nullptr) starting_rows_ = StartingRows(*program_, code, start->slots, frame_);
  }

  std::optional<Fault> play(GameId first, uint64_t count, std::vector<Tally>& tallies,
                            GameRows* rows) override {
    for (uint64_t played = 0; played < count; played += lanes_) {
      const GameId group{first.seed, first.number + played};
      const size_t games = std::min<uint64_t>(lanes_, count - played);
      const LaneSet all = ~LaneSet{0} >> (64 - games);
      LaneSet set_aside = all;
      if (play_group(group, all)) {
        std::memcpy(&set_aside, frame_.data() + jit::row::kSetAside, sizeof set_aside);
        set_aside &= all;
        code_->unpack(frame_.data());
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
  int32_t slots_in(size_t measure) const {
    return program_->variables[program_->measures[measure].variable].size();
  }

  const int8_t* rows_of(size_t measure) {
    const jit::Place& place = code_->results[measure];
    return reinterpret_cast<const int8_t*>(frame_.data()) +
           (place.first_row * lanes_ * (place.bias ? 1 : sizeof(int32_t)));
  }

  /// A row for each slot. It lasts until the next call.
  std::span<const int32_t> values_of(size_t measure) {
    const size_t count = slots_in(measure) * lanes_;
    const std::optional<int32_t> bias = code_->results[measure].bias;
    const int8_t* rows = rows_of(measure);
    if (!bias) return {reinterpret_cast<const int32_t*>(rows), count};
    widened_.resize(count);
    std::ranges::transform(std::span(rows, count), widened_.begin(), [bias = *bias](int8_t byte) {
      return byte == jit::kNoneByte ? ir::kNone : byte + bias;
    });
    return widened_;
  }

  void count_group(LaneSet counted, std::vector<Tally>& tallies) {
    if (program_->has_given) {
      const std::span<const int32_t> given = values_of(program_->measures.size() - 1);
      for (size_t lane = 0; lane < lanes_; ++lane)
        counted &= ~(static_cast<LaneSet>(!ir::meets_given(given[lane])) << lane);
    }
    for (size_t measure = 0; measure < tallies.size(); ++measure) {
      const std::optional<int32_t> bias = code_->results[measure].bias;
      const auto [first, each_slot, below_lowest] = tallies[measure].counters();
      if (bias && each_slot > kFewValuesInBytes) {
        count_each_byte({rows_of(measure), slots_in(measure) * lanes_}, lanes_, counted,
                        tallies[measure].counters(), *bias);
        continue;
      }
      if (each_slot == 0 || each_slot > (bias ? kFewValuesInBytes : kFewValuesInWords)) {
        tallies[measure].add_lanes(values_of(measure), lanes_, counted);
        continue;
      }
      const jit::Counter count = bias ? code_->count_bytes : code_->count_words;
      count(rows_of(measure), slots_in(measure), first, static_cast<int32_t>(each_slot),
            below_lowest - bias.value_or(0), counted);
    }
  }

  void copy_results(uint64_t first_game, size_t games, GameRows& rows) {
    size_t column = 0;
    for (size_t measure = 0; measure < program_->measures.size(); ++measure) {
      for (auto values = values_of(measure); !values.empty(); values = values.subspan(lanes_))
        std::ranges::copy(values.first(games), rows.from(column++, first_game).begin());
    }
  }

  /// Like the functions below, this returns false after a fault. Spare lanes play the next games.
  bool play_group(GameId first, LaneSet games) {
    playing_ = games;
    if (start_ != nullptr) return play_from_start(first);
    code_->start(frame_.data(), first.seed, first.number);
    return run(code_->kernels.front(), 0, playing_) && finish_ended_games(1) && play_turns(1);
  }

  bool play_from_start(GameId first) {
    starting_rows_.restore(frame_);
    code_->seed(frame_.data(), first.seed, first.number);
    for (const int32_t function : start_->opening) {
      if (!run(code_->kernels[function], start_->turn, playing_)) return false;
    }
    if (start_->has_finished) return true;
    const int32_t turn = std::max(start_->turn, 1);
    const LaneSet games = playing_;
    const auto judge_after = [&](int32_t place, LaneSet lanes) {
      return place != start_->judged_place || run(code_->kernels[start_->judge], turn, lanes);
    };
    if (!finish_ended_games(turn)) return false;
    for (int32_t place = start_->next_place; place < finish_ && playing_ != 0; ++place) {
      if (!run(code_->kernels[place], turn, playing_) || !judge_after(place, playing_) ||
          !finish_ended_games(turn))
        return false;
    }
    return play_turns(turn + 1) && judge_after(finish_, games);
  }

  bool play_turns(int32_t first_turn) {
    for (int32_t turn = first_turn; turn <= program_->turns; ++turn) {
      for (const jit::Kernel kernel : busy_steps_) {
        if (playing_ == 0) return true;
        if (!run(kernel, turn, playing_) || !finish_ended_games(turn)) return false;
      }
    }
    return playing_ == 0 || run(code_->kernels[finish_], program_->turns, playing_);
  }

  bool finish_ended_games(int32_t turn) {
    const LaneSet ended = code_->ended == nullptr ? 0 : playing_ & code_->ended(frame_.data());
    playing_ &= ~ended;
    return ended == 0 || run(code_->kernels[finish_], turn, ended);
  }

  bool run(jit::Kernel kernel, int32_t turn, LaneSet lanes) {
    return kernel == nullptr || kernel(frame_.data(), turn, lanes) != 0;
  }

  const ir::Program* program_;
  const jit::MachineCode* code_;
  const ir::Start* start_;
  std::unique_ptr<Player> interpreter_;
  size_t lanes_;
  int32_t finish_;
  std::vector<jit::Kernel> busy_steps_;

  jit::Frame frame_;
  StartingRows starting_rows_;
  std::vector<int32_t> widened_;
  LaneSet playing_ = 0;
};

}  // namespace

std::unique_ptr<Player> make_lane_player(const Bytecode& bytecode, const jit::MachineCode& code,
                                         const ir::Start* start) {
  return std::make_unique<LanePlayer>(bytecode, code, start);
}

}  // namespace muster
