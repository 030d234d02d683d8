#include "compiler/lower/model/custom_dice.h"

#include <algorithm>

#include "compiler/lower/model/model.h"
#include "compiler/syntax/forms.h"

namespace muster {

using syntax::Declaration;
using syntax::Expr;

const Die& CustomDice::of(const Declaration& declaration) {
  return dice_.get(declaration, model_.diagnostics, [&] {
    const std::vector<Expr>& faces = declaration.as<syntax::CustomDice>()->faces;
    Die made{Type::number({-limits::kCardsInDeck, limits::kCardsInDeck}), {}};
    if (faces.front().is<form::Word>() && model_.globals.find(faces.front().name.text) == nullptr) {
      std::vector<std::string> words;
      for (const Expr& face : faces) {
        if (face.is<form::Word>() && std::ranges::count(words, face.name.text) == 0) {
          words.push_back(face.name.text);
        }
      }
      made.type = Type::one_of(words);
    }
    for (const Expr& face : faces) {
      const auto* run = face.as<form::Numbers>();
      const auto* sum = face.name.text == "-" ? face.as<form::Arithmetic>() : nullptr;
      if (sum != nullptr && sum->left.is<form::Number>() && sum->right.is<form::Number>()) {
        model_.diagnostics.warn(
            Code::Ambiguous, face.span,
            fmt::format("This subtracts, and gives one face. For a face of each, write '{} to {}'.",
                        sum->left.name.text, sum->right.name.text));
      }
      const int32_t low =
          model_.constant(run == nullptr ? face : run->low, &made.type, "This face").value;
      const int32_t high =
          run == nullptr ? low : model_.constant(run->high, &made.type, "This face").value;
      if (low > high) {
        throw Mistake(Code::BadValue, face.span,
                      "This range runs backwards. Put the lower end first.");
      }
      if (std::ssize(made.faces) + high - low >= ir::kMostThrows) {
        throw Mistake(Code::Limit, face.span, "A die has from 1 to {} faces.", ir::kMostThrows);
      }
      model_.effort.budget.spend_on_values(high - low, face.span);
      for (int32_t value = low; value <= high; ++value) made.faces.push_back(value);
    }
    return made;
  });
}

}  // namespace muster
