// Each form of chance is exactly uniform: its words are shared out evenly among its throws, and its
// throws among the ways that real dice fall.
#include <gmock/gmock.h>

#include <utility>

#include "runtime/game/stream.h"
#include "tests/support/enumeration.h"
#include "tests/support/rules.h"

namespace muster::testing {
namespace {

constexpr uint64_t kWords = uint64_t{1} << 32U;

/// Gives one word, and after it one that nothing turns down.
struct OneWord {
  uint32_t next_word() { return taken++ == 0 ? word : 0x7FFF'FFFF; }

  uint32_t word;
  int taken = 0;
};

/// What a word gives, or nothing if it is turned down.
template <class Draw>
std::optional<uint64_t> outcome_of(uint64_t word, const Draw& draw) {
  OneWord stream{static_cast<uint32_t>(word)};
  const uint64_t outcome = draw(stream);
  return stream.taken == 1 ? std::optional(outcome) : std::nullopt;
}

/// A higher word never gives a lower throw, so the ends of each run of words settle all of it.
bool shares_words_evenly(const ir::Dice& dice) {
  const auto draw = [&](OneWord& stream) { return next_throw(stream, dice); };
  const uint64_t each = kWords / dice.throws();
  bool is_even = true;
  for (uint64_t number = 0; std::cmp_less(number, dice.throws()); ++number) {
    is_even &= outcome_of(number * each, draw) == number &&
               outcome_of(((number + 1) * each) - 1, draw) == number;
  }
  for (uint64_t spare = each * dice.throws(); spare < kWords; ++spare)
    is_even &= !outcome_of(spare, draw);
  return is_even;
}

using Faces = std::vector<int32_t>;

Faces one_to(int32_t highest, int32_t step = 1) {
  Faces faces(highest);
  for (int32_t face = 0; face < highest; ++face) faces[face] = (face + 1) * step;
  return faces;
}

Fractions total_of(const std::vector<Faces>& dice) {
  Fractions totals{{0, 1}};
  for (const Faces& faces : dice) {
    Fractions next;
    for (const auto& [total, chance] : totals) {
      for (const int32_t face : faces) next[total + face] += chance / faces.size();
    }
    totals = next;
  }
  return totals;
}

struct Form {
  std::string name;
  std::string rules;
  std::vector<Faces> dice;
};

std::vector<Form> forms() {
  const auto rolling = [](const std::string& dice) { return "rule r { n = " + dice + " }"; };
  const Faces d6 = one_to(6);
  return {
      {"d2", rolling("d2"), {one_to(2)}},
      {"d6", rolling("d6"), {d6}},
      {"d100", rolling("d100"), {one_to(100)}},
      {"most_spare_words", rolling("d65175"), {one_to(65175)}},
      {"most_faces", rolling("d65536"), {one_to(65536)}},
      {"d66", rolling("d66"), {one_to(6, 10), d6}},
      {"three_d6", rolling("3d6"), {d6, d6, d6}},
      {"split_pool", rolling("2d257"), {one_to(257), one_to(257)}},
      {"counted_pool", rolling("(turn + 2) d6"), {d6, d6, d6}},
      {"faces", "rule r { let t = roll 2d6\nn = 10 * t.first + t.second }", {one_to(6, 10), d6}},
      {"except", rolling("2d3 except 4"), {{2, 3, 3, 5, 5, 6}}},
      {"own_faces", "dice average = 2, 3, 3, 4, 4, 5\n" + rolling("average"), {{2, 3, 3, 4, 4, 5}}},
      {"chance",
       "event e\nrule r when e { n = 1 }\nassume e, with chance 2 in 7",
       {{1, 1, 0, 0, 0, 0, 0}}},
      {"card",
       "deck p { a: 2, b: 1 }\n" + rolling("if (draw from p) is a then 1 else 0"),
       {{1, 1, 0}}},
      {"pick", rolling("(random 1 to 7) otherwise 0"), {one_to(7)}}};
}

class EachForm : public ::testing::TestWithParam<Form> {};

TEST_P(EachForm, IsExactlyUniform) {
  const Rules rules =
      Rules::from_text("play 1 turn\ntrack n: number = 0\nmeasure n = n\n" + GetParam().rules);
  for (const ir::Dice& dice : rules.program().dice) EXPECT_TRUE(shares_words_evenly(dice));
  EXPECT_TRUE(enumerate(rules.program(), 300'000)->measures.at(0).at(0) ==
              total_of(GetParam().dice));
}

INSTANTIATE_TEST_SUITE_P(Of, EachForm, ::testing::ValuesIn(forms()),
                         [](const auto& each) { return each.param.name; });

// The low half of the product grows by the bound from word to word, so only the first word of a run
// can be turned down.
TEST(Cards, EachHaveTheSameNumberOfWords) {
  for (const uint32_t bound : {2U, 3U, 7U, 50U, 52U, 64U, 1000U, 99'991U}) {
    const auto draw = [&](OneWord& stream) { return next_below(stream, bound); };
    const auto first_word = [&](uint64_t card) { return ((card * kWords) + bound - 1) / bound; };
    for (uint64_t card = 0; card < bound; ++card) {
      const uint64_t first = first_word(card) + (outcome_of(first_word(card), draw) ? 0 : 1);
      const uint64_t last = first_word(card + 1) - 1;
      ASSERT_TRUE(outcome_of(first, draw) == card && outcome_of(last, draw) == card) << bound;
      ASSERT_EQ(last - first + 1, kWords / bound) << bound;
    }
  }
}

}  // namespace
}  // namespace muster::testing
