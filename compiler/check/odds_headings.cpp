#include "compiler/check/odds_headings.h"

#include <algorithm>
#include <numeric>

#include "compiler/check/cells.h"
#include "compiler/check/units.h"
#include "compiler/source/text.h"

namespace muster {
namespace {

struct Ratio {
  OddsColumn column;
  bool takes_higher = false;
  /// Whether it might be a time such as 1:30, or a range such as 1-2.
  bool may_be_other = false;
};

std::optional<Ratio> read_ratio(const Name& heading) {
  constexpr int64_t kLargestPart = 1'000;
  const std::optional<Pattern::Term> open = Pattern::open_term(heading.text);
  const std::string text = open ? open->low + open->high : heading.text;
  for (const std::string_view link : {":", "/", " to ", "\u2013", "-"}) {
    const size_t at = text.find(link);
    if (at == std::string::npos) continue;
    const auto hundredths = [](std::string side) {
      std::ranges::replace(side, ',', '.');
      return read_hundredths(trimmed(side)).value_or(0);
    };
    const std::string second(trimmed(text.substr(at + link.size())));
    const int64_t attack = hundredths(text.substr(0, at));
    const int64_t defence = hundredths(second);
    if (std::min(attack, defence) <= 0) return std::nullopt;
    const int64_t common = std::gcd(attack, defence);
    if (std::max(attack, defence) / common > kLargestPart) return std::nullopt;
    return Ratio{{static_cast<int32_t>(attack / common), static_cast<int32_t>(defence / common),
                  open && open->excludes_end, open && open->low.empty()},
                 open && open->high.empty(),
                 link == ":" ? second.size() == 2 : link != "/" && attack <= defence};
  }
  return std::nullopt;
}

/// Orders the columns, where '<2:1' comes before '2:1', and that before '>2:1'.
std::strong_ordering compare_odds(const OddsColumn& a, const OddsColumn& b) {
  const auto lean = [](const OddsColumn& column) {
    return (column.takes_lower ? -1 : 1) * (column.excludes_own ? 1 : 0);
  };
  return std::pair(int64_t{a.attack} * b.defence, lean(a)) <=>
         std::pair(int64_t{b.attack} * a.defence, lean(b));
}

}  // namespace

bool are_odds(const std::vector<Name>& headings) {
  size_t ratios = 0;
  size_t from_one = 0;
  bool is_plain = false;
  for (const Name& heading : headings) {
    const std::optional<Ratio> ratio = read_ratio(heading);
    ratios += ratio ? 1 : 0;
    from_one += ratio && heading.text.starts_with("1-") ? 1 : 0;
    is_plain |= ratio && !ratio->may_be_other;
  }
  // One range that runs backwards among others is a slip, which its own message explains.
  const auto has_colon = [](const Name& heading) {
    return heading.text.find(':') != std::string::npos;
  };
  const auto is_to_one = [](const Name& heading) {
    const std::optional<Ratio> ratio = read_ratio(heading);
    return ratio && ratio->column.defence == 1;
  };
  const bool are_all_ratios = ratios == headings.size();
  if (std::ranges::any_of(headings, has_colon)) return is_plain && ratios * 2 > headings.size();
  return are_all_ratios && (is_plain || from_one > 1) && std::ranges::any_of(headings, is_to_one);
}

std::vector<OddsColumn> read_odds(const std::vector<Name>& headings) {
  std::vector<Ratio> ratios;
  for (const Name& heading : headings) {
    if (heading && std::ranges::none_of(heading.text, is_digit)) continue;
    const std::optional<Ratio> ratio = read_ratio(heading);
    if (!ratio) {
      throw Mistake(Code::BadValue, heading.span,
                    "The other headings are odds such as 3:1, and '{}' is not.", heading.text);
    }
    ratios.push_back(*ratio);
    ratios.back().column.heading = static_cast<int32_t>(&heading - headings.data());
  }
  std::ranges::sort(ratios, [](const Ratio& a, const Ratio& b) {
    const auto order = compare_odds(a.column, b.column);
    return order == 0 ? a.column.heading < b.column.heading : order < 0;
  });
  std::vector<OddsColumn> columns{ratios.front().column};
  for (size_t at = 1; at < ratios.size(); ++at) {
    const OddsColumn& lower = ratios[at - 1].column;
    const OddsColumn& higher = ratios[at].column;
    const Name& first = headings[lower.heading];
    const Name& second = headings[higher.heading];
    if (ratios[at - 1].takes_higher || higher.takes_lower || compare_odds(lower, higher) == 0) {
      throw Mistake(Code::Overlap, second.span, "'{}' and '{}' overlap.", first.text, second.text)
          .with_note(first.span, "The other is here.");
    }
    if (lower.takes_lower && lower.excludes_own &&
        compare_odds({lower.attack, lower.defence}, higher) != 0) {
      throw Mistake(Code::Gap, first.span, "Nothing covers the odds between '{}' and '{}'.",
                    first.text, second.text);
    }
    columns.push_back(higher);
  }
  return columns;
}

}  // namespace muster
