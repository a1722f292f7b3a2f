// The plain code that a game would write for the motion of each workload in effects.cpp.

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <vector>

#include "frames.hpp"
#include "plain_tween.hpp"

namespace bench::frames {
namespace {

struct Point {
  float x, y;
};
Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
Point operator*(Point a, float factor) { return {a.x * factor, a.y * factor}; }
Point mix(Point a, Point b, float weight) { return a + (b - a) * weight; }
float distanceBetween(Point a, Point b) { return std::hypot(a.x - b.x, a.y - b.y); }

/// Each effect calls its ease once for both axes, and the shakes share one table of keys.
struct PlainEffects final : Plain<Widget> {
  static constexpr unsigned kSlideTicks = 18;
  static constexpr unsigned kJoltTicks = 3;
  static constexpr unsigned kShakeTicks = 9 * kJoltTicks;
  static constexpr std::array<Point, 10> kJolts{{{0, 0},
                                                 {0.9F, -0.5F},
                                                 {-1, -0.2F},
                                                 {0.55F, 0.65F},
                                                 {-0.3F, -0.6F},
                                                 {-0.35F, 0.4F},
                                                 {0.35F, -0.1F},
                                                 {-0.15F, -0.15F},
                                                 {0.05F, 0.1F},
                                                 {0, 0}}};

  struct Slide {
    Point from, to;
    unsigned tick, turn;
    Ease ease;
  };
  struct Shake {
    float strength;
    unsigned tick;
  };
  struct Actor {
    Slide slide;
    Shake shake;
    Tween pulse;
  };

  static Point targetOf(std::size_t entity, unsigned turn) { return {placeOf(entity, turn), -placeOf(entity, turn)}; }

  PlainEffects() {
    joltEases.fill(opaque(sineInOut));
    joltEases[0] = opaque(sineOut);
    for (std::size_t e = 0; e < entities(); ++e) {
      const Slide slide{{0, 0}, targetOf(e, 0), static_cast<unsigned>(phase(kSlideTicks)), 0, opaque(cubicInOut)};
      const Shake shake{12, static_cast<unsigned>(phase(kShakeTicks))};
      actors.push_back({slide, shake, {1, 1.1F, 0.5F, sineInOut, phase(60)}});
    }
  }

  void tick() override {
    for (std::size_t e = 0; e < entities(); ++e) {
      auto& [slide, shake, pulse] = actors[e];
      if (++slide.tick == kSlideTicks) onArrival(e);
      if (++shake.tick == kShakeTicks) shake.tick = 0;
      const unsigned jolt = shake.tick / kJoltTicks;
      const float jolted = joltEases[jolt](static_cast<float>(shake.tick % kJoltTicks) / kJoltTicks);
      const Point place = mix(slide.from, slide.to, slide.ease(static_cast<float>(slide.tick) / kSlideTicks)) +
                          mix(kJolts[jolt], kJolts[jolt + 1], jolted) * shake.strength;
      const float scale = pulse.pingPong();
      items[e] = {place.x, place.y, scale, scale};
    }
  }

  std::array<Ease, 9> joltEases{};
  std::vector<Actor> actors;
  std::function<void(std::size_t)> onArrival = [this](std::size_t e) {
    ++events;
    Slide& slide = actors[e].slide;
    slide = {slide.to, targetOf(e, slide.turn + 1), 0, slide.turn + 1, slide.ease};
  };
};

constexpr std::array<Point, 7> kCircuit{{{0, 0}, {40, -70}, {110, -40}, {160, 20}, {90, 70}, {30, 50}, {0, 0}}};

/// The curve of `through`, as many short lines. Each span is a cubic Bézier curve, which leaves a point parallel to the
/// line between that point's neighbours.
std::vector<Point> traceCircuit() {
  constexpr int kLinesPerSpan = 256;
  std::vector<Point> trace{kCircuit[0]};
  for (std::size_t span = 0; span + 1 < kCircuit.size(); ++span) {
    const Point a = kCircuit[span];
    const Point d = kCircuit[span + 1];
    const auto handle = [&](std::size_t at) {
      const Point previous = kCircuit[std::max<std::size_t>(at, 1) - 1];
      const Point next = kCircuit[std::min(at + 1, kCircuit.size() - 1)];
      const float around = distanceBetween(previous, kCircuit[at]) + distanceBetween(kCircuit[at], next);
      return (next - previous) * (distanceBetween(a, d) / (3 * around));
    };
    const Point b = a + handle(span);
    const Point c = d - handle(span + 1);
    for (int i = 1; i <= kLinesPerSpan; ++i) {
      const float t = static_cast<float>(i) / kLinesPerSpan;
      const Point middle = mix(b, c, t);
      trace.push_back(mix(mix(mix(a, b, t), middle, t), mix(middle, mix(c, d, t), t), t));
    }
  }
  return trace;
}

/// Points that cut a trace into `pieces` of equal length, with both its ends.
std::vector<Point> spaceEvenly(const std::vector<Point>& trace, int pieces) {
  std::vector<double> lengths{0};
  for (std::size_t i = 1; i < trace.size(); ++i)
    lengths.push_back(lengths.back() + distanceBetween(trace[i - 1], trace[i]));
  std::vector<Point> points;
  std::size_t at = 0;
  for (int i = 0; i <= pieces; ++i) {
    const double length = lengths.back() * i / pieces;
    while (at + 2 < trace.size() && lengths[at + 1] < length) ++at;
    const double weight = (length - lengths[at]) / (lengths[at + 1] - lengths[at]);
    points.push_back(mix(trace[at], trace[at + 1], static_cast<float>(weight)));
  }
  return points;
}

/// The path is baked once into evenly spaced points, as engines do, and a tween moves each entity along them.
struct PlainPaths final : Plain<Sprite> {
  static constexpr int kPieces = 1024;

  PlainPaths() {
    for (std::size_t e = 0; e < entities(); ++e) moves.push_back({0, kPieces, 4, linear, phase(240)});
  }

  void tick() override {
    for (std::size_t e = 0; e < entities(); ++e) {
      Tween& move = moves[e];
      if (++move.elapsed >= move.length) move.elapsed -= move.length;
      const float along = move.from + move.delta * move.ease(move.elapsed / move.length);
      const int piece = static_cast<int>(along);
      const Point place = mix(baked[piece], baked[piece + 1], along - static_cast<float>(piece));
      items[e].x = place.x;
      items[e].y = place.y;
    }
  }

  std::vector<Point> baked = spaceEvenly(traceCircuit(), kPieces);
  std::vector<Tween> moves;
};

}  // namespace

PlainPointer<Widget> plainEffects() { return std::make_unique<PlainEffects>(); }
PlainPointer<Sprite> plainPaths() { return std::make_unique<PlainPaths>(); }

}  // namespace bench::frames
