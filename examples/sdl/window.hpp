#pragma once

#include <SDL.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// A window with smooth shapes and text, for the examples to draw with. Nothing here knows of tween.

struct Point {
  float x = 0;
  float y = 0;

  friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
  friend Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
  friend Point operator*(Point a, float factor) { return {a.x * factor, a.y * factor}; }
};

struct Rgba {
  float r = 1;
  float g = 1;
  float b = 1;
  float a = 1;

  /// From 0xRRGGBB.
  static constexpr Rgba hex(std::uint32_t rgb, float alpha = 1) {
    const auto part = [rgb](int shift) { return static_cast<float>(rgb >> shift & 0xFF) / 255; };
    return {part(16), part(8), part(0), alpha};
  }
  [[nodiscard]] constexpr Rgba faded(float factor) const { return {r, g, b, a * factor}; }
};

enum class Font : std::uint8_t { kSmall, kBody, kTitle, kMono };

class Window {
 public:
  static constexpr int kWidth = 1100;
  static constexpr int kHeight = 620;

  /// Exits with a message if it cannot be opened.
  explicit Window(const char* title);
  ~Window();

  /// Shows what has been drawn, and collects input. False once the user has closed the window or pressed Escape.
  bool nextFrame();
  /// Seconds since the frame before.
  [[nodiscard]] double dt() const;
  /// This frame's input.
  [[nodiscard]] std::span<const SDL_Event> events() const;
  [[nodiscard]] SDL_Renderer* renderer() const;

  /// What is drawn from now on is moved back by this much.
  void setCamera(Point offset);
  void gradient(Point corner, Point size, Rgba top, Rgba bottom);
  /// A convex outline, clockwise.
  void polygon(std::span<const Point> outline, Rgba color);
  /// Turned about its centre by `angle`, in radians.
  void box(Point centre, Point size, float radius, Rgba color, float angle = 0);
  void circle(Point centre, float radius, Rgba color);
  /// With round ends.
  void line(Point from, Point to, float width, Rgba color);
  /// Light that fades to nothing at `radius`.
  void glow(Point centre, float radius, Rgba color);
  /// One line, from the middle of its left edge.
  void text(Point left, std::string_view text, Font font, Rgba color);

 private:
  struct State;
  std::unique_ptr<State> state_;
};
