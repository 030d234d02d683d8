#include "tests/support/random_pools.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <random>
#include <vector>

#include "tests/support/random_pool_phrases.h"

namespace muster::testing {
namespace {

class PoolWriter {
 public:
  explicit PoolWriter(uint32_t seed) : random_(seed) {
    if (seed % 5 < 2 || seed % 5 == 4) themes_.emplace_back("dice");
    if (seed % 5 >= 2) themes_.emplace_back("cards");
    may_fault_ = below(4) == 0;
  }

  RandomPools write() {
    const uint32_t turns = 1 + (below(2) * below(3));
    const bool has_sides = below(5) == 0;
    RandomPools made;
    made.rules = fmt::format("sides Red, Blue\nphases{}: early, late\nplay {} turns\n",
                             has_sides ? " for each side" : "", turns);
    made.rules += surely("<declarations>");
    // With no chance to spend, the measures and the condition only look.
    for (uint32_t measure = 0; measure < 3; ++measure)
      made.rules += surely(fmt::format("measure own{} = <measure>\n", measure));
    if (below(4) == 0) made.given = surely("<given>");
    for (const std::string& theme : themes_) made.rules += surely("<" + theme + " measures>");

    bits_left_ = kMostBits;
    for (int rule = 0; rule < 4 && bits_left_ > 1; ++rule) {
      const bool is_in_turn = rule == 0 || below(3) > 0;
      // Positions merge between steps, so a later turn adds less than the first.
      runs_ = is_in_turn ? std::pow(turns * (has_sides ? 2 : 1), 0.8) : 1;
      in_hand_.clear();
      if (is_in_turn && has_sides) in_hand_.push_back({"side", "this side"});
      if (is_in_turn) in_hand_.push_back({"turn", "turn"});
      const std::string phase = surely(is_in_turn ? "<phase>" : "<end>");
      made.rules +=
          fmt::format("rule rule{} in {} {{\n{}\n}}\n", rule, phase, statement_of_chance());
    }
    return made;
  }

 private:
  /// Of chance in a whole game, if every condition held.
  static constexpr double kMostBits = 16;
  static constexpr int kDepth = 3;
  static constexpr int kTries = 6;

  struct Named {
    std::string sort;
    std::string name;
  };

  uint32_t below(size_t count) { return random_() % count; }

  std::string surely(const std::string& text, int depth = 1) {
    for (;;) {
      if (auto expanded = expand(text, depth)) return *expanded;
    }
  }

  std::string statement_of_chance() {
    const double before = bits_left_;
    std::string text = surely("<do>", kDepth);
    for (int more = 0; more < kTries && before - bits_left_ < 2; ++more)
      text += "\n" + surely("<do>", kDepth);
    return text;
  }

  /// The phrases of a theme are taken more often than those that any ruleset can have.
  const std::vector<PoolPhrase>& phrases_for(const std::string& sort) {
    const auto& all = pool_phrases();
    const auto themed = all.find(themes_[below(themes_.size())] + " " + sort);
    const auto risky = all.find("risky " + sort);
    if (may_fault_ && risky != all.end() && below(6) == 0) return risky->second;
    return themed != all.end() && (!all.contains(sort) || below(3) > 0) ? themed->second
                                                                        : all.at(sort);
  }

  std::optional<std::string> phrase(const std::string& sort, int depth) {
    const bool nests = sort == "do" || sort == "test" || sort == "number";
    for (int tries = 0; tries < kTries && depth >= (nests ? -1 : -2); ++tries) {
      const std::vector<PoolPhrase>& phrases = phrases_for(sort);
      const PoolPhrase& chosen = phrases[below(phrases.size())];
      const double bits = bits_left_;
      const double runs = runs_;
      bits_left_ -= runs * std::log2(chosen.outcomes);
      runs_ *= chosen.runs;
      auto text = bits_left_ < 0 ? std::nullopt : expand(chosen.text, depth - (nests ? 1 : 0));
      runs_ = runs;
      if (text) return text;
      bits_left_ = bits;
    }
    return std::nullopt;
  }

  std::optional<std::string> name_in_hand(const std::string& sort) {
    std::vector<std::string> names;
    for (const Named& named : in_hand_) {
      if (named.sort == sort) names.push_back(named.name);
    }
    if (names.empty()) return std::nullopt;
    return below(2) == 0 ? names.back() : names[below(names.size())];
  }

  std::optional<std::string> part(const std::string& tag, int depth, std::vector<Named>& declared) {
    if (tag.front() == '=') return name_in_hand(tag.substr(1));
    if (tag.front() == '+') {
      declared.push_back({tag.substr(1), fmt::format("{}{}", tag.substr(1), ++names_)});
      return declared.back().name;
    }
    if (tag.size() == 3 && tag[1] == '-')
      return std::to_string(tag[0] - '0' + below(tag[2] - tag[0] + 1));
    return phrase(tag, depth);
  }

  std::optional<std::string> expand(std::string_view pattern, int depth) {
    const size_t outside = in_hand_.size();
    std::vector<Named> declared;
    std::optional<std::string> text = "";
    for (size_t at = 0; text && at < pattern.size(); ++at) {
      if (pattern[at] == '\n') {
        in_hand_.insert(in_hand_.end(), declared.begin(), declared.end());
        declared.clear();
      }
      if (pattern[at] != '<') {
        *text += pattern[at];
        continue;
      }
      const size_t end = pattern.find('>', at);
      const auto filled = part(std::string(pattern.substr(at + 1, end - at - 1)), depth, declared);
      text = filled ? std::optional(*text + *filled) : std::nullopt;
      at = end;
    }
    in_hand_.resize(outside);
    return text;
  }

  std::mt19937 random_;
  std::vector<std::string> themes_;
  bool may_fault_ = false;
  std::vector<Named> in_hand_;
  uint32_t names_ = 0;
  /// How often the code in hand can run in one game, and the chance that is still to be spent.
  double runs_ = 1;
  double bits_left_ = 0;
};

}  // namespace

RandomPools random_pools(uint32_t seed) { return PoolWriter(seed).write(); }

}  // namespace muster::testing
