#include "runtime/game/stream.h"

#include <gmock/gmock.h>

#include <bitset>
#include <cmath>

#include "runtime/game/philox.h"

namespace muster {
namespace {

using ::testing::ElementsAre;

ir::Dice two_d6() { return {"2d6", {{1, 2, 3, 4, 5, 6}, {1, 2, 3, 4, 5, 6}}}; }

TEST(Stream, GivesThePublishedWordsOfXoshiro) {
  RandomStream stream{{1, 2, 3, 4}};
  std::array<uint32_t, 10> words{};
  for (uint32_t& word : words) word = stream.next_word();
  EXPECT_THAT(words, ElementsAre(641U, 1573767U, 3222811527U, 3517856514U, 836907274U, 4247214768U,
                                 3867114732U, 1355841295U, 495546011U, 621204420U));
}

// These are the known answers that come with Random123.
TEST(Stream, IsSeededWithThePublishedWordsOfPhilox) {
  EXPECT_THAT(RandomStream::of({0, 0}, ir::Stream::Rules).state,
              ElementsAre(0x6627e8d5U, 0xe169c58dU, 0xbc57ac4cU, 0x9b00dbd8U));
  EXPECT_THAT(philox::words(UINT64_MAX, UINT64_MAX, UINT32_MAX, UINT32_MAX),
              ElementsAre(0x408f276dU, 0x41c83b0eU, 0xa20bc7c6U, 0x6d5451fdU));
  EXPECT_THAT(philox::words(0x299f31d0a4093822, 0x85a308d3243f6a88, 0x13198a2e, 0x03707344),
              ElementsAre(0xd16cfe09U, 0x94fdccebU, 0x5001e420U, 0x24126ea1U));
}

using Words = std::function<uint32_t(uint64_t)>;

/// In standard errors: how far the closest pair of bits, one from each word, is from agreeing in
/// half of the samples.
double strongest_tie(const Words& first, const Words& second) {
  constexpr size_t kSamples = 1U << 15U;
  std::vector<std::bitset<kSamples>> bits(64);
  for (size_t sample = 0; sample < kSamples; ++sample) {
    const uint64_t both = (uint64_t{first(sample)} << 32U) | second(sample);
    for (size_t bit = 0; bit < bits.size(); ++bit) bits[bit][sample] = ((both >> bit) & 1U) != 0;
  }
  double furthest = 0;
  for (size_t pair = 0; pair < 1024; ++pair) {
    const auto unlike = static_cast<double>((bits[pair / 32] ^ bits[32 + (pair % 32)]).count());
    furthest = std::max(furthest, std::abs(unlike - (kSamples / 2.0)));
  }
  return furthest / std::sqrt(kSamples / 4.0);
}

// Of some 12,000 pairs of bits, luck would take one past five standard errors once in 140 tries.
TEST(Streams, OfNeighbouringGamesSeedsPurposesAndRowsHaveNoBitsInCommon) {
  for (const int skipped : {0, 1, 7}) {
    const auto word = [=](auto stream) {
      for (int at = 0; at < skipped; ++at) stream.next_word();
      return stream.next_word();
    };
    const auto game = [&](uint64_t seed, uint64_t number, ir::Stream purpose = ir::Stream::Rules) {
      return word(RandomStream::of({seed, number}, purpose));
    };
    const Words by_game = [&](uint64_t at) { return game(1, at); };
    EXPECT_LT(strongest_tie(by_game, [&](uint64_t at) { return game(1, at + 1); }), 5);
    EXPECT_LT(strongest_tie([&](uint64_t at) { return game(at, 1); },
                            [&](uint64_t at) { return game(at + 1, 1); }),
              5);
    EXPECT_LT(strongest_tie(by_game, [&](uint64_t at) { return game(1, at, ir::Stream::Events); }),
              5);
    EXPECT_LT(strongest_tie([&](uint64_t at) { return word(RowStream{1, at}); },
                            [&](uint64_t at) { return word(RowStream{1, at + 1}); }),
              5);
  }
}

TEST(Streams, WouldHaveBitsInCommonWithoutPhilox) {
  const auto naive = [](uint32_t number) { return RandomStream{{number, 1, 2, 3}}.next_word(); };
  EXPECT_GT(strongest_tie(naive, [&](uint64_t at) { return naive(at + 1); }), 50);
}

TEST(Stream, DiffersBySeedGameAndPurposeInAllSixtyFourBits) {
  const uint64_t high = uint64_t{1} << 32U;
  const auto first = RandomStream::of({1, 1}, ir::Stream::Rules).state;
  EXPECT_NE(first, RandomStream::of({1 + high, 1}, ir::Stream::Rules).state);
  EXPECT_NE(first, RandomStream::of({1, 1 + high}, ir::Stream::Rules).state);
  EXPECT_NE(first, RandomStream::of({1, 1}, ir::Stream::Events).state);
}

TEST(Dice, AreNumberedBySumAndThenByFaces) {
  const ir::Dice dice = two_d6();
  std::vector<int32_t> faces;
  faces.reserve(6);
  for (int32_t number = 0; number < 6; ++number) {
    faces.push_back((dice.face(number, 0) * 10) + dice.face(number, 1));
  }
  EXPECT_THAT(faces, ElementsAre(11, 12, 21, 13, 22, 31));
  EXPECT_EQ(dice.throws_below(8), 21);
}

}  // namespace
}  // namespace muster
