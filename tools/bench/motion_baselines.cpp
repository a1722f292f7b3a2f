// The plain code for the springs of motion.cpp: an array of springs, each in closed form.

#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "frames.hpp"

namespace bench::frames {
namespace {

constexpr float kTick = 1.0F / kFramesPerSecond;

/// A spring in two dimensions that bounces, with the numbers of `spring(0.5s, 0.3)`.
struct Spring {
  using Pair = std::array<float, 2>;

  /// Goes on from where it has got to.
  void aim(Pair place) {
    for (std::size_t i = 0; i < 2; ++i) {
      offset[i] = position[i] - place[i];
      swing[i] = (velocity[i] + decay * offset[i]) / frequency;
    }
    target = place;
    time = 0;
  }

  void advance() {
    time += kTick;
    const float envelope = std::exp(-decay * time);
    const float cosine = envelope * std::cos(frequency * time);
    const float sine = envelope * std::sin(frequency * time);
    for (std::size_t i = 0; i < 2; ++i) {
      const float away = offset[i] * cosine + swing[i] * sine;
      position[i] = target[i] + away;
      velocity[i] = frequency * (swing[i] * cosine - offset[i] * sine) - decay * away;
    }
  }

  float decay = 0.7F * 4 * std::numbers::pi_v<float>;
  float frequency = std::sqrt(1 - 0.7F * 0.7F) * 4 * std::numbers::pi_v<float>;
  float time = 0;
  Pair target{}, offset{}, swing{}, position{}, velocity{};
};

struct PlainSprings : Plain<Sprite> {
  explicit PlainSprings(std::size_t extra) : Plain(kEntities, extra), springs(kEntities) {}

  void advance(std::size_t e) {
    springs[e].advance();
    items[e].x = springs[e].position[0];
    items[e].y = springs[e].position[1];
  }

  std::vector<Spring> springs;
};

struct PlainRetargeted final : PlainSprings {
  PlainRetargeted() : PlainSprings(0) {}

  void tick() override {
    for (std::size_t e = frame % kRetargetTicks; e < entities(); e += kRetargetTicks)
      springs[e].aim({placeOf(e, frame), -placeOf(e, frame)});
    ++frame;
    for (std::size_t e = 0; e < entities(); ++e) advance(e);
  }

  std::size_t frame = 0;
};

struct PlainFollowers final : PlainSprings {
  PlainFollowers() : PlainSprings(kPrey) {}

  void tick() override {
    movePrey(items);
    for (std::size_t e = 0; e < entities(); ++e) {
      const Sprite& prey = items[kEntities + e % kPrey];
      springs[e].aim({prey.x, prey.y});
      advance(e);
    }
  }
};

}  // namespace

PlainPointer<Sprite> plainSprings() { return std::make_unique<PlainRetargeted>(); }
PlainPointer<Sprite> plainFollowers() { return std::make_unique<PlainFollowers>(); }

}  // namespace bench::frames
