#pragma once

#include <span>
#include <vector>

#include "runtime/ir/builder.h"
#include "runtime/pools/pool.h"

namespace muster::solver {

/// Writes code that holds a pool as the number of its dice in each class of faces.
///
/// If the dice are independent, a count is not decided until it is first read: it is then the hits
/// among the dice that are left. So games differ only in the counts that they have looked at.
class PoolCounts {
 public:
  /// Adds a variable and columns to the program.
  PoolCounts(ir::Program& program, const Structure& code, const Pool& pool, int32_t most_dice);

  int32_t classes() const { return static_cast<int32_t>(faces_.size()); }
  /// The face that stands for a class.
  int32_t face_of(int32_t number) const { return faces_[number]; }

  /// Takes the faces of those of its dice that have been thrown on their own.
  void begin(ir::Builder& ir, ir::Value size, std::span<const ir::Value> thrown);
  void note(ir::Builder& ir, ir::Value face) const;
  /// With a cap, a count that is larger is taken for that, and no other can then be read.
  ir::Value count_of(ir::Builder& ir, ir::Value number, ir::Value cap = {}) const;
  /// What a slot of a reading's tally would hold.
  ir::Value tallied(ir::Builder& ir, const Reading& reading, ir::Value slot, ir::Value cap) const;
  /// Gives the dice in a random order, as they fell. It can serve one reading, once.
  void deal(ir::Builder& ir, const ir::Builder::LoopBody& visit) const;

 private:
  ir::Value class_of(ir::Builder& ir, ir::Value face) const;

  const Pool* pool_;
  int32_t most_dice_;
  std::vector<int32_t> faces_;
  int32_t counts_ = ir::kNoId;
  /// Columns: by class its ways, by face its class, and for each tally by slot its first class, its
  /// second... or -1.
  int32_t ways_ = ir::kNoId;
  int32_t class_of_face_ = ir::kNoId;
  std::map<int32_t, std::vector<int32_t>> classes_of_slot_;
  /// Locals, for the dice and the ways that no count has taken yet.
  ir::Value dice_left_;
  ir::Value ways_left_;
  /// The classes of the dice that have been thrown on their own.
  std::vector<ir::Value> thrown_;
};

}  // namespace muster::solver
