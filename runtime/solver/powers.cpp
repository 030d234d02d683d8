#include "runtime/solver/powers.h"

#include <algorithm>
#include <cmath>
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

void fill_binomial(Outcomes<mpq_class>& all, const Outcomes<mpq_class>& term, int32_t count) {
  mpz_pow_ui(all.total.get_mpz_t(), term.total.get_mpz_t(), count);
  mpz_pow_ui(all.ways[0].get_mpz_t(), term.ways[0].get_mpz_t(), count);
  mpz_class divisor;
  for (int32_t hits = 1; hits <= count; ++hits) {
    mpz_class& ways = all.ways[hits];
    ways = all.ways[hits - 1] * term.ways[1];
    ways *= count - hits + 1;
    divisor = term.ways[0] * hits;
    mpz_divexact(ways.get_mpz_t(), ways.get_mpz_t(), divisor.get_mpz_t());
  }
}

/// Outwards from the likeliest, since either end can be too small for a double.
void fill_binomial(Outcomes<double>& all, const Outcomes<double>& term, int32_t count) {
  const double miss = term.ways[0];
  const double hit = term.ways[1];
  const auto likeliest = std::min(static_cast<int32_t>((count + 1) * hit / (hit + miss)), count);
  all.ways[likeliest] = 1;
  for (int32_t hits = likeliest + 1; hits <= count; ++hits) {
    all.ways[hits] = all.ways[hits - 1] * (hit * (count - hits + 1)) / (miss * hits);
  }
  for (int32_t hits = likeliest; hits > 0; --hits) {
    all.ways[hits - 1] = all.ways[hits] * (miss * hits) / (hit * (count - hits + 1));
  }
  all.total = std::accumulate(all.ways.begin(), all.ways.end(), 0.0);
}

}  // namespace

int32_t identity_of(ir::Op fold) {
  if (fold == ir::Op::Add) return 0;
  return fold == ir::Op::Maximum ? ir::kNone : std::numeric_limits<int32_t>::max();
}

template <class Number>
Outcomes<Number> hits_in_deal(int32_t dealt, int32_t own, int32_t in_pile, Work& work) {
  if (dealt <= 0) return {.values = {0}, .ways = {1}};
  const auto choose = [&](int32_t from, int32_t chosen) {
    mpz_class ways;
    mpz_bin_uiui(ways.get_mpz_t(), from, chosen);
    work.add(kStepsToFoldOutcome * words_in(ways) * words_in(ways));
    return ways;
  };
  const mpz_class total = choose(in_pile, dealt);
  Outcomes<Number> all;
  for (int32_t hits = std::max(dealt - (in_pile - own), 0); hits <= std::min(dealt, own); ++hits) {
    all.values.push_back(hits);
    const mpz_class ways = choose(own, hits) * choose(in_pile - own, dealt - hits);
    if constexpr (std::is_same_v<Number, double>) {
      all.ways.push_back(mpq_class(ways, total).get_d());
    } else {
      all.ways.push_back(ways);
      all.total = total;
    }
  }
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
  all.ways.resize(count + 1);
  fill_binomial(all, term_, count);
  work.add(all.size() * (kStepsToFoldOutcome + words_in(all.total)));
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
