#include "runtime/solver/powers.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

#include "runtime/ir/evaluate.h"
#include "runtime/solver/state_set.h"

namespace muster::solver {
namespace {

/// Up to here each power is kept on the way, since a stack that loses dice will want it next.
constexpr int32_t kMostKeptInPassing = 128;
constexpr uint64_t kStepsToFoldOutcome = 10;
constexpr uint64_t kBytesToHoldWays = 32;

/// Each outcome has `above(n) / below(n)` times the ways of the one before, which is number n. Only
/// whole numbers need the first one's, and the total.
template <class Above, class Below>
void fill_by_ratios(Outcomes<mpq_class>& all, const Above& above, const Below& below) {
  for (int32_t at = 0; at + 1 < std::ssize(all.ways); ++at) {
    mpz_class& ways = all.ways[at + 1];
    ways = all.ways[at] * above(at);
    mpz_divexact(ways.get_mpz_t(), ways.get_mpz_t(), below(at).get_mpz_t());
  }
}

/// Outwards from the likeliest, since either end can be too small for a double.
template <class Above, class Below>
void fill_by_ratios(Outcomes<double>& all, const Above& above, const Below& below) {
  const auto last = static_cast<int32_t>(all.size()) - 1;
  int32_t likeliest = 0;
  while (likeliest < last && above(likeliest) > below(likeliest)) ++likeliest;
  all.ways[likeliest] = 1;
  for (int32_t at = likeliest; at < last; ++at)
    all.ways[at + 1] = all.ways[at] * above(at) / below(at);
  for (int32_t at = likeliest - 1; at >= 0; --at)
    all.ways[at] = all.ways[at + 1] * below(at) / above(at);
  all.total = std::accumulate(all.ways.begin(), all.ways.end(), 0.0);
}

/// Pays for outcomes whose ways have so many bits, before they are made.
void make_room(uint64_t outcomes, uint64_t bits, Work& work) {
  const uint64_t words = (bits / 64) + 1;
  if (outcomes * words * sizeof(uint64_t) > work.most_states() * kBytesPerState)
    throw TooManyStates();
  work.add(outcomes * (kStepsToFoldOutcome + words));
}

mpz_class choose(int32_t from, int32_t chosen) {
  mpz_class ways;
  mpz_bin_uiui(ways.get_mpz_t(), from, chosen);
  return ways;
}

}  // namespace

int32_t identity_of(ir::Op fold) {
  if (fold == ir::Op::Add) return 0;
  return fold == ir::Op::Maximum ? ir::kNone : std::numeric_limits<int32_t>::max();
}

template <class Number>
Outcomes<Number> hits_in_deal(int32_t dealt, int32_t own, int32_t in_pile, Work& work) {
  if (dealt <= 0) return {.values = {0}, .ways = {1}};
  using Ways = Outcomes<Number>::Ways;
  constexpr bool kIsExact = std::is_same_v<Ways, mpz_class>;
  const int32_t others = in_pile - own;
  const int32_t fewest = std::max(dealt - others, 0);
  Outcomes<Number> all{.values = std::vector<int32_t>(std::min(dealt, own) - fewest + 1)};
  std::iota(all.values.begin(), all.values.end(), fewest);
  const uint64_t bits = uint64_t{1} * dealt * std::bit_width(static_cast<uint32_t>(in_pile));
  make_room(all.values.size(), kIsExact ? bits : 0, work);
  all.ways.resize(all.values.size());
  if constexpr (kIsExact) {
    all.total = choose(in_pile, dealt);
    all.ways.front() = choose(own, fewest) * choose(others, dealt - fewest);
  }
  fill_by_ratios(
      all, [&](int32_t at) -> Ways { return Ways(own - fewest - at) * (dealt - fewest - at); },
      [&](int32_t at) -> Ways {
        return Ways(fewest + at + 1) * (others - dealt + fewest + at + 1);
      });
  return all;
}

template <class Number>
Outcomes<Number> capped(const Outcomes<Number>& hits, int32_t cap) {
  Outcomes<Number> fewer{.total = hits.total};
  for (size_t at = 0; at < hits.size(); ++at) {
    const int32_t value = std::min(hits.values[at], cap);
    if (fewer.values.empty() || fewer.values.back() != value) {
      fewer.values.push_back(value);
      fewer.ways.emplace_back();
    }
    fewer.ways.back() += hits.ways[at];
  }
  return fewer;
}

template <class Number>
Powers<Number>::Powers(Outcomes<Number> term, std::vector<ir::Op> folds)
    : term_(std::move(term)), folds_(std::move(folds)) {
  Outcomes<Number> of_none{.width = folds_.size(), .ways = {1}};
  std::ranges::transform(folds_, std::back_inserter(of_none.values), identity_of);
  keep(0, std::move(of_none));
}

template <class Number>
Powers<Number> Powers<Number>::of_hits(int32_t ways, int32_t total) {
  if (ways >= total || ways == 0) {
    return {{.values = {ways == 0 ? 0 : 1}, .ways = {1}}, {ir::Op::Add}};
  }
  const int32_t common = std::gcd(ways, total);
  Outcomes<Number> term{.values = {0, 1}};
  term.ways.emplace_back((total - ways) / common);
  term.ways.emplace_back(ways / common);
  term.total = term.ways[0] + term.ways[1];
  return {std::move(term), {ir::Op::Add}};
}

template <class Number>
const Outcomes<Number>& Powers<Number>::of(int32_t count, Work& work) {
  const auto nearest = std::prev(known_.upper_bound(count));
  if (nearest->first == count) return nearest->second;
  const bool only_adds = std::ranges::count(folds_, ir::Op::Add) == std::ssize(folds_);
  if (term_.size() == 2 && only_adds) return keep(count, binomial(count, work));

  const Outcomes<Number>* fewer = &nearest->second;
  Outcomes<Number> passing;
  for (int32_t next = nearest->first + 1; next < count; ++next) {
    passing = with_one_more(*fewer, work);
    fewer = next <= kMostKeptInPassing ? &keep(next, std::exchange(passing, {})) : &passing;
  }
  return keep(count, with_one_more(*fewer, work));
}

template <class Number>
Outcomes<Number> Powers<Number>::binomial(int32_t count, Work& work) const {
  Outcomes<Number> all{.width = term_.width};
  using Ways = Outcomes<Number>::Ways;
  all.ways.resize(count + 1);
  if constexpr (std::is_same_v<Ways, mpz_class>) {
    make_room(all.size(), count * uint64_t{mpz_sizeinbase(term_.total.get_mpz_t(), 2)}, work);
    mpz_pow_ui(all.total.get_mpz_t(), term_.total.get_mpz_t(), count);
    mpz_pow_ui(all.ways[0].get_mpz_t(), term_.ways[0].get_mpz_t(), count);
  } else {
    make_room(all.size(), 0, work);
  }
  fill_by_ratios(
      all, [&](int32_t hits) -> Ways { return term_.ways[1] * (count - hits); },
      [&](int32_t hits) -> Ways { return term_.ways[0] * (hits + 1); });
  all.values.reserve(all.size() * all.width);
  for (int64_t hits = 0; hits <= count; ++hits) {
    for (size_t at = 0; at < all.width; ++at) {
      all.values.push_back(
          ir::saturate(((count - hits) * term_.row(0)[at]) + (hits * term_.row(1)[at])));
    }
  }
  return all;
}

template <class Number>
Outcomes<Number> Powers<Number>::with_one_more(const Outcomes<Number>& fewer, Work& work) const {
  Outcomes<Number> more{.width = term_.width};
  more.total = fewer.total * term_.total;
  const uint64_t words = words_in(more.total) + more.width;
  StateSet rows(more.width);
  std::vector<int32_t> row(more.width);
  for (size_t old = 0; old < fewer.size(); ++old) {
    work.add(term_.size() * (kStepsToFoldOutcome + words));
    for (size_t added = 0; added < term_.size(); ++added) {
      for (size_t at = 0; at < row.size(); ++at) {
        row[at] = ir::evaluate(folds_[at], fewer.row(old)[at], term_.row(added)[at]);
      }
      const size_t number = rows.insert(row);
      if (number == more.size()) {
        more.values.insert(more.values.end(), row.begin(), row.end());
        more.ways.emplace_back();
      }
      add_product(more.ways[number], fewer.ways[old], term_.ways[added]);
    }
    if (more.size() > work.most_states() ||
        more.size() * words * sizeof(uint64_t) > work.most_states() * kBytesPerState) {
      throw TooManyStates();
    }
  }
  if constexpr (std::is_same_v<Number, double>) {
    for (double& ways : more.ways) ways /= more.total;
    more.total = 1;
  }
  return more;
}

template <class Number>
const Outcomes<Number>& Powers<Number>::keep(int32_t count, Outcomes<Number> outcomes) {
  bytes_ += outcomes.size() * (kBytesToHoldWays + (outcomes.width * sizeof(int32_t)) +
                               (words_in(outcomes.total) * sizeof(uint64_t)));
  return known_.emplace(count, std::move(outcomes)).first->second;
}

template Outcomes<double> hits_in_deal(int32_t, int32_t, int32_t, Work&);
template Outcomes<mpq_class> hits_in_deal(int32_t, int32_t, int32_t, Work&);
template Outcomes<double> capped(const Outcomes<double>&, int32_t);
template Outcomes<mpq_class> capped(const Outcomes<mpq_class>&, int32_t);
template class Powers<double>;
template class Powers<mpq_class>;

}  // namespace muster::solver
