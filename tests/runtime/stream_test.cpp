#include "runtime/game/stream.h"

#include <gmock/gmock.h>

namespace muster {
namespace {

using ::testing::ElementsAre;

ir::Dice two_d6() { return {"2d6", {{1, 2, 3, 4, 5, 6}, {1, 2, 3, 4, 5, 6}}}; }

/// A stream whose first word is the one given.
RandomStream starting_with(uint32_t word) { return {{0, 12345, 67890, std::rotr(word, 7)}}; }

int32_t throw_from(uint32_t word, const ir::Dice& dice) {
  RandomStream stream = starting_with(word);
  return next_throw(stream, dice);
}

uint32_t below_from(uint32_t word, uint32_t bound) {
  RandomStream stream = starting_with(word);
  return next_below(stream, bound);
}

TEST(Stream, GivesThePublishedWordsOfXoshiro) {
  RandomStream stream{{1, 2, 3, 4}};
  const std::array words{stream.next_word(), stream.next_word(), stream.next_word(),
                         stream.next_word()};
  EXPECT_THAT(words, ElementsAre(641U, 1573767U, 3222811527U, 3517856514U));
}

TEST(Stream, IsSeededWithThePublishedWordsOfPhilox) {
  EXPECT_THAT(RandomStream::of({0, 0}, ir::Stream::Rules).state,
              ElementsAre(0x6627e8d5U, 0xe169c58dU, 0xbc57ac4cU, 0x9b00dbd8U));
}

TEST(Stream, DiffersBySeedGameAndPurposeInAllSixtyFourBits) {
  const uint64_t high = uint64_t{1} << 32U;
  const auto first = RandomStream::of({1, 1}, ir::Stream::Rules).state;
  EXPECT_NE(first, RandomStream::of({1 + high, 1}, ir::Stream::Rules).state);
  EXPECT_NE(first, RandomStream::of({1, 1 + high}, ir::Stream::Rules).state);
  EXPECT_NE(first, RandomStream::of({1, 1}, ir::Stream::Events).state);
}

TEST(Stream, GivesEachThrowTheSameNumberOfWordsAndDrawsTheSpareOnesAgain) {
  const ir::Dice dice = two_d6();
  const uint32_t each = 119'304'647;
  EXPECT_EQ(throw_from(each - 1, dice), 0);
  EXPECT_EQ(throw_from(each, dice), 1);
  EXPECT_EQ(throw_from((36 * each) - 1, dice), 35);

  RandomStream rejecting = starting_with(36 * each);
  RandomStream skipping = rejecting;
  skipping.next_word();
  EXPECT_EQ(next_throw(rejecting, dice), next_throw(skipping, dice));
  EXPECT_EQ(rejecting.state, skipping.state);
}

TEST(Stream, DrawsAgainForTheOneWordThatWouldFavourZeroOfThree) {
  RandomStream rejecting = starting_with(0);
  RandomStream skipping = rejecting;
  skipping.next_word();
  EXPECT_EQ(next_below(rejecting, 3), next_below(skipping, 3));
  EXPECT_EQ(rejecting.state, skipping.state);
  EXPECT_EQ(below_from(1, 3), 0U);
  EXPECT_EQ(below_from(UINT32_MAX, 3), 2U);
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
