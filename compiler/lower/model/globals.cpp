#include "compiler/lower/model/globals.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "compiler/source/text.h"

namespace muster {
namespace {

using syntax::Declaration;
using syntax::Name;

bool is_global(const Declaration& declaration) {
  if (const auto* field = declaration.as<syntax::Field>()) return !field->kind;
  const std::set<std::string_view> words{"setting", "deck",  "dice", "define",
                                         "action",  "table", "type", "kind"};
  return words.contains(declaration.word());
}

}  // namespace

Globals::Globals(const Ruleset& ruleset, Diagnostics& diagnostics, References& references)
    : ruleset_(&ruleset), references_(&references) {
  const std::set<std::string> built_in{"turn",     "time",   "time_of_day", "last_turn",
                                       "opponent", "it",     "count",       "min",
                                       "max",      "number", "Side"};
  for (const Declaration& declaration : ruleset.declarations) {
    const Name& name = declaration.name;
    if (!is_global(declaration)) continue;
    if (built_in.contains(name.text)) {
      diagnostics.add(Mistake(
          Code::Duplicate, name.span, "'{}' is built in, so this needs another name.{}", name.text,
          name.text == "Side" ? " To give sides a field, write 'each side has ...'." : ""));
    } else if (const auto [other, is_new] = globals_.try_emplace(name.text, &declaration);
               !is_new) {
      diagnostics.add(
          Mistake(Code::Duplicate, name.span, "'{}' already names something else.", name.text)
              .with_note(other->second->name.span, "It is declared here."));
    }
  }
}

const Declaration* Globals::find(const std::string& name) const {
  const auto found = globals_.find(name);
  return found == globals_.end() ? nullptr : found->second;
}

std::vector<std::string> Globals::names() const {
  std::vector<std::string> names;
  names.reserve(globals_.size());
  for (const auto& [name, declaration] : globals_) names.push_back(name);
  return names;
}

const Declaration* Globals::find(const Name& name) const {
  const Declaration* found = find(name.text);
  if (found != nullptr) references_->note(name.span, found->name.span);
  return found;
}

void Globals::note_unit(const Name& name) const {
  if (!references_->follows(name.span)) return;
  for (const auto& [declaration, unit] : ruleset_->all<syntax::Unit>()) {
    const auto spelling = std::ranges::find(unit->spellings, name.text, &Name::text);
    if (spelling != unit->spellings.end()) references_->note(name.span, spelling->span);
  }
}

const Declaration& Globals::event(const Name& name) const {
  for (const auto& [declaration, body] : ruleset_->all<syntax::Event>()) {
    if (declaration->name.text != name.text) continue;
    references_->note(name.span, declaration->name.span);
    return *declaration;
  }
  const auto events = ruleset_->names_of<syntax::Event>();
  std::string hint = suggestion(name.text, events);
  if (hint.empty()) {
    hint = events.empty() ? fmt::format(" Declare it with 'event {}'.", name.text)
                          : fmt::format(" It can be '{}'.", fmt::join(events, "' or '"));
  }
  throw Mistake(Code::UnknownName, name.span, "There is no event '{}'.{}", name.text, hint);
}

}  // namespace muster
