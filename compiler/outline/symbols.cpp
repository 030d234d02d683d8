#include "compiler/outline/symbols.h"

namespace muster {

std::vector<Symbol> symbols_of(const std::vector<syntax::Declaration>& declarations) {
  std::vector<Symbol> symbols;
  for (const syntax::Declaration& declaration : declarations) {
    const auto add = [&](const syntax::Name& name, std::string_view sort,
                         const std::string& owner = "") {
      if (name)
        symbols.push_back({name.text, std::string(sort), owner, name.span, declaration.span});
    };
    const auto* field = declaration.as<syntax::Field>();
    const auto* entity = declaration.as<syntax::Entity>();
    if (const auto* sides = declaration.as<syntax::Sides>()) {
      for (const syntax::Name& side : sides->names) add(side, "side");
    } else if (const auto* phases = declaration.as<syntax::Phases>()) {
      for (const syntax::Name& phase : phases->names) add(phase, "phase");
    } else if (field != nullptr) {
      add(declaration.name, field->kind ? "field" : "track", field->kind.text);
      for (const syntax::Name& word : field->type.words) add(word, "word", declaration.name.text);
    } else {
      add(declaration.name, declaration.word(), entity == nullptr ? "" : entity->kind.text);
    }
    if (const auto* alias = declaration.as<syntax::TypeAlias>()) {
      for (const syntax::Name& word : alias->type.words) add(word, "word", declaration.name.text);
    }
  }
  return symbols;
}

}  // namespace muster
