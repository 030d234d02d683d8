#pragma once

#include <cstdint>
#include <string>

#include "compiler/source/name.h"

namespace muster {

/// One value in a ruleset that an option can name.
struct Part {
  /// `Quantity` is how many there are of a roster line, and `Card` how many of a deck's card.
  enum class Sort : uint8_t { Setting, Policy, Field, Quantity, Card, Cell };

  Sort sort = Sort::Setting;
  /// Its one spelling, such as `Unit Guards.speed` or `morale[1, routs]`.
  std::string label;
  /// The setting, choice, field or card.
  std::string name;
  /// The roster line, deck or table.
  std::string owner;
  /// The kind of a roster line, and whether `owner` is its id and not its name.
  std::string kind;
  bool has_id = false;
  /// Of a cell. The header is row 0.
  size_t row = 0;
  size_t column = 0;
  /// What stands there now. It is empty for a setting, and for a field that its line leaves out.
  Name written;
  /// The first line of a cell's table, from its name on, with the names that it has here.
  std::string table_heading;
};

/// A value that the options give to a part which is neither a setting nor a policy.
struct Adjustment {
  Part part;
  Name value;
  /// Whether it is a band that nobody named, and that has moved to fit one that was.
  bool is_neighbour = false;
};

}  // namespace muster
