#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/check/table.h"
#include "compiler/check/usage.h"
#include "compiler/lower/memo.h"
#include "compiler/outline.h"
#include "runtime/ir/budget.h"

namespace muster {

/// A field of a kind, or a track or fact of the whole game. One that no rule sets is a column of
/// constants, a derived one is neither that nor a variable, and any other is a variable.
struct Field {
  const syntax::Declaration* declaration = nullptr;
  int32_t kind = ir::kNoId;
  Type type;
  int32_t variable = ir::kNoId;
  int32_t column = ir::kNoId;
  /// The column's values, which the program drops if no rule reads them.
  std::vector<int32_t> fixed_values;
  /// For a secret, the column of the side that knows each entity's value.
  int32_t known_to = ir::kNoId;
  /// For a secret that is not a pile, the variable that holds what was last revealed.
  int32_t seen = ir::kNoId;

  const std::string& name() const { return declaration->name.text; }
  const syntax::Field& syntax() const { return *declaration->as<syntax::Field>(); }
  bool is_derived() const { return syntax().role == syntax::Field::Role::Derived; }
};

struct Kind {
  /// Each entity's declaration, or null for a side or a spare that has none.
  std::vector<const syntax::Declaration*> lines;
  std::map<std::string, const syntax::Declaration*> fields;
  /// If there is room for more, the spares follow the roster in groups: one, or one for each side.
  /// The variable counts how many of each group have been made.
  int32_t made = ir::kNoId;
  int32_t first_spare = 0;
  int32_t group_size = 0;
  bool groups_by_side = false;
};

/// A pile is a count for each type of card, so it needs no shuffling.
struct Deck {
  const syntax::Declaration* declaration = nullptr;
  Type card;
  std::vector<int32_t> counts;
  int32_t cards = ir::kNoId;
  int32_t discards = ir::kNoId;

  int32_t types() const { return static_cast<int32_t>(counts.size()); }
  const syntax::Deck& syntax() const { return *declaration->as<syntax::Deck>(); }
};

struct Die {
  Type type;
  std::vector<int32_t> faces;
};

/// A ruleset's declarations with their meanings, and the program that is being made of them.
/// Whatever it is asked for throws `Mistake` if it is wrong.
class Model {
 public:
  Model(const Ruleset& composed, const Sources& texts, Diagnostics& problems);

  /// A setting, track, fact, deck, die, function, action, table, type or kind.
  const syntax::Declaration* global(const std::string& name) const;
  /// The names of those that are declared by `Body`.
  template <class Body>
  std::vector<std::string> names_of() const {
    std::vector<std::string> names;
    for (const auto& [declaration, body] : ruleset.all<Body>()) {
      names.push_back(declaration->name.text);
    }
    return names;
  }
  std::vector<std::string> global_names() const;
  const syntax::Declaration& event(const syntax::Name& name) const;

  /// The value of an expression that has to be known before play, as `wanted` if that is given.
  Constant constant(const syntax::Expr& expr, const Type* wanted = nullptr,
                    std::string_view what = "This");
  const Constant& setting(const syntax::Declaration& declaration);
  Type resolve(const syntax::Type& type);
  /// A kind by name. Naming `Side` is noted, since a ruleset that does so needs sides.
  std::optional<int32_t> find_kind(const std::string& name);
  int32_t kind(const syntax::Name& name);

  const Field& field(const syntax::Declaration& declaration);
  const Field* find_field(int32_t of, const std::string& name);
  /// The field by which entities of a kind belong to those of another.
  const Field& link(int32_t of, int32_t owner_kind, Span span);
  /// What a field starts as if a roster leaves it out, where that is the same for any entity.
  std::optional<int32_t> usual_value(const Field& field);
  int32_t deck_id(const syntax::Declaration& declaration);
  int32_t table_id(const syntax::Declaration& declaration);
  const Die& die(const syntax::Declaration& declaration);

  /// Pays for one value or statement, and throws `Mistake` if it is nested too deeply.
  void count_part(Span span);
  void reserve_slots(int64_t count, Span span);
  int32_t add_variable(ir::Variable variable, Span span);
  int32_t add_flag(std::string name, Span span);
  int32_t column(const std::string& name, std::vector<int32_t> values);
  int32_t dice(const std::string& name, const std::vector<std::vector<int32_t>>& faces,
               const std::vector<std::string>& words = {});
  int32_t fault(std::string before, int32_t format = ir::kNoId, std::string after = "");

  const Ruleset& ruleset;
  const Sources& sources;
  Diagnostics& diagnostics;
  const Usage usage;
  ir::Program program;
  Vocabulary vocabulary;
  std::vector<Kind> kinds;
  std::deque<Deck> decks;
  std::deque<Table> tables;

  bool needs_sides = false;
  /// The variable that holds the time, if rules advance it.
  int32_t clock = ir::kNoId;
  /// Every choice that has been met, including those in code that never runs.
  std::set<std::string> choices;
  /// The actions that have been checked where they are used.
  std::set<const syntax::Declaration*> performed;
  /// Its events, choices, queries and measures are added as they are lowered.
  Outline outline;
  /// The settings that some value has read, and how often any was.
  std::set<const syntax::Declaration*> settings_used;
  int64_t setting_reads = 0;
  /// The tables that some rule rolls on with other dice or with a modifier.
  std::set<const syntax::Declaration*> modified_tables;
  ir::Budget budget;
  int32_t nesting = 0;

 private:
  // model.cpp
  void index_globals();
  void start_clock();
  Type resolve_named(const syntax::Name& name);
  Deck build_deck(const syntax::Declaration& declaration);
  Table build_table(const syntax::Declaration& declaration);

  // model_kinds.cpp
  void add_sides();
  void add_entity(const syntax::Declaration& line);
  void add_room(const syntax::Declaration& declaration);
  void check_rosters();
  /// The field that the `of` in a line's roster fills in, if it has one.
  const syntax::Declaration* owner_field(const syntax::Declaration& line);
  Field build_field(const syntax::Declaration& declaration);
  std::vector<int32_t> initial_values(const Field& made);
  /// A constant for each entity, from an expression that may read the entity's constant fields.
  std::function<int32_t(int32_t)> per_entity(int32_t of, const syntax::Expr& expr, const Type& type,
                                             const std::string& what);

  std::map<std::string, const syntax::Declaration*> globals_;
  Memo<Constant> settings_;
  Memo<Type> types_;
  Memo<Field> fields_;
  Memo<int32_t> deck_ids_;
  Memo<int32_t> table_ids_;
  Memo<Die> dice_;
  std::map<std::pair<std::string, std::vector<int32_t>>, int32_t> columns_;
  int64_t slots_ = 0;
  int32_t entities_ = 0;
  /// A misspelt heading would otherwise be reported again on every line, as a missing value.
  bool rosters_are_sound_ = true;
};

}  // namespace muster
