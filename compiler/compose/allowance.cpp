#include "compiler/compose/allowance.h"

#include <cctype>

#include "compiler/grid/inline_rows.h"
#include "compiler/source/diagnostics.h"
#include "compiler/source/limits.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

/// No fewer than the tokens and cells that will be made of it, near enough, whatever its format.
size_t count_words(std::string_view text) {
  size_t words = 0;
  bool is_in_word = false;
  for (const unsigned char byte : text) {
    const bool is_letter = byte >= 0x80 || byte == '_' || std::isalnum(byte) != 0;
    words += byte != ' ' && !(is_letter && is_in_word) ? 1 : 0;
    is_in_word = is_letter;
  }
  return words;
}

}  // namespace

void Allowance::admit_file(std::string_view name, std::string_view text, Span asked_at) {
  if (++files_ > limits::kFiles) {
    throw Abandoned({Code::Limit, asked_at, "With '{}', the rules are in more than {} files.", name,
                     limits::kFiles});
  }
  admit_text(name, text, asked_at);
}

void Allowance::admit_text(std::string_view name, std::string_view text, Span asked_at) {
  bytes_ += text.size();
  if (bytes_ > limits::kTextBytes) {
    throw Abandoned({Code::Limit, asked_at, "With '{}', the rules are larger than {} MB.", name,
                     limits::kTextBytes >> 20U});
  }
  words_ += count_words(text);
  if (words_ <= limits::kWords) words_ += count_implied_cells(text);
  if (words_ > limits::kWords) {
    throw Abandoned({Code::Limit, asked_at,
                     "With '{}', the rules have more than {} words and signs.", name,
                     with_commas(limits::kWords)});
  }
}

}  // namespace muster
