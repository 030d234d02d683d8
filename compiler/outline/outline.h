// What a compiled ruleset offers to other programs.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/check/glossary.h"

namespace muster {

/// What a secret's `seen` variable holds until the secret is first revealed.
inline constexpr int32_t kNeverSeen = std::numeric_limits<int32_t>::max();

struct Outline {
  struct Named {
    std::string name;
    Type type;
  };

  struct Setting : Named {
    int32_t value = 0;
  };

  /// A field of a kind, or a track, fact or pile of the whole game.
  struct Field : Named {
    /// A deck lies face down.
    enum class Role : uint8_t { Fixed, Changing, Fact, Deck };

    int32_t kind = ir::kNoId;
    Role role = Role::Changing;
    /// A fixed field has values, and any other a variable.
    std::vector<int32_t> values;
    int32_t variable = ir::kNoId;
    /// For a secret, the variable that holds what was last revealed.
    int32_t seen = ir::kNoId;
    /// Whether every line of a roster has to give it.
    bool is_required = false;
    /// For a pile, whether its size is as secret as its cards.
    bool has_secret_size = false;
  };

  /// The entities that play can add to a kind. They follow its roster in groups, and the variable
  /// counts how many of each group have been made.
  struct Spares {
    int32_t kind = 0;
    int32_t first = 0;
    int32_t group_size = 0;
    int32_t variable = 0;
  };

  struct Event {
    std::string name;
    std::vector<Named> parameters;
    int32_t entry = 0;
    /// Whether players are kept from reporting it.
    bool is_for_rules = false;
  };

  struct Choice : Named {
    bool may_decline = false;
  };

  /// Something that a query reads, which a column can supply.
  struct Input : Named {
    /// `Parameter` or `Load` with its subject, or `Turn`.
    ir::Op op = ir::Op::Parameter;
    int32_t subject = 0;
    /// Its value if no column does.
    std::optional<int32_t> usual;
  };

  /// One way of asking a query.
  struct Form {
    std::vector<Input> inputs;
    int32_t entry = 0;
  };

  struct Query {
    enum class Sort : uint8_t { Definition, Table, Requirement };

    std::string name;
    Sort sort = Sort::Definition;
    /// The first takes the parameters as they are declared. If the query needs nothing of an entity
    /// but its fields, a second takes those in its place.
    std::vector<Form> forms;
    std::vector<Named> results;
    bool rolls = false;
    /// The phase in which a requirement is tested. It is empty for one on the starting position.
    std::string phase;
  };

  /// A table as it stands after every mod.
  struct Table {
    struct Cell {
      syntax::Name written;
      /// For a cell of rolls, with the table's own dice.
      std::optional<double> chance;
    };

    std::string name;
    /// Such as "by size, rolling 2d6".
    std::string use;
    std::string dice;
    std::vector<std::vector<Cell>> rows;
  };

  std::vector<Table> tables;
  std::vector<Setting> settings;
  std::vector<Field> fields;
  std::vector<Spares> spares;
  std::vector<Event> events;
  std::vector<Choice> choices;
  std::vector<Query> queries;
  /// The type of each of the program's measures.
  std::vector<Type> measures;
  std::shared_ptr<const Glossary> glossary;
};

}  // namespace muster
