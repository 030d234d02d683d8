// The declarations of a file as they were written.
#pragma once

#include <cstdint>
#include <string_view>
#include <variant>
#include <vector>

#include "compiler/syntax/tree.h"

namespace muster::syntax {

struct Parameter {
  Name name;
  Type type;
  bool is_subject = false;
};

// `kWord` is what `remove` calls each kind of declaration, and what messages call it.

struct Sides {
  static constexpr std::string_view kWord = "sides";
  std::vector<Name> names;
};

struct Phases {
  static constexpr std::string_view kWord = "phase";
  enum class Order : uint8_t { Shared, ForEachSide, InPlayerTurn };
  Order order = Order::Shared;
  std::vector<Name> names;
};

struct Play {
  static constexpr std::string_view kWord = "play";
  Expr turns;
  bool is_cap = false;
  Expr from;
  Expr to;
};

struct TurnLengths {
  static constexpr std::string_view kWord = "turns";
  struct Period {
    Expr length;
    Expr from;
  };
  std::vector<Period> periods;
};

struct Setting {
  static constexpr std::string_view kWord = "setting";
  Type type;
  Expr value;
  Expr assumed;
  /// What a later file or the command line has set it to.
  Expr chosen;
};

struct Assumed {
  static constexpr std::string_view kWord = "assumed";
  Expr text;
};

struct Briefing {
  static constexpr std::string_view kWord = "briefing";
  Name audience;
  Expr text;
};

struct Unit {
  static constexpr std::string_view kWord = "unit";
  std::vector<Name> spellings;
};

struct Rate {
  static constexpr std::string_view kWord = "rate";
  Expr left;
  Expr right;
};

struct TypeAlias {
  static constexpr std::string_view kWord = "type";
  Type type;
};

struct CustomDice {
  static constexpr std::string_view kWord = "dice";
  std::vector<Expr> faces;
};

struct Kind {
  static constexpr std::string_view kWord = "kind";
};

struct Field {
  static constexpr std::string_view kWord = "field";
  enum class Role : uint8_t { Stored, Fact, Derived };
  /// Empty for a track or a fact of the whole game.
  Name kind;
  Role role = Role::Stored;
  Type type;
  Expr value;
  Expr known_to;
  Expr secret_if;
};

/// Composition turns each line into an `Entity`.
struct Roster {
  static constexpr std::string_view kWord = "roster";
  Name owner;
  Name file;
  Grid grid;
};

struct Entity {
  static constexpr std::string_view kWord = "roster line";
  Name kind;
  Name owner;
  std::vector<Binding> bindings;
  /// If not, the declaration is named by the line's `name`, which other lines may share.
  bool has_id = true;
};

struct Room {
  static constexpr std::string_view kWord = "room";
  Expr count;
  bool for_each_side = false;
};

struct Deck {
  static constexpr std::string_view kWord = "deck";
  /// One for each card, unless the cards are the entities of `kind`.
  std::vector<Binding> counts;
  Name kind;
  Name refill_from;
  bool may_run_out = false;
  bool for_each_side = false;
};

struct Event {
  static constexpr std::string_view kWord = "event";
  std::vector<Parameter> parameters;
  /// Whether players are kept from reporting it.
  bool is_for_rules = false;
};

struct Table {
  static constexpr std::string_view kWord = "table";
  enum class Use : uint8_t { LookUp, Rolling, Needing, FirstMatch };
  Use use = Use::LookUp;
  std::vector<Parameter> keys;
  Expr dice;
  /// Composition fills it from the file, if there is one.
  Grid grid;
  Name file;
  /// The types of columns of results. One with no name is for the only column.
  std::vector<Parameter> results;
};

struct Function {
  static constexpr std::string_view kWord = "define";
  std::vector<Parameter> parameters;
  Expr value;
};

struct Action {
  static constexpr std::string_view kWord = "action";
  std::vector<Parameter> parameters;
  Block body;
};

struct Rule {
  static constexpr std::string_view kWord = "rule";
  enum class Place : uint8_t { Unsaid, In, Before, After, When };
  Place place = Place::Unsaid;
  /// A phase, or another rule.
  Name anchor;
  /// Any of these sets it off.
  std::vector<Expr> happenings;
  Name group;
  Expr condition;
  Block body;
  /// Whether a scenario can do without its phase, and so without the rule.
  bool has_optional_phase = false;
};

/// A `start` or a `stop`. The declaration's name is the rule or group that it governs.
struct Gate {
  static constexpr std::string_view kWord = "trigger";
  bool starts = true;
  Name side;
  Expr trigger;
};

struct Policy {
  static constexpr std::string_view kWord = "policy";
  /// A `Pick` from a `Selection` with no list, or the answer itself.
  Expr answer;
  /// The words in which a player is asked, if the author has given any.
  Expr asking;
};

struct Measure {
  static constexpr std::string_view kWord = "measure";
  enum class Timing : uint8_t { AtEnd, FirstTurnWhen, EachTurn, TurnsWhen };
  Timing timing = Timing::AtEnd;
  Name kind;
  Expr value;
};

struct Requirement {
  static constexpr std::string_view kWord = "require";
  Name kind;
  Name phase;
  Expr condition;
  Expr message;
};

/// What analysis takes to happen on the table. It is named for its event or fact, or by its author.
struct Assumption {
  static constexpr std::string_view kWord = "assume";
  Block body;
  /// Whether the author wrote a block, which then runs like a rule.
  bool is_rule = false;
  Name phase;
  Expr first_turn;
  Expr last_turn;
  Expr time;
  bool each_turn = false;
  /// The chance is `ways` in `out_of`.
  Expr ways;
  Expr out_of;
};

// The edits below exist only until composition has applied them.

struct SetSetting {
  static constexpr std::string_view kWord = "set";
  Expr value;
};

struct InsertPhase {
  static constexpr std::string_view kWord = "phase";
  bool before = false;
  Name anchor;
};

struct EditTable {
  static constexpr std::string_view kWord = "table";
  enum class How : uint8_t { Change, Add, RemoveRow, RemoveColumn };
  How how = How::Change;
  Grid grid;
  Name removed;
};

/// Changes fields of a roster line, or with no kind the counts of a deck.
struct Amend {
  static constexpr std::string_view kWord = "change";
  struct Change {
    Name field;
    Expr from;
    Expr to;
  };
  Name kind;
  std::vector<Change> changes;
};

struct Remove {
  static constexpr std::string_view kWord = "remove";
  /// A declaration's word, or a kind.
  Name what;
  /// The kind of a field.
  Name owner;
};

struct Declaration {
  enum class Edit : uint8_t { Adds, Replaces, Removes };

