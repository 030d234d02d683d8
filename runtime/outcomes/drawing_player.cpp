// Draws a block of games a value at a time, so that each table is used while it is in the cache.
#include <algorithm>
#include <array>
#include <utility>

#include "runtime/game/philox.h"
#include "runtime/outcomes/plan.h"

namespace muster::outcomes {
namespace {

constexpr size_t kMostInBlock = 512;
/// A block's values take up to 16 MB, so one has fewer games if a game has very many.
constexpr size_t kValuesInBlock = size_t{1} << 22U;
/// 4 MB. Results whose exits do not fit are counted by their values.
constexpr size_t kMostExitCounts = size_t{1} << 20U;
/// A larger table would take longer to tally than counting saves.
constexpr size_t kMostExitsCounted = 2048;
/// No count of an exit can overflow in so many games.
constexpr uint64_t kGamesBetweenTallies = uint64_t{1} << 30U;

/// Branch 0 gives each value of a game its first word. Branch k + 1 has the further words for the
/// value that took word k.
RandomStream stream_of(GameId game, Plan::Source source, uint32_t branch) {
  RandomStream stream{philox::words(game.seed, game.number, static_cast<uint32_t>(source), branch)};
  if (stream.state == std::array<uint32_t, 4>{}) stream.state[0] = 1;
  return stream;
}

/// One stream of each game in a block, laid out for the compiler to step in vectors.
class BlockStreams {
 public:
  void seed(GameId first, size_t games, Plan::Source source) {
    games_ = games;
    taken_ = 0;
    for (size_t game = 0; game < games; ++game) {
      set(game, stream_of({first.seed, first.number + game}, source, 0));
    }
  }

  /// Word `number` of each game. It cannot go back.
  std::span<const uint32_t> words(uint32_t number) {
    for (; taken_ <= number; ++taken_) {
      for (size_t group = 0; group * kLanes < games_; ++group) {
        for (size_t lane = 0; lane < kLanes; ++lane) step((group * kLanes) + lane);
      }
    }
    return std::span(words_).first(games_);
  }

 private:
  static constexpr size_t kLanes = 16;

  [[gnu::always_inline]] void set(size_t game, const RandomStream& stream) {
    state_[0][game] = stream.state[0];
    state_[1][game] = stream.state[1];
    state_[2][game] = stream.state[2];
    state_[3][game] = stream.state[3];
  }

  [[gnu::always_inline]] void step(size_t game) {
    RandomStream stream{{state_[0][game], state_[1][game], state_[2][game], state_[3][game]}};
    words_[game] = stream.next_word();
    set(game, stream);
  }

  std::array<std::array<uint32_t, kMostInBlock>, 4> state_{};
  std::array<uint32_t, kMostInBlock> words_{};
  size_t games_ = 0;
  uint32_t taken_ = 0;
};

class DrawingPlayer final : public Player {
 public:
  explicit DrawingPlayer(const Plan& plan)
      : plan_(&plan),
        replay_(plan.replay),
        stride_(std::clamp<size_t>(kValuesInBlock / std::max(plan.values, 1), 1, kMostInBlock)),
        values_(plan.values * stride_, ir::kNone),
        places_(plan.parts.size() * stride_),
        drawn_(plan.replay_inputs.size()),
        exit_counts_(plan.values) {
    for (const ir::Variable& variable : plan.measured) columns_ += variable.size();
    if (!plan.program.has_given) make_exit_counts();
  }

  std::optional<Fault> play(GameId first, uint64_t count, std::vector<Tally>& tallies,
                            GameRows* rows) override {
    counts_exits_ = rows == nullptr;
    for (uint64_t done = 0, tallied = 0; done < count;) {
      first_ = {first.seed, first.number + done};
      games_ = static_cast<size_t>(std::min<uint64_t>(count - done, stride_));
      draw_parts();
      if (auto fault = work_out_the_rest()) return fault;
      count_results(tallies, rows);
      done += games_;
      if (counts_exits_ && (done == count || done - tallied > kGamesBetweenTallies)) {
        tally_exits(tallies);
        tallied = done;
      }
    }
    return std::nullopt;
  }

 private:
  /// A result that has a table to itself, and that nothing else reads, needs only a count.
  struct ExitCounts {
    std::span<const int32_t> values;
    std::vector<uint32_t> games;
  };

  static bool stands_alone(const Plan::Part& part) {
    return part.tree->is_one_table() && !part.is_shared;
  }

  void make_exit_counts() {
    size_t room = kMostExitCounts;
    for (const Plan::Draw& draw : plan_->draws) {
      const Plan::Part& part = plan_->parts[draw.part];
      const std::span<const int32_t> exits = part.tree->exits();
      if (!stands_alone(part) || std::cmp_greater_equal(draw.value, columns_) ||
          exits.size() > std::min(room, kMostExitsCounted))
        continue;
      exit_counts_[draw.value] = {exits, std::vector<uint32_t>(exits.size())};
      room -= exits.size();
    }
  }

