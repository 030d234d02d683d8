// Cells that a spreadsheet or a scanner has spoilt. What was meant is never guessed.
#pragma once

#include <optional>

#include "compiler/check/vocabulary.h"

namespace muster {

/// Such as 5-Oct, which was 5-10 or 10-5.
std::optional<Mistake> find_spreadsheet_date(const syntax::Name& cell);

/// The same, or a letter for a digit, or a unit that has not been declared.
std::optional<Mistake> find_slip(const Vocabulary& vocabulary, const syntax::Name& cell);

/// Such as 1,500 or 2.000.
bool may_part_thousands(std::string_view number);

/// Only a letter for a digit, as in 1O or l.
std::optional<Mistake> find_letter_for_digit(const syntax::Name& cell);

}  // namespace muster
