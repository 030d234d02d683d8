// Dice that are thrown together and then read, as they are found in the IR.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "runtime/pools/structure.h"
#include "runtime/pools/trial.h"

namespace muster::solver {

/// A pool with more different faces is not taken by its counts.
inline constexpr int32_t kMostCountedFaces = 128;

/// One time through the dice of a pool.
struct Reading {
  enum class Sort : uint8_t {
    /// Their total, highest or lowest, written as a chain of one operation.
    Chain,
    /// A loop that only counts them into a scratch variable.
    Tally,
    /// A loop that only folds, whatever the order.
    Folding,
    /// The same, but it rolls or checks, and so has to be run for each die.
    Rolling,
    /// Any other loop.
    InOrder,
  };

  Sort sort = Sort::InOrder;
  /// The loop, or the end of the chain.
  int32_t at = 0;
  ir::Op fold = ir::Op::Add;
  /// A loop's code for one die, and the face, if it looks at that.
  int32_t from = 0;
  int32_t to = 0;
  ir::Value face;
  /// A tally's variable, and the slot of each face that it counts.
  int32_t tally = ir::kNoId;
  std::map<int32_t, int32_t> slots;
};

struct Pool {
  /// The instruction that it begins at, which it takes the place of.
  int32_t start = 0;
  /// Others that have no more use, or blocks of them.
  std::vector<int32_t> replaced;
  /// How many dice, as a value or else a number.
  ir::Value size;
  int32_t fixed_size = 0;
  /// In ascending order.
  std::vector<int32_t> faces;
  /// If the dice are independent and alike in every game: the ways of each face, out of `all_ways`.
  /// In any others a die is not kept.
  std::vector<int32_t> ways;
  int32_t all_ways = 0;
  /// Otherwise, the `Store` that notes down each die.
  int32_t note = ir::kNoId;
  std::vector<Reading> readings;
  /// Each `Face` that is read by its place, with the number of that die.
  std::map<int32_t, int32_t> by_place;
};

/// These three find the ways in which the compiler writes a pool: as handfuls that are thrown at
/// once, as a list of notes, and as a count of each face.
std::vector<Pool> find_thrown_pools(const ir::Program& program, const Structure& code);
std::vector<Pool> find_noted_pools(const ir::Program& program, const Structure& code);
std::vector<Pool> find_tallied_pools(const ir::Program& program, const Structure& code);

/// Works out the sort of a reading that is a loop.
Reading reading_by_loop(const ir::Program& program, const Structure& code, Reading loop,
                        const std::vector<int32_t>& faces);

/// The instructions that read or write each scratch variable that belongs to no kind.
std::map<int32_t, std::vector<int32_t>> scratch_accesses(const ir::Program& program,
                                                         const ir::Function& function);
/// The loop that a store is the whole of, if it sets every slot of its variable to the number.
std::optional<int32_t> loop_that_clears(const ir::Program& program, const Structure& code,
                                        int32_t store, int32_t number);
/// Whether a variable is cleared, then counted into by this store in one loop, and then only read.
/// Gives the loop that clears it.
std::optional<int32_t> clearing_of_tally(const ir::Program& program, const Structure& code,
                                         int32_t store);

/// For a load from a pool's tally that keeps its best few dice: how many more are wanted. Once a
/// count reaches that, its size is of no account and no other is read.
ir::Value dice_still_wanted(const Structure& code, const Pool& pool, int32_t load);

/// Gives the pool the ways of its faces, if the loop's turns note them alike in every game.
bool weigh_faces(const ir::Program& program, const Structure& code, int32_t loop, Noting noting,
                 Pool& pool);

}  // namespace muster::solver
