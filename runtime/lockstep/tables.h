#pragma once

#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

#include "runtime/lockstep/code.h"

namespace muster::lockstep {

/// Whether a table of the bands' result for each of these values would be small enough.
bool can_tabulate(const ir::Bands& bands, ir::Range values);

/// Writes the tables of a `GroupCode`, each of them once.
class Tables {
 public:
  struct Table {
    bool is_wide;
    int32_t start;
  };

  explicit Tables(GroupCode& code) : code_(&code) {}

  /// Gives where they start among the words.
  int32_t add_words(const std::vector<int32_t>& values);
  /// The results of a `Lookup`, a `Total` or a `Face`, by its operand.
  Table of(const ir::Instruction& instruction);
  /// The results of some bands, row after row, for a range of values or, with dice, of their
  /// throws.
  Table of_bands(int32_t bands, ir::Range values, int32_t dice);

 private:
  /// The operation, its subject and whatever else tells its tables apart.
  using Key = std::tuple<ir::Op, int32_t, int32_t, int32_t, int32_t>;

  Table add(const Key& key, const std::vector<int32_t>& values);

  GroupCode* code_;
  std::map<Key, Table> known_;
};

}  // namespace muster::lockstep
