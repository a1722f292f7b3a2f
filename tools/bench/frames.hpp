#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "workload.hpp"

// What a game's frame asks of the VM. Each workload has two sides, one on the VM and one in plain code, which must have
// the same values after the same number of ticks. They draw the same random numbers in the same order, and this header
// holds the rest of what they have to agree on.

namespace bench::frames {

inline constexpr std::size_t kEntities = 10'000;
inline constexpr std::size_t kRollbackEntities = 1'000;
inline constexpr std::size_t kFewEntities = 20;
/// The targets of `homing`, which follow its entities in the array.
inline constexpr std::size_t kPrey = 16;
inline constexpr std::size_t kRetargetTicks = kFramesPerSecond / 2;

struct Sprite {
  float x = 0, y = 0, rotation = 0, scale = 1, alpha = 1;
};

/// For the standard library's effects, which scale both axes.
struct Widget {
  float x = 0, y = 0, scaleX = 1, scaleY = 1;
};

inline float speedOf(std::size_t entity, std::size_t frame) {
  return 0.5F + static_cast<float>((entity + frame) % 16) / 16;
}
/// In whole ticks.
inline float lengthOf(std::size_t entity) { return static_cast<float>(30 + entity % 61) / kFramesPerSecond; }
inline float homeOf(std::size_t entity) { return static_cast<float>(entity % 500); }
inline float placeOf(std::size_t entity, std::size_t turn) {
  return static_cast<float>((entity * 7 + turn * 13) % 500);
}

inline void movePrey(std::span<Sprite> sprites) {
  for (std::size_t k = 0; k < kPrey; ++k) {
    Sprite& prey = sprites[kEntities + k];
    prey.x = std::fmod(prey.x + 0.01F * static_cast<float>(k), 300.0F);
    prey.y = 200 - prey.x;
  }
}

/// The side in plain code.
template <class Item>
struct Plain : Workload {
  explicit Plain(std::size_t count = kEntities, std::size_t extra = 0) : Workload(count), items(count + extra) {}

  /// A random whole tick below `span`.
  float phase(std::size_t span) { return static_cast<float>(below(span)); }
  [[nodiscard]] virtual std::span<const Item> shown() const { return items; }

  std::vector<Item> items;
  /// How many events it has counted, if the workload counts them.
  std::size_t events = 0;
};

template <class Item>
using PlainPointer = std::unique_ptr<Plain<Item>>;

PlainPointer<Sprite> plainPatrols();
PlainPointer<Sprite> plainLayered();
PlainPointer<Sprite> plainHoming();
PlainPointer<Sprite> plainFootsteps();
PlainPointer<Sprite> plainStates();
PlainPointer<Sprite> plainPopups();
PlainPointer<Sprite> plainInterrupted();
PlainPointer<Sprite> plainSteered();
PlainPointer<Sprite> plainRollback();
PlainPointer<Sprite> plainFew();
PlainPointer<Widget> plainEffects();
PlainPointer<Sprite> plainPaths();
PlainPointer<Sprite> plainSprings();
PlainPointer<Sprite> plainFollowers();
PlainPointer<Sprite> plainVariables();

/// The VM's side and then the plain one. The first one's `check` compares them.
using Sides = std::array<WorkloadPointer, 2>;

Sides patrols();
Sides layered();
Sides homing();
Sides footsteps();
Sides states();
Sides popups();
Sides interrupted();
Sides steered();
Sides rollback();
Sides few();
Sides effects();
Sides paths();
Sides springs();
Sides followers();
Sides variables();
/// Its plain side is that of `churn`, and it checks itself.
Sides chained();

/// Both sides are on the VM, and the second does without the feature.
Sides overlays();
Sides lengths();
Sides knownLengths();
Sides newLengths();

}  // namespace bench::frames
