#pragma once

#include <array>
#include <map>
#include <set>
#include <utility>

#include "runtime/ir/instruction.h"
#include "runtime/jit/lanes.h"

namespace muster::jit {

/// The vector form of `RandomStream`, within one kernel. The states are rows of the frame.
class GameStreams {
 public:
  explicit GameStreams(LaneBuilder& lanes) : l_(lanes) {}

  Lanes next_word(ir::Stream stream, const Lanes& mask);

  /// These two are as in `Chance`.
  void hold(const std::set<ir::Stream>& streams, llvm::function_ref<void()> loop);
  void roll_often(const std::set<ir::Stream>& streams, const Lanes& mask,
                  llvm::function_ref<void()> loop);
  bool are_in_frame() const { return held_.empty(); }

 private:
  /// A stream, and which vector of games.
  using Source = std::pair<ir::Stream, int32_t>;
  using State = std::array<Lanes, 4>;
  using States = std::map<Source, State>;

  void for_each_vector(const std::set<ir::Stream>& streams, llvm::function_ref<void(Source)> visit);
  States states_of(const std::set<ir::Stream>& streams);
  State state_of(Source source);
  void set_state(Source source, const State& state);
  State select(const Lanes& mask, State state, const State& otherwise);
  State step_by_selecting(const State& old, const Lanes& mask);
  State step_by_clearing(State state, const Lanes& mask);

  LaneBuilder& l_;
  /// The cells of those that are out of the frame.
  States held_;
  /// What `roll_often` is going to put back.
  std::set<ir::Stream> free_streams_;
  Lanes free_mask_;
};

}  // namespace muster::jit
