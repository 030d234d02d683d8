#pragma once

#include <list>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/compose/layer.h"
#include "compiler/compose/library.h"
#include "compiler/compose/ruleset.h"
#include "compiler/source/references.h"

namespace muster {

/// A ruleset in the making, to which layers add, and which they edit.
class Draft {
 public:
  Draft(Library& library, Diagnostics& diagnostics, References& references)
      : library_(&library), diagnostics_(&diagnostics), references_(&references) {}

  void apply(const Layer& layer, const std::vector<syntax::Declaration>& declarations);
  /// What a name in an option stands for so far, as the function of that name has it.
  std::optional<Part> find_part(Span name);
  /// Moves the declarations, phases and changes into the ruleset.
  void finish(Ruleset& ruleset);

 private:
  struct Item {
    syntax::Declaration declaration;
    const Layer* layer;
  };
  using Place = std::list<Item>::iterator;

  void apply(const syntax::Declaration& declaration);
  void add_or_replace(const syntax::Declaration& declaration);
  void add(const syntax::Declaration& declaration);
  void replace(const syntax::Declaration& declaration);
  void remove(const syntax::Declaration& declaration, const syntax::Remove& removal);
  void erase(const std::string& key);
  void erase(Place place);
  void count(const syntax::Declaration& declaration);
  void add_table(syntax::Declaration declaration);
  void add_roster(const syntax::Declaration& declaration, const syntax::Roster& roster);
  void add_assumption(const syntax::Declaration& declaration, const syntax::Assumption& assumption);
  /// An option can set a field, a card or a cell too.
  void set(const syntax::Declaration& declaration, const syntax::Expr& value);
  void set_setting(const syntax::Name& name, const syntax::Expr& value);
  void amend(const syntax::Declaration& declaration, const syntax::Amend& amendment);
  void set_phases(const std::vector<syntax::Declaration>& declarations);
  void insert_phase(const syntax::Name& name, const syntax::InsertPhase& insertion);
  std::vector<Ruleset::Phase>::iterator find_phase(const syntax::Name& name);

  /// One measure's name can serve several kinds. This gives the one of the declaration's kind.
  std::optional<Place> find_measure(const syntax::Name& name, const std::string& kind);
  void demand_kind(const syntax::Name& kind);
  /// `sort` is the part of the key before the name, such as "rule ". These throw if there is none.
  Place find(const std::string& sort, const syntax::Name& name);
  Place find_entity(const syntax::Name& kind, const syntax::Name& name);
  /// The place, as what the name means.
  Place meaning(const syntax::Name& name, Place place);
  void note(Span span, std::string description);

  Library* library_;
  Diagnostics* diagnostics_;
  References* references_;
  const Layer* layer_ = nullptr;
  std::list<Item> items_;
  /// By key, which is how a message names the thing: "rule mud", "Unit Guards".
  std::multimap<std::string, Place> index_;
  Claims claims_;
  std::vector<Change> changes_;
  std::vector<Adjustment> adjustments_;
  std::vector<Span> lost_;
  size_t declarations_ = 0;
  int32_t entities_ = 0;

  std::vector<Ruleset::Phase> phases_;
  /// The layers whose phases have not been superseded. If they differ, there has to be only one.
  std::vector<std::pair<const Layer*, Span>> phase_setters_;
};

}  // namespace muster
