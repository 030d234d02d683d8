#include "compiler/compose/draft.h"

#include <algorithm>

#include "compiler/compose/part_names.h"
#include "compiler/compose/roster_columns.h"
#include "compiler/compose/rosters.h"
#include "compiler/compose/table_edits.h"
#include "compiler/compose/table_headers.h"
#include "compiler/grid/sheet.h"
#include "compiler/source/limits.h"
#include "compiler/source/text.h"
#include "compiler/syntax/forms.h"

namespace muster {
namespace {

using syntax::Declaration;
using syntax::Expr;
using syntax::Name;
using Edit = Declaration::Edit;

std::string field_sort(const Name& kind, bool is_fact) {
  if (kind) return "field " + kind.text + ".";
  return is_fact ? "fact " : "track ";
}

std::string sort_of(const Declaration& declaration) {
  if (const auto* field = declaration.as<syntax::Field>()) {
    return field_sort(field->kind, field->role == syntax::Field::Role::Fact);
  }
  if (const auto* entity = declaration.as<syntax::Entity>()) return entity->kind.text + " ";
  if (const auto* gate = declaration.as<syntax::Gate>()) {
    return (gate->side ? "for " + gate->side.text + ": " : "") +
           (gate->starts ? "start " : "stop ");
  }
  return std::string(declaration.word()) + (declaration.name ? " " : "");
}

std::string key_of(const Declaration& declaration) {
  return sort_of(declaration) + declaration.name.text;
}

bool may_repeat(const Declaration& declaration) {
  if (const auto* entity = declaration.as<syntax::Entity>()) return !entity->has_id;
  if (const auto* assumption = declaration.as<syntax::Assumption>()) return !assumption->is_rule;
  const bool is_note =
      declaration.as<syntax::Assumed>() != nullptr || declaration.as<syntax::Briefing>() != nullptr;
  return is_note && !declaration.name;
}

}  // namespace

void Draft::apply(const Layer& layer, const std::vector<Declaration>& declarations) {
  layer_ = &layer;
  diagnostics_->attempt([&] { set_phases(declarations); });
  for (const Declaration& declaration : declarations) {
    if (declaration.as<syntax::Phases>() != nullptr) continue;
    count(declaration);
    const size_t errors = diagnostics_->errors();
    diagnostics_->attempt([&] { apply(declaration); });
    if (diagnostics_->errors() > errors) lost_.push_back(declaration.span);
  }
}

void Draft::count(const Declaration& declaration) {
  const bool is_line = declaration.as<syntax::Entity>() != nullptr;
  if (is_line && ++entities_ > limits::kEntities) {
    throw Abandoned({Code::Limit, declaration.span, "The rosters can have at most {} lines in all.",
                     with_commas(limits::kEntities)});
  }
  if (!is_line && ++declarations_ > limits::kDeclarations) {
    throw Abandoned({Code::Limit, declaration.span,
                     "The rules can have at most {} declarations and changes.",
                     with_commas(limits::kDeclarations)});
  }
}

void Draft::apply(const Declaration& declaration) {
  const Name& name = declaration.name;
  if (const auto* roster = declaration.as<syntax::Roster>()) {
    add_roster(declaration, *roster);
  } else if (declaration.as<syntax::Table>() != nullptr) {
    add_table(declaration);
  } else if (const auto* assumption = declaration.as<syntax::Assumption>();
             assumption != nullptr && layer_->is_final) {
    add_assumption(declaration, *assumption);
  } else if (const auto* setting = declaration.as<syntax::SetSetting>()) {
    set(declaration, setting->value);
  } else if (const auto* insertion = declaration.as<syntax::InsertPhase>()) {
    insert_phase(name, *insertion);
  } else if (const auto* edit = declaration.as<syntax::EditTable>()) {
    auto& edited = std::get<syntax::Table>(find("table ", name)->declaration.body);
    const auto touch = [&](Span span, const auto& cell) {
      claims_.note_search(edited.grid.size() + edited.grid.front().size(), span);
      claims_.claim(*layer_, span, "table " + name.text, cell);
    };
    edit_table(name, edited, *edit, touch);
    note(declaration.span, "changes table " + name.text);
  } else if (const auto* amendment = declaration.as<syntax::Amend>()) {
    amend(declaration, *amendment);
  } else if (const auto* removal = declaration.as<syntax::Remove>()) {
    remove(declaration, *removal);
  } else if (declaration.edit == Edit::Removes) {
    claims_.claim(*layer_, name.span, key_of(declaration));
    erase(key_of(find(sort_of(declaration), name)->declaration));
    note(declaration.span, "removes " + key_of(declaration));
  } else {
    add_or_replace(declaration);
  }
}

void Draft::add_or_replace(const Declaration& declaration) {
  const auto* entity = declaration.as<syntax::Entity>();
  const bool is_known = index_.contains(key_of(declaration));
  // A side is there whether or not a line has given its fields.
  const bool is_bare_side = entity != nullptr && entity->kind.text == "Side" && !is_known;
  if (is_bare_side && declaration.edit == Edit::Replaces)
    claims_.claim(*layer_, declaration.name.span, key_of(declaration));
  if (!is_bare_side && (declaration.edit == Edit::Replaces || (layer_->is_final && is_known))) {
    replace(declaration);
  } else {
    add(declaration);
  }
}

void Draft::add_table(Declaration declaration) {
  auto& table = std::get<syntax::Table>(declaration.body);
  if (table.file) {
    table.grid = read_table_sheet(library_->sources(),
                                  library_->read_data(table.file, layer_->access), *diagnostics_);
    rename_cells(library_->sources().renames(declaration.span), table.grid);
  }
  settle_header(table);
  add_or_replace(declaration);
}

void Draft::add(const Declaration& declaration) {
  const std::string key = key_of(declaration);
  const auto* measure = declaration.as<syntax::Measure>();
  std::optional<Place> earlier;
  if (measure != nullptr) {
    earlier = find_measure(declaration.name, measure->kind.text);
  } else if (!may_repeat(declaration) && index_.contains(key)) {
    earlier = index_.find(key)->second;
  }
  if (earlier) {
    const Item& other = **earlier;
    std::string advice =
        other.layer == layer_ ? "" : " To replace the earlier one, start this with 'change'.";
    if (!layer_->is_mod && !layer_->may_override(other.layer) && is_word(declaration.name.text)) {
      advice = fmt::format(" To use both systems, import one 'with {0} as other_{0}'.",
                           declaration.name.text);
    }
    if (advice.empty() && declaration.as<syntax::Gate>() != nullptr) {
      advice = " Join the two with 'and' or 'or'.";
    }
    throw Mistake(Code::Duplicate, declaration.name.span, "'{}' is declared twice.{}", key, advice)
        .with_note(other.declaration.name.span, "The first is here.");
  }
  index_.emplace(key, items_.insert(items_.end(), {declaration, layer_}));
  note(declaration.span, "adds " + key);
}

void Draft::replace(const Declaration& declaration) {
  const std::string key = key_of(declaration);
  claims_.claim(*layer_, declaration.name.span, key);
  const auto* entity = declaration.as<syntax::Entity>();
  auto place = entity == nullptr ? find(sort_of(declaration), declaration.name)
                                 : find_entity(entity->kind, declaration.name);
  if (const auto* measure = declaration.as<syntax::Measure>();
      measure != nullptr && index_.count(key) > 1) {
    const std::optional<Place> same_kind = find_measure(declaration.name, measure->kind.text);
    if (!same_kind) {
      throw Mistake(Code::Ambiguous, declaration.name.span,
                    "Several kinds have a '{}'. Say which to change, with 'of' and its kind.", key);
    }
    place = *same_kind;
  }
  Declaration replacement = declaration;
  replacement.name.text = place->declaration.name.text;

  // A new start keeps the old end and the other way round, a new policy keeps its question, and a
  // new rule keeps its place.
  if (auto* play = std::get_if<syntax::Play>(&replacement.body); play != nullptr && !play->turns) {
    const auto& old = std::get<syntax::Play>(place->declaration.body);
    if (!play->from) play->from = old.from;
    if (!play->to) *play = {old.turns, old.is_cap, play->from, old.to};
  }
  if (auto* policy = std::get_if<syntax::Policy>(&replacement.body);
      policy != nullptr && !policy->asking) {
    policy->asking = std::get<syntax::Policy>(place->declaration.body).asking;
  }
  if (auto* rule = std::get_if<syntax::Rule>(&replacement.body);
      rule != nullptr && rule->place == syntax::Rule::Place::Unsaid) {
    const auto& old = std::get<syntax::Rule>(place->declaration.body);
    *rule = {
        old.place,       old.anchor, old.happenings,        rule->group ? rule->group : old.group,
        rule->condition, rule->body, old.has_optional_phase};
  }
  if (declaration.as<syntax::Assumption>() != nullptr) {
    erase(key);
    index_.emplace(key, items_.insert(items_.end(), {replacement, layer_}));
  } else {
    *place = {replacement, layer_};
  }
  note(declaration.span, "changes " + key);
}

void Draft::erase(const std::string& key) {
  const auto [first, last] = index_.equal_range(key);
  for (auto entry = first; entry != last; ++entry) items_.erase(entry->second);
  index_.erase(first, last);
}

void Draft::erase(Place place) {
  std::erase_if(index_, [&](const auto& entry) { return entry.second == place; });
  items_.erase(place);
}

void Draft::remove(const Declaration& declaration, const syntax::Remove& removal) {
  const Name& name = declaration.name;
  const std::string sort =
      removal.owner ? field_sort(removal.owner, false) : removal.what.text + " ";
  const size_t of = removal.what.text == "measure" ? name.text.find(" of ") : std::string::npos;
  const Name own{name.text.substr(0, of), name.span};
  claims_.claim(*layer_, name.span, sort + own.text);
  if (of != std::string::npos) {
    const std::optional<Place> place = find_measure(own, name.text.substr(of + 4));
    if (!place)
      throw Mistake(Code::StaleChange, name.span, "The rules have no 'measure {}'.", name.text);
    erase(*place);
  } else if (removal.what.text == "phase") {
    phases_.erase(find_phase(name));
  } else if (removal.what.text == "roster") {
    add_roster({name, declaration.span, syntax::Roster{}, Edit::Replaces}, {});
  } else if (index_.contains("kind " + removal.what.text)) {
    const auto place = find_entity(removal.what, name);
    claims_.claim(*layer_, name.span, key_of(place->declaration));
    erase(place);
  } else {
    erase(key_of(find(sort, name)->declaration));
  }
  if (removal.what.text == "kind") {
    claims_.note_search(index_.size(), name.span);
    const auto belongs = [&](const auto& entry) {
      return entry.first.starts_with(field_sort(name, false)) ||
             entry.first.starts_with(name.text + " ");
    };
    for (const auto& entry : index_) {
      if (belongs(entry)) items_.erase(entry.second);
    }
    std::erase_if(index_, belongs);
  }
  note(declaration.span, "removes " + sort + name.text);
}

void Draft::add_roster(const Declaration& declaration, const syntax::Roster& roster) {
  const Name& kind = declaration.name;
  if (declaration.edit == Edit::Replaces) {
    demand_kind(kind);
    claims_.note_search(index_.size(), kind.span);
    claims_.claim(*layer_, kind.span, "roster " + kind.text,
                  roster.owner ? std::vector{roster.owner.text} : std::vector<std::string>{});
    const auto is_replaced = [&](const Item& item) {
      const auto* entity = item.declaration.as<syntax::Entity>();
      // Several of a test's lines can each say `only`.
      const bool is_given = layer_->is_final && item.layer == layer_;
      return entity != nullptr && entity->kind.text == kind.text && !is_given &&
             (!roster.owner || entity->owner.text == roster.owner.text);
    };
    for (const Item& item : items_) {
      if (is_replaced(item)) claims_.claim(*layer_, kind.span, key_of(item.declaration));
    }
    std::erase_if(index_, [&](const auto& entry) { return is_replaced(*entry.second); });
    items_.remove_if(is_replaced);
    note(declaration.span, "replaces roster " + kind.text);
  }
  const auto merit = [&](const auto& row) { return merit_as_header(row, kind); };
  Grid grid = roster.file ? read_sheet(library_->sources(),
                                       library_->read_data(roster.file, layer_->access), merit,
                                       *diagnostics_)
                          : roster.grid;
  if (roster.file) rename_cells(library_->sources().renames(declaration.span), grid);
  for (const Declaration& line : roster_lines(kind, roster.owner, std::move(grid), *diagnostics_)) {
    count(line);
    diagnostics_->attempt([&] { add(line); });
  }
}

/// A test or the command line has the last word on a fact, and a test spells a setting like one.
void Draft::add_assumption(const Declaration& declaration, const syntax::Assumption& assumption) {
  const bool is_fact = !assumption.is_rule && assumption.body.front().is<form::Assign>();
  if (is_fact && index_.contains("setting " + declaration.name.text)) {
    set_setting(declaration.name, assumption.body.front().parts<form::Assign>().value);
    return;
  }
  const auto earlier = index_.find(key_of(declaration));
  const bool overrules = earlier != index_.end() && earlier->second->layer != layer_;
  if (overrules && (is_fact || assumption.is_rule || declaration.edit == Edit::Replaces)) {
    erase(key_of(declaration));
  }
  add(declaration);
}

std::optional<Part> Draft::find_part(Span name) {
  claims_.note_search(items_.size(), name);
  const std::string text = normalised(trimmed(library_->sources().text(name)));
  std::vector<const Declaration*> declarations;
  declarations.reserve(items_.size());
  for (const Item& item : items_) {
    declarations.push_back(&item.declaration);
    const auto* table = item.declaration.as<syntax::Table>();
    if (table != nullptr && !table->grid.empty() && text.starts_with(item.declaration.name.text))
      claims_.note_search(table->grid.size() * table->grid.front().size(), name);
  }
  return muster::find_part(library_->sources(), name, declarations);
}

void Draft::set(const Declaration& declaration, const Expr& value) {
  const Name& name = declaration.name;
  // Only an option's value is a cell.
  const bool may_be_part = value.is<form::Cell>() && !index_.contains("setting " + name.text);
  const std::optional<Part> part = may_be_part ? find_part(name.span) : std::nullopt;
  if (!part) {
    for (const std::string sort : {"track", "measure", "table", "deck", "kind", "define"}) {
      if (!may_be_part || !index_.contains(sort + " " + name.text)) continue;
      throw Mistake(Code::BadOption, name.span,
                    "'{}' is a {}, and --set takes a setting, a roster field or a table cell. {}",
                    name.text, sort == "define" ? "definition" : sort,
                    sort == "track"
                        ? "To set what it starts at, have the rules start it from a setting."
                        : "'muster describe' lists what can be set.");
    }
    set_setting(name, value);
    return;
  }
  if (part->sort == Part::Sort::Policy) {
    throw Mistake(Code::BadOption, name.span, "'{}' is a choice. Give it a policy with --choose.",
                  name.text);
  }
  const bool is_cell = part->sort == Part::Sort::Cell;
  const Name given{plain_cell(is_cell ? value.name.text : unquoted(value.name.text)), value.span};
  demand_token_fits(given.span);
  if (!given) {
    throw Mistake(Code::BadOption, given.span, "This needs a value. For nothing, write {}.",
                  is_cell ? "'-'" : "'none'");
  }
  adjustments_.push_back({*part, given});
  if (is_cell) return;
  const syntax::Amend amendment{{part->kind, name.span},
                                {{{part->name, name.span}, {}, syntax::cell(given)}}};
  amend({{part->owner, name.span}, declaration.span, amendment}, amendment);
}

void Draft::set_setting(const Name& name, const Expr& value) {
  claims_.claim(*layer_, name.span, "setting " + name.text);
  std::get<syntax::Setting>(find("setting ", name)->declaration.body).chosen = value;
  note(name.span, fmt::format("sets {} to {}", name.text, library_->sources().text(value.span)));
}

void Draft::amend(const Declaration& declaration, const syntax::Amend& amendment) {
  // Claiming first names the mod that has removed the line, if one has.
  for (const auto& change : amendment.changes) {
    if (amendment.kind) {
      claims_.claim(*layer_, change.field.span, amendment.kind.text + " " + declaration.name.text,
                    {change.field.text});
    }
  }
  if (amendment.kind.text == "Side" && !index_.contains("Side " + declaration.name.text)) {
    add({declaration.name, declaration.span, syntax::Entity{amendment.kind}});
  }
  Declaration& target = (amendment.kind ? find_entity(amendment.kind, declaration.name)
                                        : find("deck ", declaration.name))
                            ->declaration;
  std::vector<syntax::Binding>& bindings = amendment.kind
                                               ? std::get<syntax::Entity>(target.body).bindings
                                               : std::get<syntax::Deck>(target.body).counts;
  const Sources& sources = library_->sources();
  for (const auto& change : amendment.changes) {
    claims_.claim(*layer_, change.field.span, key_of(target), {change.field.text});
    const syntax::Binding* old = find_binding(bindings, change.field.text);
    const std::string_view was = old == nullptr ? "" : sources.text(old->value.span);
    if (change.from && loosely(was) != loosely(sources.text(change.from.span))) {
      throw Mistake(Code::StaleChange, change.from.span, "The {} of {} is {}, not {}.",
                    change.field.text, key_of(target), was.empty() ? "not given" : was,
                    sources.text(change.from.span))
          .with_note(old == nullptr ? target.span : old->span, "It is declared here.");
    }
    const syntax::Binding binding{change.field, change.to, change.to.span};
    (old == nullptr ? bindings.emplace_back() : bindings[old - bindings.data()]) = binding;
    note(change.field.span, fmt::format("changes {}: {} to {}", key_of(target), change.field.text,
                                        sources.text(change.to.span)));
  }
}

Draft::Place Draft::find(const std::string& sort, const Name& name) {
  if (const auto found = index_.find(sort + name.text); found != index_.end())
    return meaning(name, found->second);
  claims_.note_search(index_.size(), name.span);
  std::vector<std::string> others;
  for (auto entry = index_.lower_bound(sort);
       entry != index_.end() && entry->first.starts_with(sort); ++entry) {
    others.push_back(entry->first.substr(sort.size()));
  }
  std::string hint = suggestion(name.text, others);
  for (const auto& [key, place] : index_) {
    if (hint.empty() && name && place->declaration.name.text == name.text &&
        !key.starts_with("rule ")) {
      hint = fmt::format(" They have '{}', which 'change' can replace.", key);
    }
  }
  if (hint.empty() && !others.empty()) {
    hint =
        fmt::format(" There {} {}.", others.size() == 1 ? "is only" : "are", listed(others, "and"));
  }
  throw Mistake(Code::StaleChange, name.span, "The rules have no '{}{}'.{}", sort, name.text, hint);
}

std::optional<Draft::Place> Draft::find_measure(const Name& name, const std::string& kind) {
  const auto [first, last] = index_.equal_range("measure " + name.text);
  const auto found =
      std::find_if(first, last, [&](const std::pair<const std::string, Place>& entry) {
        const auto* measure = entry.second->declaration.as<syntax::Measure>();
        return measure != nullptr && measure->kind.text == kind;
      });
  return found == last ? std::nullopt : std::optional(found->second);
}

void Draft::demand_kind(const Name& kind) {
  if (kind.text != "Side") find("kind ", kind);
}

Draft::Place Draft::find_entity(const Name& kind, const Name& name) {
  demand_kind(kind);
  claims_.note_search(index_.size(), name.span);
  const std::string sort = kind.text + " ";
  std::vector<Place> matches;
  for (auto entry = index_.lower_bound(sort);
       entry != index_.end() && entry->first.starts_with(sort); ++entry) {
    const Declaration& line = entry->second->declaration;
    const auto* entity = line.as<syntax::Entity>();
    if (entity == nullptr) continue;
    if (entity->has_id && line.name.text == name.text) return meaning(name, entry->second);
    const auto full_name = std::ranges::find_if(
        entity->bindings,
        [](const syntax::Binding& binding) { return binding.name.text == "name"; });
    if (full_name != entity->bindings.end() && full_name->value.name.text == name.text) {
      matches.push_back(entry->second);
    }
  }
  if (matches.size() > 1) {
    throw Mistake(Code::Ambiguous, name.span,
                  "More than one {} is called '{}'. Give them ids to tell them apart.", kind.text,
                  name.text);
  }
  return matches.empty() ? find(sort, name) : meaning(name, matches.front());
}

Draft::Place Draft::meaning(const Name& name, Place place) {
  references_->note(name.span, place->declaration.name.span);
  return place;
}

void Draft::note(Span span, std::string description) {
  if (layer_->is_mod) changes_.push_back({layer_->title, std::move(description), span});
}

void Draft::finish(Ruleset& ruleset) {
  if (phase_setters_.size() > 1) {
    const auto& [first, first_span] = phase_setters_.front();
    const auto& [second, second_span] = phase_setters_.back();
    diagnostics_->add(Mistake(Code::Conflict, second_span,
                              "\"{}\" and \"{}\" each have phases of their own. A ruleset that "
                              "uses both has to list its phases.",
                              second->title, first->title)
                          .with_note(first_span, "The other phases are here."));
  }
  if (phases_.size() > limits::kPhases) {
    throw Abandoned({Code::Limit, phases_[limits::kPhases].name.span,
                     "A turn can have at most {} phases.", limits::kPhases});
  }
  ruleset.declarations.reserve(items_.size());
  for (Item& item : items_) ruleset.declarations.push_back(std::move(item.declaration));
  settle_columns(ruleset.declarations, *diagnostics_);
  for (size_t at = 0; at < ruleset.declarations.size(); ++at) {
    if (ruleset.declarations[at].as<syntax::Entity>() == nullptr)
      ruleset.apart_from_rosters.push_back(at);
  }
  std::ranges::copy(lost_, std::back_inserter(ruleset.lost));

  ruleset.phases = std::move(phases_);
  ruleset.changes = std::move(changes_);
  ruleset.adjustments = std::move(adjustments_);
}

}  // namespace muster
