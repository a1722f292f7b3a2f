// Plays the card game by script, with no window.

#include <gtest/gtest.h>

#include <set>

#include "game.hpp"

namespace cards {
namespace {

struct Player {
  explicit Player(int framesPerSecond) : rate(framesPerSecond) {}

  void wait(int seconds) {
    for (int frame = 0; frame < seconds * rate; ++frame) {
      game.update(1.0 / rate);
      scores.insert(table.shownPoints[0] + table.shownPoints[1]);
    }
  }
  /// Drags the top card of the hand somewhere, and gives it.
  const Card& drag(Vec2 to) {
    const Card& card = table.cards[table.hand.back()];
    game.movePointer(card.position);
    wait(1);
    EXPECT_EQ(card.lift, 26);
    game.press();
    game.movePointer(to);
    wait(1);
    EXPECT_EQ(std::tie(card.position.x, card.position.y), std::tie(to.x, to.y));
    game.release();
    return card;
  }
  [[nodiscard]] std::vector<float> pose() const {
    std::vector<float> numbers;
    for (const Card& it : table.cards)
      numbers.insert(numbers.end(), {it.position.x, it.position.y, it.scale.x, it.alpha});
    return numbers;
  }

  Game game{7};
  const Table& table = game.table();
  int rate;
  std::set<int> scores;
};

TEST(Cards, AWholeGameLooksTheSameAtAnyFrameRate) {
  std::vector<std::vector<float>> poses[2];
  for (const int rate : {1, 144}) {
    Player player(rate);
    const auto watch = [&](int seconds) {
      for (int i = 0; i < seconds; ++i) player.wait(1), poses[rate / 144].push_back(player.pose());
    };
    watch(3);
    int ranks = 0;
    for (const Card& card : player.table.cards) ranks += card.rank;
    for (std::size_t trick = 0; trick < kHand; ++trick) {
      ASSERT_TRUE(player.game.awaitsCard());
      player.drag(kYourSpot);
      watch(3);
    }
    EXPECT_EQ(player.table.points[0] + player.table.points[1], ranks);
    EXPECT_EQ(player.table.shownPoints, player.table.points);
    EXPECT_TRUE(player.table.message.ends_with("Click to deal"));
    if (rate > 1) {
      EXPECT_EQ(player.scores.size(), ranks + 1) << "the score counts through each number";
    }
  }
  EXPECT_EQ(poses[0], poses[1]);
}

TEST(Cards, TheHandIsFannedAndACardDroppedElsewhereGoesBackToIt) {
  Player player(60);
  player.wait(3);
  const std::vector<float> dealt = player.pose();
  for (std::size_t i = 1; i < kHand; ++i) {
    EXPECT_GT(player.table.cards[2 * i].rotation, player.table.cards[2 * i - 2].rotation);
    EXPECT_EQ(player.table.cards[2 * i].face, 1);
  }
  player.drag({50, 50});
  player.wait(1);
  EXPECT_EQ(player.pose(), dealt);
}

TEST(Cards, ThePauseMenuStopsATurnAndCanBeginAnotherGame) {
  Player player(60);
  player.wait(3);
  player.drag(kYourSpot);
  player.wait(1);
  player.game.togglePause();
  const std::vector<float> paused = player.pose();
  player.wait(2);
  EXPECT_EQ(player.pose(), paused);
  EXPECT_EQ(player.table.menu, 1);
  player.game.movePointer(kNewGameButton);
  player.game.press();
  player.wait(3);
  EXPECT_EQ(std::tuple(player.table.menu, player.table.hand.size(), player.table.shownPoints),
            std::tuple(0, kHand, std::array{0, 0}));
  EXPECT_TRUE(player.game.awaitsCard());
}

}  // namespace
}  // namespace cards
