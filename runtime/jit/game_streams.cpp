#include "runtime/jit/game_streams.h"

#include <llvm/Support/SaveAndRestore.h>

#include "runtime/batch/frame.h"

namespace muster::jit {
namespace {

using llvm::Instruction;

int32_t row_of(ir::Stream stream, size_t word) {
  return row::kStreams + (4 * static_cast<int32_t>(stream)) + static_cast<int32_t>(word);
}

}  // namespace

/// Streams take up to half of the registers.
void GameStreams::hold(const std::set<ir::Stream>& streams, llvm::function_ref<void()> loop) {
  if (!held_.empty() || l_.target().vectors > (l_.target().has_mask_registers() ? 4 : 2)) {
    loop();
    return;
  }
  held_ = states_of(streams);
  for (auto& [source, state] : held_) {
    for (Lanes& word : state) word = l_.cell(word);
  }
  loop();
  const States after = states_of(streams);
  held_.clear();
  for_each_vector(streams, [&](Source source) { set_state(source, after.at(source)); });
}

/// Without mask registers, it costs less to let the idle lanes run on and then put them back.
void GameStreams::roll_often(const std::set<ir::Stream>& streams, const Lanes& mask,
                             llvm::function_ref<void()> loop) {
  if (l_.target().has_mask_registers() || streams.empty()) {
    loop();
    return;
  }
  const States before = states_of(streams);
  const llvm::SaveAndRestore outer_streams(free_streams_, streams);
  const llvm::SaveAndRestore outer_mask(free_mask_, mask);
  loop();
  const Lanes parts = l_.regrouped(mask, l_.target().vectors);
  for_each_vector(streams, [&](Source source) {
    set_state(source, select({parts[source.second]}, state_of(source), before.at(source)));
  });
}

/// Finishing with one vector before the next spares registers.
void GameStreams::for_each_vector(const std::set<ir::Stream>& streams,
                                  llvm::function_ref<void(Source)> visit) {
  for (const ir::Stream stream : streams) {
    for (int32_t vector = 0; vector < l_.target().vectors; ++vector)
      l_.with_vectors(vector, 1, [&] { visit({stream, l_.first_vector()}); });
  }
}

GameStreams::States GameStreams::states_of(const std::set<ir::Stream>& streams) {
  States states;
  for_each_vector(streams, [&](Source source) { states[source] = state_of(source); });
  return states;
}

GameStreams::State GameStreams::state_of(Source source) {
  const auto held = held_.find(source);
  State state;
  for (size_t word = 0; word < state.size(); ++word) {
    state.at(word) = held == held_.end() ? l_.load_in_place(row_of(source.first, word))
                                         : l_.read(held->second.at(word));
  }
  return state;
}

void GameStreams::set_state(Source source, const State& state) {
  const auto held = held_.find(source);
  for (size_t word = 0; word < state.size(); ++word) {
    if (held == held_.end()) {
      l_.store_in_place(row_of(source.first, word), state.at(word));
    } else {
      l_.write(held->second.at(word), state.at(word));
    }
  }
}

GameStreams::State GameStreams::select(const Lanes& mask, State state, const State& otherwise) {
  for (size_t at = 0; at < state.size(); ++at)
    state.at(at) = l_.select(mask, state.at(at), otherwise.at(at));
  return state;
}

Lanes GameStreams::next_word(ir::Stream stream, const Lanes& mask) {
  const bool runs_free = mask == free_mask_ && free_streams_.contains(stream);
  const Lanes parts = l_.regrouped(runs_free ? l_.all() : mask, l_.target().vectors);
  Lanes words;
  for_each_vector({stream}, [&](Source source) {
    const State old = state_of(source);
    const Lanes part{parts[words.size()]};
    words.append(l_.binary(Instruction::Add,
                           l_.rotate_left(l_.binary(Instruction::Add, old[0], old[3]), 7), old[0]));
    set_state(source, l_.target().has_mask_registers() ? step_by_selecting(old, part)
                                                       : step_by_clearing(old, part));
  });
  return words;
}

GameStreams::State GameStreams::step_by_selecting(const State& old, const Lanes& mask) {
  const auto [s0, s1, s2, s3] = old;
  const State next{l_.mix(s0, s3, s1), l_.mix(s1, s2, s0),
                   l_.mix(s2, s0, l_.binary(Instruction::Shl, s1, l_.constant(9))),
                   l_.rotate_left(l_.binary(Instruction::Xor, s3, s1), 11)};
  return select(mask, next, old);
}

/// Without mask registers, clearing each change in the idle lanes costs less than a blend.
GameStreams::State GameStreams::step_by_clearing(State state, const Lanes& mask) {
  const auto mix_into = [&](Lanes& word, const Lanes& change) {
    word = l_.binary(Instruction::Xor, word, change);
  };
  const auto cleared = [&](const Lanes& word) { return l_.only_where(mask, word); };
  auto& [s0, s1, s2, s3] = state;
  const Lanes old_s1 = cleared(s1);
  mix_into(s2, cleared(s0));
  mix_into(s3, old_s1);
  mix_into(s1, cleared(s2));
  mix_into(s2, l_.binary(Instruction::Shl, old_s1, l_.constant(9)));
  const Lanes turning = cleared(s3);
  mix_into(s0, turning);
  mix_into(s3, turning);
  mix_into(s3, l_.rotate_left(turning, 11));
  return state;
}

}  // namespace muster::jit
