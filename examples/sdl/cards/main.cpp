// The card game's window: its input, and its drawing. P pauses.

#include <algorithm>
#include <cmath>

#include "../window.hpp"
#include "game.hpp"

namespace {

Point pointOf(cards::Vec2 vector) { return {vector.x, vector.y}; }

void drawCard(Window& window, const cards::Card& card) {
  const auto turned = [&](float x, float y) {
    return Point{x * std::cos(card.rotation) - y * std::sin(card.rotation),
                 x * std::sin(card.rotation) + y * std::cos(card.rotation)};
  };
  const Point centre = pointOf(card.position) + turned(0, -card.lift);
  const Point size{cards::kCardSize.x * card.scale.x, cards::kCardSize.y * card.scale.y};
  window.box(centre + Point{0, 3}, size + Point{4, 4}, 10, Rgba::hex(0, 0.3F * card.alpha), card.rotation);
  window.box(centre, size, 8, Rgba::hex(0xFBF7EE, card.alpha), card.rotation);
  if (card.face == 0)
    return window.box(centre, size - Point{12, 12}, 5, Rgba::hex(0x2B4C8C, card.alpha), card.rotation);
  const Rgba ink = Rgba::hex(0xB5232F, card.alpha * std::clamp(card.scale.x * 2 - 1, 0.0F, 1.0F));
  const std::string rank = card.rank > 10 ? std::string(1, "JQKA"[card.rank - 11]) : std::to_string(card.rank);
  window.text(centre + turned(-size.x / 2 + 9, -size.y / 2 + 20), rank, Font::kBody, ink);
  window.box(centre, Point{34, 34} * card.scale.x, 3, ink, card.rotation + 0.785F);
}

void drawMenu(Window& window, float share) {
  const float alpha = std::clamp(share, 0.0F, 1.0F);
  const Point slide{0, 80 * (1 - share)};
  window.gradient({}, {Window::kWidth, Window::kHeight}, Rgba::hex(0, 0.7F * alpha), Rgba::hex(0, 0.7F * alpha));
  window.text(Point{468, 200} + slide, "Paused", Font::kTitle, Rgba().faded(alpha));
  for (const auto& [at, label] : {std::pair(cards::kResumeButton, "Resume"), {cards::kNewGameButton, "New game"}}) {
    window.box(pointOf(at) + slide, pointOf(cards::kButtonSize), 12, Rgba::hex(0x2B4C8C, alpha));
    window.text(pointOf(at) + slide - Point{90, 0}, label, Font::kBody, Rgba().faded(alpha));
  }
}

void draw(Window& window, const cards::Table& table) {
  window.gradient({}, {Window::kWidth, Window::kHeight}, Rgba::hex(0x14583B), Rgba::hex(0x0B3524));
  window.box({550, 300}, {330, 180}, 18, Rgba::hex(0, table.dragged ? 0.3F : 0.15F));
  drawCard(window, {.position = cards::kDeck});
  for (const cards::Card& card : table.cards) drawCard(window, card);
  if (table.dragged) drawCard(window, table.cards[*table.dragged]);
  for (const std::size_t side : {0, 1}) {
    const float y = side == 0 ? 510 : 110;
    window.text({940, y - 38}, side == 0 ? "You" : "Dealer", Font::kBody, Rgba::hex(0xA9D3BC));
    window.text({940, y}, std::to_string(table.shownPoints[side]), Font::kTitle, {});
  }
  window.text({750, 300}, table.message, Font::kBody, Rgba::hex(0xF2DC8B));
  window.text({20, 596}, "P pauses", Font::kSmall, Rgba::hex(0xA9D3BC));
  drawMenu(window, table.menu);
}

}  // namespace

int main() {
  Window window("tween: cards");
  cards::Game game(std::random_device{}());
  while (window.nextFrame()) {
    for (const SDL_Event& event : window.events()) {
      if (event.type == SDL_MOUSEMOTION)
        game.movePointer({static_cast<float>(event.motion.x), static_cast<float>(event.motion.y)});
      if (event.type == SDL_MOUSEBUTTONDOWN) game.press();
      if (event.type == SDL_MOUSEBUTTONUP) game.release();
      if (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_p) game.togglePause();
    }
    game.update(window.dt());
    draw(window, game.table());
  }
}