  bool is_counted_by_exits(size_t value) const {
    return counts_exits_ && !exit_counts_[value].games.empty();
  }

  std::span<int32_t> values_of(size_t value) {
    return std::span(values_).subspan(value * stride_, games_);
  }
  std::span<AliasTree::Place> places_of(size_t part) {
    return std::span(places_).subspan(part * stride_, games_);
  }

  void draw_parts() {
    const Plan::Draw* in_hand = nullptr;
    const AliasTree::MoreWordsOf more = [&](size_t game) {
      const GameId id{first_.seed, first_.number + game};
      return [stream = stream_of(id, in_hand->source, in_hand->word + 1)]() mutable {
        return stream.next_word();
      };
    };
    for (const Plan::Draw& draw : plan_->draws) {
      if (in_hand == nullptr || in_hand->source != draw.source) {
        streams_.seed(first_, games_, draw.source);
      }
      in_hand = &draw;
      const Plan::Part& part = plan_->parts[draw.part];
      const std::span<const uint32_t> words = streams_.words(draw.word);
      if (is_counted_by_exits(draw.value)) {
        part.tree->count_exits(words, exit_counts_[draw.value].games, more);
      } else if (stands_alone(part)) {
        part.tree->draw_only(words, values_of(draw.value), more);
      } else {
        if (draw.is_first) find_starts(part, places_of(draw.part));
        part.tree->draw(words, places_of(draw.part), values_of(draw.value), more);
      }
    }
  }

  void find_starts(const Plan::Part& part, std::span<AliasTree::Place> places) {
    std::ranges::fill(places, 0);
    for (const auto& [shared, rows] : part.within) {
      const std::span<const AliasTree::Place> drawn = places_of(shared);
      for (size_t game = 0; game < places.size(); ++game) {
        places[game] = (places[game] * rows) + drawn[game];
      }
    }
  }

  std::optional<Fault> work_out_the_rest() {
    for (size_t game = 0; replay_ && game < games_; ++game) {
      for (size_t at = 0; at < drawn_.size(); ++at) {
        drawn_[at] = values_[(plan_->replay_inputs[at] * stride_) + game];
      }
      try {
        const std::span<const int32_t> results = replay_->work_out(drawn_);
        for (size_t at = 0; at < results.size(); ++at) {
          values_[(plan_->replay_results[at] * stride_) + game] = results[at];
        }
      } catch (solver::ReachesFault& reached) {
        reached.fault.game = first_.number + game;
        return reached.fault;
      }
    }
    return std::nullopt;
  }

  void count_results(std::vector<Tally>& tallies, GameRows* rows) {
    const bool has_given = plan_->program.has_given;
    if (has_given) find_games_that_count();
    size_t column = 0;
    for (size_t measure = 0; measure < tallies.size(); ++measure) {
      for (int32_t slot = 0; slot < plan_->measured[measure].size(); ++slot, ++column) {
        if (is_counted_by_exits(column)) continue;
        std::span<const int32_t> values = values_of(column);
        if (rows != nullptr) std::ranges::copy(values, rows->from(column, first_.number).begin());
        if (has_given) {
          std::ranges::transform(counted_, kept_.begin(),
                                 [&](size_t game) { return values[game]; });
          values = std::span(kept_).first(counted_.size());
        }
        tallies[measure].add_games(slot, values);
      }
    }
  }

  void tally_exits(std::vector<Tally>& tallies) {
    auto counts = exit_counts_.begin();
    for (size_t measure = 0; measure < tallies.size(); ++measure) {
      for (int32_t slot = 0; slot < plan_->measured[measure].size(); ++slot, ++counts) {
        for (size_t exit = 0; exit < counts->games.size(); ++exit) {
          if (const uint32_t games = std::exchange(counts->games[exit], 0); games > 0)
            tallies[measure].add_games(slot, counts->values[exit], games);
        }
      }
    }
  }

  void find_games_that_count() {
    const std::span<const int32_t> given = values_of(columns_ - 1);
    counted_.clear();
    for (size_t game = 0; game < games_; ++game) {
      if (ir::meets_given(given[game])) counted_.push_back(game);
    }
  }

  const Plan* plan_;
  std::optional<Replay> replay_;
  BlockStreams streams_;
  /// The block in hand.
  GameId first_;
  size_t games_ = 0;
  /// The distance from one value of a game to its next, and so from one part's place.
  size_t stride_;
  std::vector<int32_t> values_;
  std::vector<AliasTree::Place> places_;
  std::vector<int32_t> drawn_;
  /// The values that are results, and their counts if no game's own are wanted.
  size_t columns_ = 0;
  std::vector<ExitCounts> exit_counts_;
  bool counts_exits_ = false;
  std::vector<size_t> counted_;
  std::array<int32_t, kMostInBlock> kept_{};
};

}  // namespace

std::unique_ptr<Player> make_drawing_player(const Plan& plan) {
  return std::make_unique<DrawingPlayer>(plan);
}

}  // namespace muster::outcomes
