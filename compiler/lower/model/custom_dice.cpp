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
      made.faces.push_back(model_.constant(face, &made.type, "This face").value);
    }
    return made;
  });
}

}  // namespace muster
