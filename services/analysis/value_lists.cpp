#include "services/analysis/value_lists.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "compiler/check/cells.h"
#include "compiler/check/moments.h"
#include "compiler/check/units.h"
#include "compiler/compose/part_names.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

size_t sign_length(std::string_view text) {
  constexpr std::string_view kMinus = "\u2212";
  if (text.starts_with(kMinus)) return kMinus.size();
  return text.starts_with('-') || text.starts_with('+') ? 1 : 0;
}

/// A value as its numbers, and the texts before, between and after them.
struct Figures {
  explicit Figures(std::string_view text) : texts(1) {
    for (size_t at = 0; at < text.size();) {
      const size_t first = at == 0 ? sign_length(text) : at;
      const size_t end = std::min(text.find_first_not_of("0123456789.", first), text.size());
      const auto number = first < end ? read_hundredths(text.substr(at, end - at)) : std::nullopt;
      if (!number) {
        texts.back() += text[at++];
        continue;
      }
      numbers.push_back(*number);
      widths.push_back(static_cast<size_t>(padded_width(text.substr(first, end - first))));
      texts.emplace_back();
      at = end;
    }
  }

  /// Makes `12` into `12-12`, to stand at one end of a range whose other is a band.
  void widen_like(const Figures& other) {
    const bool is_band = other.numbers.size() == 2 && other.texts.front().empty() &&
                         is_among(trimmed(other.texts[1]), {"-", "\u2013", "to"});
    if (numbers.size() != 1 || !is_band) return;
    numbers.push_back(numbers.front());
    widths.push_back(widths.front());
    texts.insert(texts.begin() + 1, other.texts[1]);
  }

  /// The first end can leave off its unit, or have it in the singular.
  bool leads_to(const Figures& last) const {
    return !numbers.empty() && numbers.size() == last.numbers.size() &&
           std::equal(texts.begin(), texts.end() - 1, last.texts.begin()) &&
           trimmed(last.texts.back()).starts_with(trimmed(texts.back()));
  }

  std::string spelt() const {
    std::string text = texts.front();
    for (size_t at = 0; at < numbers.size(); ++at) {
      text += numbers[at] % 100 == 0
                  ? fmt::format("{:0{}}", numbers[at] / 100, std::max<size_t>(widths[at], 1))
                  : fmt::format("{}", static_cast<double>(numbers[at]) / 100);
      text += texts[at + 1];
    }
    return text;
  }

  std::vector<std::string> texts;
  std::vector<int64_t> numbers;
  /// Of those that have a zero in front.
  std::vector<size_t> widths;
};

/// Whether two values are really one number, such as 1,000.
bool ends_in_thousands(std::string_view before, std::string_view after) {
  return is_digits(before) && before.size() < 3 && !before.starts_with('0') && is_digits(after) &&
         after.size() == 3 && after.starts_with('0');
}

std::optional<Moment> moment_if_any(std::string_view text, bool only_if_plain) {
  try {
    const Name name{std::string(trimmed(text)), {}};
    return only_if_plain ? Moment::read_if_plain(name) : Moment::read(name);
  } catch (const Mistake&) {
    return std::nullopt;
  }
}

class ValueListReader {
 public:
  ValueListReader(const CompiledRules& rules, const Sources& sources, Span list,
                  const std::optional<Type>& type)
      : rules_(&rules), sources_(&sources), list_(list), type_(type) {}

  std::vector<std::string> read() {
    for (const std::string_view item : items()) {
      const std::string_view inner = unquoted(item);
      const bool is_shielded = inner != item && (inner.find(',') != kNowhere || has_dots(inner));
      if (is_shielded || !has_dots(item)) {
        values_.emplace_back(is_shielded ? inner : item);
      } else {
        add_range(item);
      }
    }
    return std::move(values_);
  }

 private:
  static bool has_dots(std::string_view text) { return text.find("..") != kNowhere; }
  bool is_of(Type::Base base) const { return type_ && type_->base == base; }
  bool has_room() const { return std::ssize(values_) <= kMostRuns; }

