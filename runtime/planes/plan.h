#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "runtime/planes/packing.h"
#include "runtime/planes/sliced_loop.h"

namespace muster::planes {

/// Which variables the JIT keeps as planes, and which loops it slices. It estimates the
/// instructions that a game takes with planes and without, kind by kind.
class Plan {
 public:
  Plan(const ir::Program& program, std::span<const ir::Function* const> functions,
       Use use = Use::WhereQuicker);

  const std::optional<Packing>& packing(int32_t variable) const { return packings_[variable]; }
  /// For the kind of a loop that is sliced.
  const Words& words(int32_t kind) const { return words_.at(kind); }

  /// Outside these slots, the variable is always 0.
  ir::Range used(int32_t variable) const { return used_[variable]; }

  /// Whether games are long, and most of their work is on planes of 32 bits.
  bool is_mostly_words() const { return is_mostly_words_; }

  /// For a loop of one of the functions that were given.
  bool slices(const ir::Instruction& each) const { return sliced_.contains(&each); }
  /// The same loop can be in a piece of one.
  std::optional<SlicedLoop> slice(const ir::Function& function, int32_t opener) const;

  /// In instructions, for a group of games.
  double cost_of(const SlicedLoop& loop) const;

 private:
  struct Candidate {
    const ir::Function* function;
    int32_t opener;
    SlicedLoop loop;
  };

  void consider(int32_t kind, const std::vector<Candidate>& candidates,
                std::span<const ir::Function* const> functions);
  bool is_quicker(const ir::Function& function, int32_t opener, const SlicedLoop& loop) const;

  double cost_of_games(std::span<const ir::Function* const> functions,
                       const std::vector<Candidate>& sliced) const;

  const ir::Program* program_;
  Use use_;
  std::vector<ir::Range> used_;
  std::vector<std::optional<Packing>> packings_;
  std::map<int32_t, Words> words_;
  std::set<const ir::Instruction*> sliced_;
  bool is_mostly_words_ = false;
};

/// Whether the draw is a pick of one entity, from a plane of those that can be picked.
bool picks_from_plane(const ir::Function& function, const ir::Instruction& draw,
                      const Packing& packing);

}  // namespace muster::planes
