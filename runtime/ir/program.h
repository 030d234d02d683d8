// A compiled ruleset: its state, its constant data and its functions.
//
// A game runs `setup`, then each of `steps` in order for turns 1 to `turns`, then `finish`. Only
// slots and streams outlive a function, so an engine can take a game over between any two steps.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "runtime/ir/dice.h"
#include "runtime/ir/instruction.h"

namespace muster::ir {

/// Stands in for an id where there is nothing to refer to.
inline constexpr int32_t kNoId = -1;

/// A bug in Muster, as opposed to a mistake in a ruleset.
class InternalError : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

/// How to show a value to a person.
struct Format {
  enum class Style : uint8_t { Number, YesNo, Label, Entity, Turn, Time, Duration, Throw };

  Style style = Style::Number;
  /// The labels by value, or for a number the words from `kFirstWord` on.
  std::vector<std::string> labels;
  /// A distance is stored as `scale` steps to one `unit`.
  int32_t scale = 1;
  std::string unit;
  /// The kind of an entity, or the dice of a throw.
  int32_t subject = kNoId;
  /// A number such as the hex 0412 is filled out to this many with zeros.
  int32_t digits = 0;

  bool operator==(const Format&) const = default;
};

/// The sides are the entities of kind 0.
inline constexpr int32_t kSideKind = 0;

struct Kind {
  std::string name;
  std::vector<std::string> entities;
  /// Each entity's side, or `kNone`.
  std::vector<int32_t> sides;

  int32_t size() const { return static_cast<int32_t>(entities.size()); }
};

/// A run of slots in a game's state.
struct Variable {
  enum class Role : uint8_t {
    State,
    /// Filled before each use and meaningless between functions.
    Scratch,
    /// Holds a measure's result. No rule reads it.
    Measure,
  };

  std::string name;
  Role role = Role::State;
  /// If the variable is a field, each entity of `kind` has `width` slots in a row.
  int32_t kind = kNoId;
  int32_t width = 1;
  Range range;
  std::vector<int32_t> initial;
  int32_t format = kNoId;
  /// For weights to draw from, how to show what is drawn.
  int32_t index_format = kNoId;
  /// For a secret, the column of the side that knows each entity's value.
  int32_t known_to = kNoId;
  /// For a pile, a number that its deck's piles share. Each owner has `width` counts of cards.
  int32_t deck = kNoId;

  int32_t size() const { return static_cast<int32_t>(initial.size()); }
};

struct Column {
  std::string name;
  std::vector<int32_t> values;
};

/// A step function for each row of a table.
struct Bands {
  struct Band {
    int32_t from = kNone;
    int32_t result = 0;
  };

  std::string name;
  /// Each row ascends, and starts from `kNone` so that it holds every value.
  std::vector<std::vector<Band>> rows;

  int32_t result(int32_t row, int32_t value) const {
    auto band = rows[row].rbegin();
    while (band->from > value) ++band;
    return band->result;
  }
};

/// Text with values in it.
struct Message {
  enum class Channel : uint8_t {
    /// The author's words to the players.
    Told,
    /// Muster's account of a roll, a draw or a change.
    Explained,
    /// The author's words on a requirement that is not met.
    Refused,
    /// Comes before a roll or a draw, with the name of its rule or table and then whom it is about,
    /// if anyone. At the end of a query it has no words, and shows who may know the answer.
    Asked,
    /// Comes before a choice, with its name and then whom it is about, if anyone. On the policies'
    /// stream, it has a name that is in force at the choice, and its value.
    Put,
    /// Follows that, if the author has words for the question.
    Worded,
    /// Comes before the set-up reads a fact, with its name and then whose it is, if anyone's.
    Needed,
  };

  /// Words, and then the next value if there is a format.
  struct Part {
    std::string text;
    int32_t format = kNoId;
  };

