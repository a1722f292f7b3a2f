// Accidents, as opposed to forgeries: the checksum is left as it was.

#include <gtest/gtest.h>

#include <functional>

#include "examples.hpp"
#include "game.hpp"
#include "targets.hpp"

namespace tween::fuzz {
namespace {

void expectAllDamageRefused(Bytes whole, const std::function<bool(Bytes)>& accepts) {
  ASSERT_TRUE(accepts(whole));
  for (std::size_t size = 0; size < whole.size(); ++size) {
    // A copy, so that AddressSanitizer sees a read past its end.
    ASSERT_FALSE(accepts(std::vector(whole.begin(), whole.begin() + size))) << "cut to " << size << " bytes";
  }
  std::vector bytes(whole.begin(), whole.end());
  for (std::size_t bit = 0; bit < 8 * bytes.size(); ++bit) {
    bytes[bit / 8] ^= 1 << bit % 8;
    ASSERT_FALSE(accepts(bytes)) << "bit " << bit << " flipped";
    bytes[bit / 8] = whole[bit / 8];
  }
  bytes.push_back(0);
  EXPECT_FALSE(accepts(bytes)) << "one byte longer";
}

const Program& character() { return examplePrograms().at("character.tween"); }

TEST(Damage, EveryTruncationAndBitFlipOfBytecodeIsRefused) {
  expectAllDamageRefused(character().bytes(), [](Bytes bytes) { return Program::load(bytes).ok(); });
}

TEST(Damage, EveryTruncationAndBitFlipOfASnapshotIsRefused) {
  Game game(character(), 1);
  game.vm().play(character().timelineAt(0), 1).value();
  game.vm().tick(0.1).value();
  expectAllDamageRefused(game.vm().save().value(),
                         [&](Bytes bytes) { return game.vm().restore(bytes, character()).ok(); });
}

TEST(Damage, EveryTruncationAndBitFlipOfASnapshotOfVersion2IsRefused) {
  Game game(character(), 1);
  game.burst(character().timelineAt(0));
  game.vm().play(character().timelineAt(0), 1).value();
  ASSERT_FALSE(game.tickUntilEvent(0));
  const std::vector<std::uint8_t> snapshot = game.vm().save().value();
  ASSERT_EQ(snapshot[4], 2);
  expectAllDamageRefused(snapshot, [&](Bytes bytes) { return game.vm().restore(bytes, character()).ok(); });
}

}  // namespace
}  // namespace tween::fuzz
