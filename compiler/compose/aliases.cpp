#include "compiler/compose/aliases.h"

#include <algorithm>

namespace muster {

bool Aliases::has_phase(const syntax::File& file, const std::string& name) const {
  return std::ranges::any_of(
             phases, [&](const syntax::Use::Alias& alias) { return alias.ours.text == name; }) ||
         std::ranges::any_of(file.declarations, [&](const syntax::Declaration& declaration) {
           const auto* group = declaration.as<syntax::Phases>();
           if (group != nullptr) return std::ranges::count(group->names, name, &Name::text) > 0;
           return declaration.as<syntax::InsertPhase>() != nullptr && declaration.name.text == name;
         });
}

bool Aliases::declares(const syntax::File& file, const std::string& name) const {
  const auto is_called_so = [&](const Name& own) {
    const auto found = names.find(own.text);
    return (found == names.end() ? own.text : found->second) == name;
  };
  return std::ranges::any_of(file.declarations, [&](const syntax::Declaration& declaration) {
    const auto* rule = declaration.as<syntax::Rule>();
    return is_called_so(declaration.name) || (rule != nullptr && is_called_so(rule->group));
  });
}

void Aliases::rename(const syntax::Use::Alias& alias) {
  for (auto& [original, now] : names) {
    if (now == alias.theirs.text) now = alias.ours.text;
  }
  names.try_emplace(alias.theirs.text, alias.ours.text);
}

}  // namespace muster