  Channel channel = Channel::Explained;
  std::vector<Part> parts;
};

struct Choice {
  std::string name;
  /// A variable with one slot per option, which is 1 where the option is legal.
  int32_t options = kNoId;
  int32_t format = kNoId;
  bool may_decline = false;
};

struct Step {
  std::string phase;
  /// The side's place in the order of play, or `kNoId` in a shared phase.
  int32_t place = kNoId;
  /// An assumed step stands in for what players would report, and an attended game skips it. It
  /// leads into the step that holds the rules of its phase.
  bool assumed = false;
  Function function;
};

struct Measure {
  enum class Timing : uint8_t { AtEnd, FirstTurnWhen, EachTurn };

  std::string name;
  Timing timing = Timing::AtEnd;
  /// The kind whose entities are the subjects, or `kNoId` for the game as a whole.
  int32_t kind = kNoId;
  /// Takes the subject. It changes nothing but scratch, and draws nothing.
  Function function;
  int32_t format = kNoId;
  /// Where `observe_measures` has put the results.
  int32_t variable = kNoId;
};

/// A function that a host may call between steps.
struct Entry {
  enum class Role : uint8_t {
    /// Reports an event.
    Event,
    /// A named function or table.
    Query,
    /// Gives 1 if a requirement is met, and otherwise says why not.
    Requirement,
    /// Gives a value that a ruleset's test expects something of.
    Expectation,
    /// Tests the triggers' conditions, after a host has set a slot.
    Refresh,
    /// Tests every `first turn when`, after a step before which a host changed the game.
    Judge,
  };

  Role role = Role::Query;
  std::string name;
  Function function;
  /// For an expectation about odds, the measure and the subject whose value it takes. For a
  /// requirement, `subject` is the kind whose entities it takes, or `kNoId`.
  int32_t measure = kNoId;
  int32_t subject = 0;
};

/// Times are minutes since the midnight that begins the first day.
struct Calendar {
  /// Not the standard library's, whose header would slow the build of every file.
  struct Date {
    int32_t year;
    int32_t month;
    int32_t day;
  };

  std::optional<Date> first_day;
  /// When each turn starts, from turn 1. It is empty if turns have no fixed times.
  std::vector<int32_t> turn_starts;
  /// Whether the start of a day is shown as its date alone.
  bool is_by_days = false;
};

struct Program {
  std::string title;
  int32_t turns = 1;
  Calendar calendar;

  std::vector<Kind> kinds;
  std::vector<Variable> variables;
  std::vector<Column> columns;
  std::vector<Bands> bands;
  std::vector<Dice> dice;
  std::vector<Format> formats;
  std::vector<Message> messages;
  /// The message of a fault has at most one value: the one that failed the check.
  std::vector<Message> faults;
  std::vector<Choice> choices;

  Function setup;
  std::vector<Step> steps;
  Function finish;
  std::vector<Measure> measures;
  /// Whether the last measure is no result but a condition on the games that count. It is met
  /// unless its value is 0 or none.
  bool has_given = false;
  std::vector<Entry> entries;

  /// A one-slot variable that ends the game after the current step once it is 1, if rules can.
  int32_t over = kNoId;
  /// A one-slot variable with the side that moves first, if rules can change it.
  int32_t first_side = kNoId;
  /// A one-slot variable that is 1 in an attended game, if the set-up or the finish assumes
  /// anything.
  int32_t attended = kNoId;

  /// Set-up, the steps and the finish, in the order of play.
  std::vector<const Function*> sequence() const;
  std::vector<Function*> all_functions();
  int32_t subject_count(const Measure& measure) const;
  /// The measures that are results.
  size_t result_count() const { return measures.size() - (has_given ? 1 : 0); }
  int32_t intern(const Format& format);
  /// The first entry that has the role, or null.
  const Entry* find_entry(Entry::Role role) const;
};

/// Whether a game counts, from its value of the program's `given`.
constexpr bool meets_given(int32_t value) { return value > 0; }

/// Adds an item to one of a program's lists, and gives its id.
template <class Item>
int32_t append(std::vector<Item>& items, Item item) {
  items.push_back(std::move(item));
  return static_cast<int32_t>(items.size()) - 1;
}

}  // namespace muster::ir
