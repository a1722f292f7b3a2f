#pragma once

#include <array>
#include <cstddef>
#include <deque>
#include <string>

#include "window.hpp"

// The game's own data. showcase.cpp animates it, and showcase_drawing.cpp draws it.

struct Sprite {
  float x = 0, y = 0, rotation = 0, scaleX = 1, scaleY = 1;
  float r = 1, g = 1, b = 1, a = 0;

  [[nodiscard]] Point position() const { return {x, y}; }
  [[nodiscard]] Rgba color() const { return {r, g, b, a}; }
};

/// Angles, but for the height of a jump and the pace over the ground.
struct Pose {
  float lean = 0, nearHip = 0, farHip = 0, nearKnee = 0, farKnee = 0, nearArm = 0, farArm = 0, elbows = 0;
  float height = 0, pace = 0;
};

inline constexpr std::array kButtonLabels{"Idle", "Walk", "Sprint", "Jump", "Fire"};
inline constexpr Point kButtonSize{210, 50};
inline constexpr Point kHeroFeet{560, 540};

// An entity is an index into World::sprites.
inline constexpr std::size_t kHero = 0;
inline constexpr std::size_t kDrone = 1;
inline constexpr std::size_t kCamera = 2;
inline constexpr std::size_t kFirstButton = 3;
inline constexpr std::size_t kFirstMissile = kFirstButton + kButtonLabels.size();
inline constexpr std::size_t kMissiles = 30;

struct World {
  struct TrailPoint {
    Point at;
    double time = 0;
  };
  static constexpr double kTrailSeconds = 0.45;

  std::array<Sprite, kFirstMissile + kMissiles> sprites;
  std::array<Pose, kHero + 1> poses;
  std::array<std::deque<TrailPoint>, kMissiles> trails;
  double time = 0;
  double distance = 0;
  std::size_t gait = 1;  ///< The place of its button.
  std::string status;
  std::string problem;  ///< Diagnostics, or an error from the VM.
};

void draw(Window& window, const World& world);
