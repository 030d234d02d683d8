// How to answer a choice, as a table that a player can read.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "runtime/ir/program.h"
#include "runtime/solver/odds.h"

namespace muster::strategy {

/// What a sign shows while the chooser does not know it. A secret that has never been revealed has
/// the same value as its last revealed one.
inline constexpr int32_t kUnseen = std::numeric_limits<int32_t>::max();

/// Something that a player can look at before choosing.
struct Sign {
  /// From the one that a table would most gladly do without.
  enum class Sort : uint8_t {
    /// Which of the places in one phase that put the choice, from 1.
    Occasion,
    /// Whether one option is open.
    Offer,
    /// A slot that the compiler has made, such as a trigger's.
    Bookkeeping,
    /// A value in the message that was last heard at one place in the rules.
    Clue,
    /// A value that the rule in hand has worked out, and has not named.
    Working,
    /// Such as the highest of some dice that have been thrown.
    Digest,

    /// Its values number the `lines` of the table.
    Line,
    Phase,
    Field,
    /// How many of the slots hold the value `counted`.
    Count,
    /// The sum of the slots.
    Total,
    /// From `let` or `for`, or a parameter.
    Name,
    Track,
    /// The time round a `repeat`, from 1. `counted` is how many others lie between it and the
    /// choice.
    Round,
    Turn,
  };

  Sort sort = Sort::Name;
  std::string name;
  ir::Format format;
  ir::Span span;
  int32_t variable = ir::kNoId;
  std::vector<int32_t> slots;
  int32_t counted = 0;

  bool operator==(const Sign&) const = default;
  /// Whether its values have an order in which runs of them mean something.
  bool is_ordered() const {
    using Style = ir::Format::Style;
    return sort != Sort::Line && (format.style == Style::Number || format.style == Style::Turn ||
                                  format.style == Style::Time || format.style == Style::Duration);
  }
};

/// Whether a value is a number, and not none, a word or unseen.
constexpr bool is_quantity(int32_t value) { return value != ir::kNone && value < ir::kFirstWord; }

/// One sign, or the sum or the difference of two. They are places among the signs of a table.
struct Reading {
  size_t sign = 0;
  std::optional<size_t> other;
  bool subtracts = false;

  auto operator<=>(const Reading&) const = default;
  /// Two signs are put together only if both are always numbers.
  int32_t of(int32_t first, int32_t second) const {
    return other ? ir::saturate(subtracts ? int64_t{first} - second : int64_t{first} + second)
                 : first;
  }
};

struct Condition {
  /// A run of numbers, which is open at an end that it lacks.
  struct Run {
    std::optional<int32_t> from;
    std::optional<int32_t> to;
  };

  Reading reading;
  std::optional<Run> run;
  /// The other values that meet it, or if it is negated the only ones that do not.
  std::vector<int32_t> values;
  bool is_negated = false;

  bool holds(int32_t value) const {
    const bool is_in_run = run && is_quantity(value) && run->from.value_or(value) <= value &&
                           value <= run->to.value_or(value);
    return is_in_run || std::ranges::count(values, value) != (is_negated ? 1 : 0);
  }
};

/// Stands for some of the open options, any of which will do.
struct Answer {
  enum class Sort : uint8_t {
    Any,
    /// Those that are among `options`, where `ir::kNone` is to decline.
    Among,
    /// These go by each option's slot of `variable`, or with none by the option itself.
    Highest,
    Lowest,
    Having,
  };

  Sort sort = Sort::Any;
  std::vector<int32_t> options;
  int32_t variable = ir::kNoId;
  int32_t value = 0;

  bool operator==(const Answer&) const = default;
};

struct Row {
  std::vector<Condition> conditions;
  Answer answer;
};

/// A chance or a mean. Its ends differ only if it turns on a secret that nobody can give odds for.
struct Figure {
  Chance low;
  Chance high;
  bool is_settled = true;
};

struct OptionValue {
  int32_t option = 0;
  /// It has none if making the most of the option would need a secret.
  std::optional<Figure> figure;
  bool is_best = false;
};

/// The first row holds whose conditions are met and whose answer has an open option. The rows cover
/// every position that can come about while the side keeps to its tables.
struct DecisionTable {
  enum class State : uint8_t {
    Listed,
    /// It is never put with more than one option before the goal is settled.
    NeverArises,
    /// It would take too many rows.
    TooLong,
  };

  int32_t side = 0;
  std::string choice;
  ir::Format format;
  State state = State::Listed;
  /// Where the choice is put.
  std::vector<ir::Span> lines;
  std::vector<Sign> signs;
  std::vector<Row> rows;
  /// Every option that is ever open.
  std::vector<int32_t> options;
  /// Only if the choice comes about in just one way.
  std::vector<OptionValue> values;
};

}  // namespace muster::strategy
