// The chances of waiting games, as they are divided at draws and added where games merge.
#pragma once

#include <type_traits>
#include <utility>
#include <vector>

#include "runtime/solver/outcomes.h"

namespace muster::solver {

/// Exact weights are whole numbers over a denominator that every draw multiplies. A weight that
/// waits through draws is brought up to date only when it is next touched.
class WholeWeights {
 public:
  struct Weight {
    mpz_class numerator;
    size_t draws = 0;
  };

  /// Says that some game's outcomes at the next draw add up to the total.
  void expect(const mpz_class& total) {
    if (mpz_divisible_p(next_factor_.get_mpz_t(), total.get_mpz_t()) == 0) {
      mpz_lcm(next_factor_.get_mpz_t(), next_factor_.get_mpz_t(), total.get_mpz_t());
    }
  }

  void begin_draw() {
    denominator_ *= next_factor_;
    factors_.push_back(std::exchange(next_factor_, 1));
    ratios_.resize(1);
  }

  /// The weight of one of the `total` equal ways in which a game can go on.
  void divide(Weight& weight, const mpz_class& total) {
    if (weight.draws + 1 < factors_.size() || factors_.back() != total) {
      update(weight);
      mpz_divexact(weight.numerator.get_mpz_t(), weight.numerator.get_mpz_t(), total.get_mpz_t());
    }
    weight.draws = factors_.size();
  }

  void add(Weight& sum, const Weight& part, const mpz_class& ways) {
    update(sum);
    add_product(sum.numerator, part.numerator, ways);
  }

  mpq_class chance(Weight& weight) {
    update(weight);
    mpq_class fraction(weight.numerator, denominator_);
    fraction.canonicalize();
    return fraction;
  }

  /// Gives outcomes these weights, which add up to 1, in their lowest terms.
  void share_out(std::vector<Weight>& weights, Outcomes<mpq_class>& outcomes) {
    mpz_class common = denominator_;
    for (Weight& weight : weights) {
      update(weight);
      common = gcd(common, weight.numerator);
    }
    for (const Weight& weight : weights) outcomes.ways.emplace_back(weight.numerator / common);
    outcomes.total = denominator_ / common;
  }

  uint64_t bytes_each() const { return words_filled_by(denominator_) * sizeof(uint64_t); }
  static Weight one() { return {1, 0}; }

 private:
  void update(Weight& weight) {
    const size_t behind = factors_.size() - std::exchange(weight.draws, factors_.size());
    if (behind == 0 || weight.numerator == 0) return;
    while (ratios_.size() <= behind) {
      ratios_.emplace_back(ratios_.back() * factors_[factors_.size() - ratios_.size()]);
    }
    weight.numerator *= ratios_[behind];
  }

  mpz_class denominator_ = 1;
  mpz_class next_factor_ = 1;
  std::vector<mpz_class> factors_;
  /// The products of the last 0, 1, 2... factors, as far as they have been needed.
  std::vector<mpz_class> ratios_{1};
};

struct RealWeights {
  using Weight = double;

  static void expect(double /*total*/) {}
  static void begin_draw() {}
  static void divide(double& weight, double total) { weight /= total; }
  static void add(double& sum, double part, double ways) { sum += part * ways; }
  static double chance(double weight) { return weight; }
  static void share_out(const std::vector<double>& weights, Outcomes<double>& outcomes) {
    outcomes.ways = weights;
  }
  static uint64_t bytes_each() { return 0; }
  static double one() { return 1; }
};

template <class Number>
using WeightsFor = std::conditional_t<std::is_same_v<Number, double>, RealWeights, WholeWeights>;

}  // namespace muster::solver
