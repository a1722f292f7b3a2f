#include "game.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "cards.tween.hpp"

namespace cards {
namespace {

using tween::Entity;
using namespace tweens::cards::timelines;

bool isWithin(Vec2 point, Vec2 centre, Vec2 size) {
  return std::abs(point.x - centre.x) < size.x / 2 && std::abs(point.y - centre.y) < size.y / 2;
}

}  // namespace

Game::Game(unsigned seed) : random_(seed) {
  vm_.bind("Transform", table_.cards,
           {{"x", [](Card& it) -> float& { return it.position.x; }},
            {"y", [](Card& it) -> float& { return it.position.y; }},
            {"scaleX", [](Card& it) -> float& { return it.scale.x; }},
            {"scaleY", [](Card& it) -> float& { return it.scale.y; }},
            {"rotation", &Card::rotation}})
      .value();
  vm_.bind("Color", table_.cards, {{"a", &Card::alpha}}).value();
  vm_.bind("Card", table_.cards, {{"face", &Card::face}, {"lift", &Card::lift}}).value();
  newGame();
}

tween::Handle Game::play(std::string_view timeline, Entity card, std::initializer_list<tween::Argument> arguments) {
  return vm_.play(tweens::cards::program().timeline(timeline), card, arguments, {.clock = clock_, .tag = game_.tag()})
      .value();
}

void Game::newGame() {
  game_ = tween::Scope(vm_);
  std::array<int, 13> ranks{};
  std::iota(ranks.begin(), ranks.end(), 2);
  std::shuffle(ranks.begin(), ranks.end(), random_);
  table_ = {.menu = table_.menu};
  hovered_.reset();
  for (std::size_t i = 0; i < table_.cards.size(); ++i) table_.cards[i] = {.position = kDeck, .rank = ranks[i]};
  turn_ = deal();
}

void Game::fan(bool isDealers) {
  const std::vector<Entity>& hand = isDealers ? table_.dealersHand : table_.hand;
  const float side = isDealers ? -1 : 1;
  for (std::size_t i = 0; i < hand.size(); ++i) {
    const float angle = 0.12F * (static_cast<float>(i) - static_cast<float>(hand.size() - 1) / 2);
    const Vec2 spot{550 + 620 * std::sin(angle), 310 + side * (830 - 620 * std::cos(angle))};
    play(kPlace, hand[i], {spot, side * angle});
  }
}

tween::Task Game::deal() {
  for (Entity card = 0; card < table_.cards.size(); ++card) {
    const bool isDealers = card % 2 == 1;
    (isDealers ? table_.dealersHand : table_.hand).push_back(card);
    fan(isDealers);
    co_await tween::after(vm_, 0.12, {.clock = clock_});
    if (!isDealers) play(kReveal, card);
  }
  co_await tween::ended(vm_, game_.tag());
  co_await lead();
}

tween::Task Game::lead() {
  led_ = table_.dealersHand.back();
  table_.dealersHand.pop_back();
  fan(true);
  play(kPlace, led_, {kDealersSpot});
  co_await tween::after(vm_, 0.3, {.clock = clock_});
  const tween::Handle revealing = play(kReveal, led_);
  co_await tween::event(vm_, revealing, tweens::cards::events::kShown);
  table_.message = "Drag a card to the table";
}

tween::Task Game::playTrick(Entity yours) {
  table_.message.clear();
  std::erase(table_.hand, yours);
  fan(false);
  const tween::Handle placing = play(kPlace, yours, {kYourSpot});
  co_await tween::ended(vm_, placing);

  const bool isLost = table_.cards[yours].rank < table_.cards[led_].rank;
  const tween::Handle winning = play(kWin, isLost ? led_ : yours);
  co_await tween::ended(vm_, winning);
  const std::size_t winner = isLost ? 1 : 0;
  table_.points[winner] += table_.cards[yours].rank + table_.cards[led_].rank;
  vm_.to(&table_.shownPoints[winner], table_.points[winner], 0.6,
         {.ease = tween::ease::quadOut, .delay = 0.3, .clock = clock_, .tag = game_.tag()})
      .value();
  for (const Entity card : {yours, led_}) play(kSweep, card, {Vec2{980, isLost ? 110.0F : 510.0F}});
  co_await tween::ended(vm_, game_.tag());

  if (!table_.hand.empty()) {
    co_await lead();
  } else {
    const int margin = table_.points[0] - table_.points[1];
    table_.message = std::string(margin > 0   ? "You win"
                                 : margin < 0 ? "The dealer wins"
                                              : "A draw") +
                     ". Click to deal";
  }
}

void Game::hoverOver(std::optional<Entity> card) {
  if (card == hovered_) return;
  if (hovered_) play(kHover, *hovered_, {0});
  if (card) play(kHover, *card, {26});
  hovered_ = card;
}

void Game::movePointer(Vec2 pointer) {
  pointer_ = pointer;
  if (table_.dragged) {
    vm_.setArgument(dragging_, "pointer", pointer).value();
    return;
  }
  std::optional<Entity> over;
  for (const Entity card : table_.hand) {
    if (awaitsCard() && isWithin(pointer, table_.cards[card].position, kCardSize)) over = card;
  }
  hoverOver(over);
}

void Game::press() {
  if (isPaused_) {
    const bool startsAnew = isWithin(pointer_, kNewGameButton, kButtonSize);
    if (startsAnew) newGame();
    if (startsAnew || isWithin(pointer_, kResumeButton, kButtonSize)) togglePause();
    return;
  }
  if (turn_.done() && table_.hand.empty()) return newGame();
  movePointer(pointer_);
  if (table_.dragged || !hovered_) return;
  table_.dragged = hovered_;
  dragging_ = play(kDrag, *hovered_, {pointer_});
  hoverOver({});
}

void Game::release() {
  const std::optional<Entity> card = std::exchange(table_.dragged, {});
  if (!card) return;
  if (!isPaused_ && isWithin(pointer_, {550, 300}, {500, 240})) {
    turn_ = playTrick(*card);
  } else {
    fan(false);
  }
}

void Game::togglePause() {
  isPaused_ = !isPaused_;
  release();
  vm_.setRate(clock_, isPaused_ ? 0 : 1).value();
  vm_.spring(&table_.menu, isPaused_ ? 1.0F : 0.0F, {.period = 0.3, .bounce = 0.25}).value();
}

}  // namespace cards