  /// The first comma that is in no brackets, and in no quotation that starts the text.
  static size_t find_comma(std::string_view text) {
    const size_t start = text.find_first_not_of(' ');
    size_t at = start != kNowhere && text[start] == '"' ? text.find('"', start + 1) : 0;
    int32_t depth = 0;
    for (at = at == kNowhere ? 0 : at; at < text.size(); ++at) {
      if (text[at] == ',' && depth <= 0) break;
      if (text[at] == '(' || text[at] == '{') ++depth;
      if (text[at] == ')' || text[at] == '}') --depth;
    }
    return at;
  }

  /// As in "9 AM, 2 July", where the comma separates nothing.
  bool is_date_of(std::string_view before, std::string_view after) const {
    if (type_ && !is_of(Type::Base::Time)) return false;
    const auto time = moment_if_any(before, !type_);
    const auto date = moment_if_any(after.substr(0, after.find(" by ")), false);
    return time && !time->date && !time->day && date && !date->has_time;
  }

  std::vector<std::string_view> items() const {
    std::vector<std::string_view> found;
    for (std::string_view rest = sources_->text(list_); !rest.empty();) {
      const std::string_view item = rest.substr(0, find_comma(rest));
      rest.remove_prefix(std::min(item.size() + 1, rest.size()));
      std::string_view before = found.empty() ? "" : found.back();
      if (has_dots(before)) before.remove_prefix(before.rfind("..") + 2);
      const std::string_view after = item.substr(0, item.find(".."));
      if (ends_in_thousands(before, after)) {
        throw Mistake(Code::BadOption, list_,
                      "Commas separate the values of a sweep, so write {0},{1} as {0}{1}.", before,
                      after);
      }
      if (is_date_of(before, after)) {
        found.back() = trimmed({found.back().begin(), item.end()});
      } else {
        found.push_back(trimmed(item));
      }
    }
    return found;
  }

  void add_range(std::string_view item) {
    range_ = sources_->span_of(list_, item);
    const size_t dots = item.find("..");
    const std::string_view from = trimmed(item.substr(0, dots));
    std::string_view to = trimmed(item.substr(dots + 2));
    std::string_view step;
    for (const std::string_view word : {" by ", " step "}) {
      if (const size_t at = to.find(word); at != kNowhere) {
        step = trimmed(to.substr(at + word.size()));
        to = trimmed(to.substr(0, at));
      }
    }
    const auto are_both = [&](const Type& type) {
      return value_if_any(*rules_, from, type) && value_if_any(*rules_, to, type);
    };
    const bool are_times =
        type_ ? is_of(Type::Base::Time) : moment_if_any(from, true) && moment_if_any(to, true);
    if (are_times) {
      add_times(from, to, step);
    } else if ((!type_ || is_of(Type::Base::Duration)) && are_both(Type::duration())) {
      add_lengths(read(from, Type::duration()), read(to, Type::duration()), step);
    } else if (type_ && (is_of(Type::Base::Word) || is_of(Type::Base::YesNo)) && step.empty()) {
      add_steps(read(from, *type_), read(to, *type_), 1, *type_);
    } else {
      add_figures(from, to, step);
    }
  }

  int32_t read(std::string_view text, const Type& type) const {
    try {
      return rules_->glossary().read(text, type.or_none(false), "This");
    } catch (const Mistake& mistake) {
      throw Mistake(Code::BadOption, sources_->span_of(list_, text), "{}", mistake.what());
    }
  }

  void add_steps(int32_t from, int32_t to, int32_t step, const Type& type) {
    if (step <= 0) throw Mistake(Code::BadOption, range_, "A step has to be more than nothing.");
    for (int64_t moved = 0; moved <= std::abs(int64_t{to} - from) && has_room(); moved += step) {
      values_.push_back(
          rules_->spell(type, static_cast<int32_t>(from + (to < from ? -moved : moved))));
    }
  }

  /// With no step, they are the times at which turns start.
  void add_times(std::string_view first, std::string_view last, std::string_view step) {
    const int32_t from = read(first, Type::time());
    const int32_t to = read(last, Type::time());
    const std::vector<int32_t>& starts = rules_->program().calendar.turn_starts;
    if (!step.empty()) {
      add_steps(from, to, read(step, Type::duration()), Type::time());
      return;
    }
    if (starts.empty()) {
      throw Mistake(Code::BadOption, range_,
                    "Say how far apart the times are, as in 9 AM..1 PM by 30 minutes.");
    }
    values_.push_back(rules_->spell(Type::time(), from));
    const auto second = std::ssize(values_);
    for (const int32_t start : starts) {
      if (std::min(from, to) < start && start < std::max(from, to))
        values_.push_back(rules_->spell(Type::time(), start));
    }
    if (to < from) std::reverse(values_.begin() + second, values_.end());
    if (to != from) values_.push_back(rules_->spell(Type::time(), to));
  }

