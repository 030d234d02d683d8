#include "services/play/throws.h"

#include "compiler/source/text.h"

namespace muster {

std::string spell_throw(const ir::Dice& dice, int32_t number) {
  if (!dice.words().empty()) return dice.words()[dice.totals()[number]];
  std::string faces;
  for (int32_t die = 0; die < dice.count(); ++die) {
    faces += (die == 0 ? "" : "+") + std::to_string(dice.face(number, die));
  }
  return faces;
}

std::optional<TypedThrow> read_throw(const ir::Dice& dice, std::string_view text) {
  // Faces can be parted by plus signs, commas or spaces.
  std::string wanted;
  for (const char byte : trimmed(text)) {
    const bool parts = byte == '+' || byte == ',' || byte == ' ';
    if (!parts || !wanted.ends_with('+')) wanted += parts ? '+' : byte;
  }
  for (int32_t number = 0; number < dice.throws(); ++number) {
    if (wanted == spell_throw(dice, number)) return TypedThrow{number, false};
    if (dice.words().empty() && wanted == std::to_string(dice.totals()[number])) {
      // The faces of a d66 can be told from its total, as can those of a double six.
      const int32_t total = dice.totals()[number];
      return TypedThrow{number, dice.throws_below(total + 1) - dice.throws_below(total) > 1};
    }
  }
  return std::nullopt;
}

}  // namespace muster