  Name name;
  Span span;
  std::variant<Sides, Phases, Play, TurnLengths, Setting, Assumed, Briefing, Unit, Rate, TypeAlias,
               CustomDice, Kind, Field, Roster, Entity, Room, Deck, Event, Table, Function, Action,
               Rule, Gate, Policy, Measure, Requirement, Assumption, SetSetting, InsertPhase,
               EditTable, Amend, Remove>
      body;
  Edit edit = Edit::Adds;

  template <class Body>
  const Body* as() const {
    return std::get_if<Body>(&body);
  }

  std::string_view word() const {
    return std::visit([](const auto& held) { return held.kWord; }, body);
  }
};

struct Test {
  /// Rolls, or cards and random picks, to use in place of chance.
  struct Supply {
    std::vector<Name> results;
    Name thereafter;
  };

  struct Expectation {
    enum class Kind : uint8_t { Holds, Told, NotTold, Refusal, Chance, Mean };
    Kind kind = Kind::Holds;
    Span span;
    /// With neither, it is judged when the game is over.
    Name turn;
    Name phase;
    Expr condition;
    Name audience;
    Name words;
    /// For a chance or a mean, as written. With no tolerance it has to be exact.
    Name figure;
    Name tolerance;
  };

  Name title;
  Span span;
  std::vector<Declaration> givens;
  Supply rolls;
  Supply draws;
  std::vector<Expectation> expectations;
};

/// Another file that this one builds on.
struct Use {
  /// Another name for one of its phases, or for anything else that it declares.
  struct Alias {
    Name theirs;
    Name ours;
  };

  Name path;
  std::vector<Alias> aliases;
  /// A mod's target has to be there already when the mod is applied to another ruleset.
  bool is_target = false;
};

struct File {
  Name title;
  bool is_mod = false;
  std::vector<Use> uses;
  /// The mods whose changes this one may override.
  std::vector<Name> follows;
  std::vector<Declaration> declarations;
  std::vector<Test> tests;
  /// The declarations that could not be read.
  std::vector<Span> broken;
};

}  // namespace muster::syntax
