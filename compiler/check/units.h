#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/compose/ruleset.h"
#include "compiler/source/diagnostics.h"

namespace muster {

/// A number with up to two decimal places, in hundredths.
std::optional<int64_t> read_hundredths(std::string_view text);

/// The minutes in `minute`, `hours` and the like.
std::optional<int32_t> minutes_in(std::string_view word);
/// The same, or in `weeks`, `hrs` or `min`. A ruleset may have taken those for units of its own.
std::optional<int32_t> minutes_in_any(std::string_view word);

/// The units of distance. Two units mix only if the ruleset gives a rate between them.
class Units {
 public:
  struct Unit {
    std::vector<std::string> spellings;
    /// Units that a rate joins share a family.
    int32_t family = 0;
    /// A distance is stored as a whole number of steps, chosen so that a hundredth of each unit in
    /// the family is exact.
    int32_t steps = 100;
  };

  Units(const Ruleset& ruleset, Diagnostics& diagnostics);

  std::optional<int32_t> find(std::string_view spelling) const;
  const Unit& operator[](int32_t unit) const { return units_[unit]; }
  const std::string& name(int32_t unit) const { return units_[unit].spellings.front(); }
  std::vector<std::string> all_spellings() const;

 private:
  void add_rate(const syntax::Rate& rate, Span span);

  std::vector<Unit> units_;
};

}  // namespace muster
