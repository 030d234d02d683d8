#include "compiler/lower/emitter/conversions.h"

#include <algorithm>

namespace muster {
namespace {

using ir::Op;
using ir::Value;
using Base = Type::Base;

/// Stands for a word that the new type lacks.
constexpr int32_t kMissingWord = -1;

bool is_number_or_words(const Type& type) { return type.is_quantity() || type.base == Base::Word; }

/// Whether some value of one type is a value of the other.
bool can_meet(const Vocabulary& vocabulary, const Type& from, const Type& to) {
  if (from.base == Base::None) return true;
  if (from.base != Base::Word) return vocabulary.same_sort(from, to);
  return std::ranges::any_of(
      from.words, [&](const std::string& word) { return to.find_word(word).has_value(); });
}

std::string advice_on_text(const Type& given, const Type& wanted) {
  if (given.base != Base::Text || (wanted.base != Base::Number && wanted.base != Base::Time))
    return "";
  return fmt::format(" If the text is from a table, give its column a type, as in ', giving {}'.",
                     wanted.base == Base::Time ? "time" : "number");
}

/// Renumbers the value's words as the other type does.
Value with_words_of(Emitter& emitter, const Typed& value, const Type& type, int32_t missing) {
  const Type& from = value.type;
  std::vector<ir::Bands::Band> bands{{ir::kNone, ir::kNone}};
  for (const std::string& word : from.words) {
    bands.push_back({from.find_word(word).value_or(0), type.find_word(word).value_or(missing)});
  }
  if (std::ranges::all_of(bands, [](const auto& entry) { return entry.from == entry.result; })) {
    return value.value;
  }
  if (from.base == Base::Word) return band(emitter, "words", bands, value.value);
  ir::Builder& ir = emitter.ir;
  const Value first = ir.constant(ir::kFirstWord);
  return ir.select(ir.apply(Op::Less, {value.value, first}),
                   ir.apply(Op::Minimum, {value.value, ir.constant(from.range.high)}),
                   band(emitter, "words", bands, ir.apply(Op::Maximum, {value.value, first})));
}

/// The range of the numbers that a value can be, leaving its words aside.
ir::Range numbers_of(const Emitter& emitter, const Typed& value) {
  const ir::Range range = emitter.ir.range(value.value);
  if (value.type.base == Base::Word || value.type.base == Base::None) {
    return ir::Range::exactly(ir::kNone);
  }
  return range.high < ir::kFirstWord ? range : value.type.range;
}

}  // namespace

Value band(Emitter& emitter, const std::string& name, std::vector<ir::Bands::Band> bands,
           Value value) {
  const int32_t id = ir::append(emitter.model.program.bands, {name, {std::move(bands)}});
  return emitter.ir.emit(
      {.op = Op::Band, .operands = {emitter.ir.constant(0), value}, .subject = id});
}

Value is_among(Emitter& emitter, Value value, const std::vector<ir::Range>& ranges) {
  ir::Builder& ir = emitter.ir;
  Value found = ir.constant(0);
  for (const ir::Range range : ranges) {
    const Value inside = range.is_single()
                             ? ir.equals(value, range.low)
                             : ir.apply(Op::And, {ir.at_least(value, ir.constant(range.low)),
                                                  ir.at_least(ir.constant(range.high), value)});
    found = ir.apply(Op::Or, {found, inside});
  }
  return found;
}

Typed respelt(const Emitter& emitter, Typed value, const Type& type) {
  if (type.words.empty()) return value;
  for (std::string& word : value.type.words) {
    if (type.find_word(word)) continue;
    emitter.model.effort.budget.spend_on_values(8 * std::ssize(type.words), emitter.ir.span());
    const auto found = emitter.model.vocabulary.find_loosely(type, word);
    if (found && !value.type.find_word(type.words[*found - type.first_word()]))
      word = type.words[*found - type.first_word()];
  }
  return value;
}

Typed convert(Emitter& emitter, const Typed& given, const Type& type, Span span,
              std::string_view what) {
  Typed value = respelt(emitter, given, type);
  const Vocabulary& vocabulary = emitter.model.vocabulary;
  if (!can_meet(vocabulary, value.type, type)) {
    std::string hint = advice_on_text(value.type, type);
    if (value.type.base == Base::Number && type.base == Base::Distance) hint = " Give it its unit.";
    if (value.type.base == Base::Distance && type.base == Base::Distance) {
      hint = " The two mix only if the ruleset gives a 'rate' between them.";
    }
    throw Mistake(Code::WrongType, span, "{} has to be {}, but this is {}.{}", what,
                  vocabulary.describe(type), vocabulary.describe(value.type), hint);
  }
  if (type.base == Base::Pile) {
    if (value.type.base == Base::None)
      throw Mistake(Code::WrongType, span, "{} has to be a pile of cards.", what);
    return value;
  }
  ir::Builder& ir = emitter.ir;
  const auto complaint = [&] {
    return fmt::format("{} has to be {}, not ", what, vocabulary.describe_fully(type));
  };
  const auto shown = [&] { return vocabulary.format_of(value.type); };
  Typed result{type, value.value, value.throws};
  if (value.type.words.empty()) {
    if (!type.range.contains(ir.range(value.value))) {
      result.value = emitter.check(value.value, type.range, span, complaint(), shown(), ".");
    }
    return result;
  }

  std::vector<ir::Range> allowed;
  if (value.type.base != Base::Word) allowed.push_back({type.range.low, type.range.high});
  if (type.range.optional) allowed.push_back(ir::Range::exactly(ir::kNone));
  for (const std::string& word : value.type.words) {
    if (type.find_word(word)) {
      allowed.push_back(ir::Range::exactly(value.type.find_word(word).value_or(0)));
    }
  }
  const bool has_all_words = std::ranges::all_of(
      value.type.words, [&](const std::string& word) { return type.find_word(word).has_value(); });
  const ir::Range numbers = numbers_of(emitter, value);
  const bool none_fits = type.range.optional || !ir.range(value.value).may_be_none();
  if (!has_all_words || !none_fits ||
      !(numbers.only_none() || type.range.or_none().contains(numbers))) {
    emitter.fail_if(ir.negate(is_among(emitter, value.value, allowed)), value.value, span,
                    complaint(), shown(), ".");
  }
  // What is left after that fault is in range, and clamping is how the verifier comes to see it.
  const ir::Range storage = type.storage();
  result.value = with_words_of(emitter, value, type, storage.low);
  if (!storage.contains(ir.range(result.value))) {
    const Value clamped =
        ir.apply(Op::Minimum, {ir.apply(Op::Maximum, {result.value, ir.constant(storage.low)}),
                               ir.constant(storage.high)});
    result.value = storage.optional ? ir.select(ir.equals(result.value, ir::kNone),
                                                ir.constant(ir::kNone), clamped)
                                    : clamped;
  }
  result.throws.clear();
  return result;
}

Typed demand_value(Emitter& emitter, const Typed& value, Span span, bool words_allowed) {
  Typed result = value;
  result.type.range.optional = false;
  if (!words_allowed) result.type.words.clear();
  const bool needs_words_out = !words_allowed && !value.type.words.empty();
  if (!emitter.ir.range(value.value).may_be_none() && !needs_words_out) return result;
  const std::string_view written = emitter.model.sources.text(span);
  if (value.type.base == Base::None) {
    throw Mistake(Code::WrongType, span, "This needs a value, and 'none' is not one.");
  }
  const ir::Range allowed = needs_words_out
                                ? result.type.range
                                : ir::Range{-ir::kNumberLimit, result.type.storage().high};
  result.value = emitter.check(
      value.value, emitter.ir.range(value.value).only_none() ? result.type.storage() : allowed,
      span, fmt::format("'{}' is ", written), emitter.model.vocabulary.format_of(value.type),
      " here, so it cannot be used.");
  return result;
}

std::pair<Typed, Typed> unify(Emitter& emitter, const Typed& a, const Typed& b, Span span) {
  const Vocabulary& vocabulary = emitter.model.vocabulary;
  const bool a_leads =
      a.type.base != Base::None && (a.type.base != Base::Word || !b.type.is_quantity());
  Type type = a_leads ? a.type : b.type;
  const Type& other = a_leads ? b.type : a.type;
  const bool joins = other.base == Base::None ||
                     (other.base == Base::Word && is_number_or_words(type)) ||
                     vocabulary.same_sort(type, other);
  if (!joins || type.base == Base::Pile) {
    std::string hint = advice_on_text(type, other) + advice_on_text(other, type);
    if (type.base == Base::Distance && other.base == Base::Distance) {
      hint = " They mix only if the ruleset gives a 'rate' between them.";
    }
    if (std::min(type.base, other.base) == Base::Number &&
        std::max(type.base, other.base) == Base::Distance) {
      hint = " Give the number its unit.";
    }
    throw Mistake(Code::WrongType, span, "This mixes {} with {}.{}", vocabulary.describe(a.type),
                  vocabulary.describe(b.type), hint);
  }
  for (const std::string& word : other.words) {
    if (!type.find_word(word)) type.words.push_back(word);
  }
  if (type.base == Base::Word) type = Type::one_of(type.words);
  if (type.is_quantity()) {
    const ir::Range numbers = numbers_of(emitter, a).joined(numbers_of(emitter, b));
    if (!numbers.only_none()) type.range = numbers;
  }
  Typed first{type, with_words_of(emitter, a, type, kMissingWord), a.throws};
  Typed second{type, with_words_of(emitter, b, type, kMissingWord), b.throws};
  first.type.range.optional = second.type.range.optional =
      emitter.ir.range(first.value).may_be_none() || emitter.ir.range(second.value).may_be_none();
  return {first, second};
}

}  // namespace muster
