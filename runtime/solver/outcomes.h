#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

namespace muster::solver {

/// How something that chance decides can turn out. `Number` is `double` or `mpq_class`.
template <class Number>
struct Outcomes {
  using Ways = std::conditional_t<std::is_same_v<Number, double>, double, mpz_class>;

  size_t size() const { return ways.size(); }
  std::span<const int32_t> row(size_t number) const {
    return std::span(values).subspan(number * width, width);
  }

  /// The values in one outcome.
  size_t width = 1;
  std::vector<int32_t> values;
  /// The chance of each is its share of the total.
  std::vector<Ways> ways;
  Ways total = 1;
};

/// Limits are counted in words of 64 bits, even where GMP's own have 32.
inline uint64_t words_filled_by(const mpz_class& number) {
  return ((mpz_size(number.get_mpz_t()) * sizeof(mp_limb_t)) + 7) / sizeof(uint64_t);
}

/// The words that one takes up, and so about the steps of adding it.
inline uint64_t words_in(double /*ways*/) { return 1; }
inline uint64_t words_in(const mpz_class& ways) { return words_filled_by(ways) + 1; }

inline void add_product(double& sum, double a, double b) { sum += a * b; }
inline void add_product(mpz_class& sum, const mpz_class& a, const mpz_class& b) {
  mpz_addmul(sum.get_mpz_t(), a.get_mpz_t(), b.get_mpz_t());
}

}  // namespace muster::solver
