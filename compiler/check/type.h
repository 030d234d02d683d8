#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/ir/program.h"

namespace muster {

struct Type {
  enum class Base : uint8_t {
    /// The type of `none` itself.
    None,
    YesNo,
    Number,
    Distance,
    Time,
    Duration,
    Word,
    Text,
    Entity,
    /// A row of a table that has several columns of results.
    Row,
    Pile,
  };

  Base base = Base::None;
  /// The unit of a distance, the kind of an entity, the table of a row or the deck of a pile.
  int32_t subject = ir::kNoId;
  /// The words of a `Word`, numbered from 0, or those that a quantity can be in place of a number.
  std::vector<std::string> words;
  /// What it may hold, leaving aside a quantity's words.
  ir::Range range = ir::Range::exactly(ir::kNone);
  /// How wide a number is, if it was typed with a zero in front.
  int32_t digits = 0;

  static Type yes_no() { return {Base::YesNo, ir::kNoId, {}, ir::Range::yes_or_no()}; }
  static Type number(ir::Range range = ir::Range::any_number()) {
    return {Base::Number, ir::kNoId, {}, range};
  }
  static Type distance(int32_t unit) { return {Base::Distance, unit, {}, {0, ir::kNumberLimit}}; }
  static Type time() { return {Base::Time, ir::kNoId, {}, ir::Range::any_number()}; }
  static Type duration() { return {Base::Duration, ir::kNoId, {}, ir::Range::any_number()}; }
  static Type text() { return {Base::Text, ir::kNoId, {}, {0, ir::kNumberLimit}}; }
  static Type one_of(std::vector<std::string> words) {
    const ir::Range range = ir::Range::indices(static_cast<int32_t>(words.size()));
    return {Base::Word, ir::kNoId, std::move(words), range};
  }

  bool is_quantity() const { return base >= Base::Number && base <= Base::Duration; }
  bool is_entity(int32_t kind) const { return base == Base::Entity && subject == kind; }
  int32_t first_word() const { return base == Base::Word ? 0 : ir::kFirstWord; }

  std::optional<int32_t> find_word(std::string_view word) const {
    const auto found = std::ranges::find(words, word);
    if (found == words.end()) return std::nullopt;
    return first_word() + static_cast<int32_t>(found - words.begin());
  }

  /// The range of a slot that holds it.
  ir::Range storage() const {
    if (words.empty()) return range;
    return {range.low, first_word() + static_cast<int32_t>(words.size()) - 1, range.optional};
  }

  Type or_none(bool optional = true) const {
    Type type = *this;
    type.range.optional = optional;
    return type;
  }
};

/// A value that is known before play.
struct Constant {
  Type type;
  int32_t value = 0;
};

}  // namespace muster
