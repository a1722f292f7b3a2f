// The standard library's effects and a path, on the VM. Their plain sides are in effects_baselines.cpp.

#include <vector>

#include "vm_frames.hpp"

namespace bench::frames {
namespace {

constexpr const char* kEffectsSource = R"(
import "std/motion"
import "std/ui"
)";

constexpr const char* kPathSource = R"(
timeline circuit {
  to translateXY (0, 0) from (0, 0) through (40, -70), (110, -40), (160, 20), (90, 70), (30, 50) over 4s
  loop
})";

/// Each entity plays `slideTo`, `shake` and `pulse` at once. A slide needs a new place each time, so the end of one
/// plays the next. The other two end where they began, and repeat by `times`.
struct Effects final : OnVm<Widget> {
  explicit Effects(const Plain<Widget>& other) : OnVm(other, kEffectsSource), slides(entities()) {
    vm().onEnd([this](const tween::End& end) {
      ++events;
      vm().play(slideTo, end.entity, {nextPlace(end.entity)}).value();
    });
    for (std::size_t e = 0; e < entities(); ++e) {
      playInto("slideTo", e, 18, {nextPlace(e)});
      playInto("shake", e, 27, {}, {.times = tween::kForever});
      playInto("pulse", e, 60, {}, {.times = tween::kForever});
    }
  }

  tween::Value nextPlace(std::size_t entity) {
    const float place = placeOf(entity, slides[entity]++);
    return {place, -place};
  }

  tween::Timeline slideTo = program().timeline("slideTo");
  /// How many each entity has begun.
  std::vector<std::size_t> slides;
};

/// Each entity goes round a closed path at an even speed.
struct Paths final : OnVm<Sprite> {
  explicit Paths(const Plain<Sprite>& other) : OnVm(other, kPathSource) {
    for (std::size_t e = 0; e < entities(); ++e) playInto("circuit", e, 240);
  }
};

}  // namespace

Sides effects() { return sidesOf<Effects>(plainEffects()); }
Sides paths() { return sidesOf<Paths>(plainPaths()); }

}  // namespace bench::frames
