#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "runtime/game/stream.h"
#include "runtime/lockstep/code.h"
#include "runtime/lockstep/selection.h"
#include "runtime/lockstep/streams.h"
#include "runtime/passes/standing.h"

namespace muster::lockstep {

/// Fewer games than this are seldom quicker in a group.
inline constexpr size_t kFewestGames = 16;

/// Plays games side by side, with nobody attending. Each comes out just as it would alone.
class Group {
 public:
  /// The code and the start outlive the group. With no start, games begin with the set-up.
  Group(const GroupCode& code, const ir::Start* start);

  /// How many games can be played at once. It is 0 if even a few would take too much memory.
  size_t capacity() const { return capacity_; }
  /// Plays up to `capacity` games. It gives up, and returns false, if any of them faults.
  bool play(GameId first, size_t games);

  /// Roughly how many times as long the games that were last played would have taken one by one. It
  /// is counted and not timed, so it is the same on every run.
  double gain() const;

  /// The length of a row, which is at least the number of games that were last played.
  size_t lanes() const { return lanes_; }
  /// A row for each of the variable's slots. It lasts until the next call.
  std::span<const int32_t> values_of(int32_t variable);

 private:
  const ir::Start& start() const { return start_ == nullptr ? from_set_up_ : *start_; }
  void set_out(GameId first, size_t games);
  void fill_row(Place place, int32_t row, int32_t value);
  /// Like the next three, this returns false after a fault.
  bool play_turns();
  bool finish_ended_games(int32_t turn);
  /// Runs a step or the finish, and the judge after it if that is due.
  bool play_place(int32_t place, int32_t turn);
  /// Runs one of the `ir::batch_functions` for the games of the first selection.
  bool run(int32_t function, int32_t turn);

  template <class Entry>
  friend class RowWork;

  const GroupCode* code_;
  ir::Start from_set_up_;
  const ir::Start* start_;
  int32_t finish_;
  size_t capacity_;
  size_t lanes_ = 0;
  /// The actions on rows since `set_out`, and the sum of the games that each was for.
  uint64_t passes_ = 0;
  uint64_t games_served_ = 0;
  std::vector<int32_t> registers_;
  std::vector<int8_t> bytes_;
  std::vector<int32_t> words_;
  std::array<Streams, ir::kStreamCount> streams_;
  /// For each depth of block. The first has the games that are still going.
  std::vector<Selection> selections_;
  /// A variable's bytes as words.
  std::vector<int32_t> spare_words_;
};

}  // namespace muster::lockstep