  /// With no step, they go in the largest of days, hours and parts of an hour that fits both ends.
  void add_lengths(int32_t from, int32_t to, std::string_view step) {
    constexpr int32_t kHour = 60;
    const int32_t common = std::gcd(from, to);
    const int32_t usual = common % kMinutesPerDay == 0 ? kMinutesPerDay : std::gcd(common, kHour);
    add_steps(from, to, step.empty() ? usual : read(step, Type::duration()), Type::duration());
  }

  void add_figures(std::string_view from, std::string_view to, std::string_view step_text) {
    Figures first(from);
    Figures last(to);
    const bool has_unit_once = first.texts.back() != last.texts.back();
    first.widen_like(last);
    last.widen_like(first);
    if (!first.leads_to(last)) {
      throw Mistake(Code::BadOption, range_,
                    "The ends of a range differ only in their numbers, as in 2..6, 3+..5+, "
                    "8-12..11-12 or 20cm..40cm by 5. Other values go in a list, with commas.");
    }
    int64_t change = 0;
    for (size_t at = 0; at < first.numbers.size(); ++at) {
      const int64_t own = last.numbers[at] - first.numbers[at];
      if (own != 0 && change != 0 && own != change) {
        throw Mistake(Code::BadOption, range_,
                      "In a range, one end of a band moves, or both move as far as each other.");
      }
      if (own != 0) change = own;
    }
    const int64_t distance = std::abs(change);
    const int64_t direction = change < 0 ? -1 : 1;
    const int64_t step = read_step(step_text, last, distance);
    for (int64_t moved = 0; moved <= distance && has_room(); moved += step) {
      Figures between = first;
      between.texts = last.texts;
      for (size_t at = 0; at < first.numbers.size(); ++at)
        between.numbers[at] += first.numbers[at] == last.numbers[at] ? 0 : direction * moved;
      // A band of one value is kept as it was typed, which is as a single number.
      const bool has_closed =
          between.numbers.size() == 2 && between.numbers[0] == between.numbers[1];
      const std::string_view typed = moved == 0 && !has_unit_once ? from : to;
      const bool is_end = (moved == 0 && !has_unit_once) || moved == distance;
      values_.push_back(has_closed && is_end ? std::string(typed) : between.spelt());
    }
  }

  int64_t read_step(std::string_view text, const Figures& last, int64_t distance) const {
    if (text.empty() && distance % 100 != 0) {
      throw Mistake(Code::BadOption, range_,
                    "A range goes in steps of one. For others, write it like 1..2.5 by 0.5.");
    }
    if (text.empty()) return 100;
    const Figures step(text);
    const bool is_in_its_unit = trimmed(last.texts.back()).starts_with(trimmed(step.texts.back()));
    if (step.numbers.size() != 1 || step.numbers[0] <= 0 || !step.texts[0].empty() ||
        !is_in_its_unit) {
      throw Mistake(Code::BadOption, sources_->span_of(list_, text),
                    "A step is a number above 0, in the unit of its range.");
    }
    return step.numbers.front();
  }

  const CompiledRules* rules_;
  const Sources* sources_;
  Span list_;
  std::optional<Type> type_;
  /// The range in hand.
  Span range_;
  std::vector<std::string> values_;
};

}  // namespace

std::vector<std::string> read_value_list(const CompiledRules& rules, const Sources& sources,
                                         Span list, const std::optional<Type>& type) {
  return ValueListReader(rules, sources, list, type).read();
}

std::vector<int64_t> numbers_in(std::string_view value) { return Figures(value).numbers; }

std::optional<int32_t> value_if_any(const CompiledRules& rules, std::string_view text,
                                    const Type& type) {
  try {
    return rules.glossary().read(text, type, "This");
  } catch (const Mistake&) {
    return std::nullopt;
  }
}

}  // namespace muster
