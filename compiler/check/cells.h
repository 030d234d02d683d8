// Values as they are typed in a table, a roster or an option.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/check/vocabulary.h"

namespace muster {

/// A value that shows its own type: yes, no, a number, a distance, a time or a length of time. A
/// cell that is none of those gives nothing.
std::optional<Constant> read_literal(const Vocabulary& vocabulary, const syntax::Name& cell);

/// A time or a length of time in any spelling, for where one is known to be wanted.
std::optional<int32_t> read_minutes(const Vocabulary& vocabulary, const syntax::Name& cell,
                                    Type::Base base);

/// The length of a number such as 0412, or 0 for any other text.
int32_t padded_width(std::string_view text);

/// Whether a cell is empty, or holds only a dash.
bool is_blank(const syntax::Name& cell);

/// A value of the type, in which a bare number takes the type's unit. Throws `Mistake`, which
/// calls the value `what`.
int32_t read_value(Vocabulary& vocabulary, const syntax::Name& cell, const Type& type,
                   std::string_view what);

/// A cell that stands for several values, such as `2-3`, `4+`, `up to 30cm` or `red, green`.
struct Pattern {
  /// One value, or a run of them. An end that is empty is open.
  struct Term {
    std::string low;
    std::string high;
    bool excludes_end = false;
    bool is_single = false;
  };

  explicit Pattern(const syntax::Name& cell);
  /// A run such as `4+` or `under 3`, if the text is one.
  static std::optional<Term> open_term(std::string_view text);

  /// The runs of values that it stands for. Throws `Mistake`.
  std::vector<ir::Range> values(Vocabulary& vocabulary, const Type& type) const;

  Span span;
  /// None for `-` and its like, and none for the two below.
  std::vector<Term> terms;
  /// `auto`: it happens without a roll.
  bool is_automatic = false;
  /// `otherwise`: whatever the other cells leave.
  bool is_rest = false;
};

}  // namespace muster
