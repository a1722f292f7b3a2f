#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <random>
#include <string>
#include <tween/await.hpp>
#include <vector>

// Five tricks against a dealer: drag a card to the table, and the higher one takes both ranks as points.

namespace cards {

struct Vec2 {
  float x = 0;
  float y = 0;
};

struct Card {
  Vec2 position;
  float rotation = 0;
  Vec2 scale{1, 1};
  float alpha = 1;
  float face = 0;  ///< 1 once it is face up.
  float lift = 0;
  int rank = 0;
};

inline constexpr std::size_t kHand = 5;
inline constexpr Vec2 kCardSize{96, 136};
inline constexpr Vec2 kDeck{130, 310};
inline constexpr Vec2 kYourSpot{620, 300};
inline constexpr Vec2 kDealersSpot{480, 300};
inline constexpr Vec2 kResumeButton{550, 290};
inline constexpr Vec2 kNewGameButton{550, 360};
inline constexpr Vec2 kButtonSize{220, 52};

/// All that is drawn.
struct Table {
  /// A card's entity is its place here. The player has the even ones.
  std::array<Card, 2 * kHand> cards;
  std::vector<tween::Entity> hand;
  std::vector<tween::Entity> dealersHand;
  std::optional<tween::Entity> dragged;
  /// The player's and the dealer's, and the same as they are shown while they count up.
  std::array<int, 2> points{};
  std::array<int, 2> shownPoints{};
  float menu = 0;  ///< How far the pause menu is in.
  std::string message;
};

class Game {
 public:
  explicit Game(unsigned seed);

  void movePointer(Vec2 pointer);
  void press();
  void release();
  void togglePause();
  void update(double dt) { vm_.tick(dt).value(); }

  [[nodiscard]] const Table& table() const { return table_; }
  [[nodiscard]] bool awaitsCard() const { return turn_.done() && !isPaused_ && !table_.hand.empty(); }

 private:
  void newGame();
  tween::Task deal();
  tween::Task lead();
  tween::Task playTrick(tween::Entity yours);
  void fan(bool isDealers);
  void hoverOver(std::optional<tween::Entity> card);
  tween::Handle play(std::string_view timeline, tween::Entity card,
                     std::initializer_list<tween::Argument> arguments = {});

  Table table_;
  tween::Vm vm_;
  /// The pause menu stops this, and runs on the Vm's own.
  tween::Clock clock_ = vm_.addClock().value();
  /// All that one game has set going.
  tween::Scope game_{vm_};
  tween::Task turn_;
  std::mt19937 random_;
  Vec2 pointer_;
  std::optional<tween::Entity> hovered_;
  tween::Entity led_ = 0;
  tween::Handle dragging_;
  bool isPaused_ = false;
};

}  // namespace cards
