#pragma once

#include <map>
#include <set>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "compiler/compose/part.h"
#include "compiler/syntax/declarations.h"

namespace muster {

/// What one mod did to one thing.
struct Change {
  std::string mod;
  std::string description;
  Span span;
};

/// A ruleset with all that it builds on, after every edit has been applied.
struct Ruleset {
  struct Phase {
    syntax::Name name;
    syntax::Phases::Order order;
    /// Phases that were declared together share a group.
    size_t group;
  };

  syntax::Name title;
  /// The start of the file that was asked for.
  Span start;
  std::vector<syntax::Declaration> declarations;
  /// The places of the declarations that are not entities, which can be few among a great many.
  std::vector<size_t> apart_from_rosters;
  std::vector<Phase> phases;
  /// For each file, what its phases are called here, from the innermost renaming outwards.
  std::map<int32_t, std::vector<syntax::Use::Alias>> phase_aliases;
  /// Those of the file that was asked for.
  std::vector<syntax::Test> tests;
  std::vector<Change> changes;
  /// In the order of the options. Those of cells wait for `change_cells`, which knows types.
  std::vector<Adjustment> adjustments;
  /// The text of each declaration that could not be read or applied.
  std::vector<Span> lost;
  /// Whether enough is left of it to be checked.
  bool is_checkable = false;
  /// The file that was asked for, and the mods. Only these are warned about what never happens.
  std::set<int32_t> own_files;

  template <class Body>
  std::vector<std::string> names_of() const {
    std::vector<std::string> names;
    for (const auto& [declaration, body] : all<Body>()) names.push_back(declaration->name.text);
    return names;
  }

  /// Each declaration of one sort, in order, with its body.
  template <class Body>
  std::vector<std::pair<const syntax::Declaration*, const Body*>> all() const {
    std::vector<std::pair<const syntax::Declaration*, const Body*>> found;
    static_assert(!std::is_same_v<Body, syntax::Entity>);
    for (const size_t place : apart_from_rosters) {
      if (const Body* body = declarations[place].as<Body>())
        found.emplace_back(&declarations[place], body);
    }
    return found;
  }
};

}  // namespace muster
