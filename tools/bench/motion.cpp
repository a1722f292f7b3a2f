// Overlays, springs and lengths given at play. The springs' plain sides are in motion_baselines.cpp. The others are
// raced against the VM itself, making the same motion without them.

#include <memory>
#include <vector>

#include "vm_frames.hpp"

namespace bench::frames {
namespace {

constexpr const char* kMotionSource = R"(
timeline patrol { adjust translateXY (100, 50) over 1s quadInOut; pingPong }
timeline addBob { additive; adjust translateY -8 over 0.4s sineInOut; pingPong }
timeline addThrob { additive; adjust scaleX 0.1 over 0.3s quadOut; pingPong }
timeline overlayBob { overlay; adjust translateY -8 over 0.4s sineInOut; pingPong }
timeline overlayThrob { overlay; adjust scaleX 0.1 over 0.3s quadOut; pingPong }
timeline go(place: vec2) { channel move; to translateXY place with spring(0.5s, 0.3) }
timeline follow(prey: entity) { to translateXY track prey with spring(0.5s, 0.3) }
timeline beat(length: time = 1s) {
  to translateXY (100, 50) from (0, 0) over length quadInOut
  to alpha 0 from 1 over length / 2
  step
  to alpha 1 over length / 2
  to translateXY (0, 0) over length / 2 sineOut
  loop
}
timeline glide(place: vec2, length: time = 1s) { channel move; to translateXY place over length quadOut }
)";

struct Motion : OnVm<Sprite> {
  explicit Motion(const Plain<Sprite>& other) : OnVm(other, kMotionSource) {}
};

/// Each entity is sent somewhere else twice a second.
struct Springs final : Motion {
  using Motion::Motion;

  void tick() override {
    for (std::size_t e = frame % kRetargetTicks; e < entities(); e += kRetargetTicks)
      vm().play(go, e, {tween::Value(placeOf(e, frame), -placeOf(e, frame))}).value();
    ++frame;
    Motion::tick();
  }

  tween::Timeline go = program().timeline("go");
  std::size_t frame = 0;
};

/// Each entity follows one of a few moving targets.
struct Followers final : Motion {
  explicit Followers(const Plain<Sprite>& other) : Motion(other) {
    for (std::size_t e = 0; e < entities(); ++e)
      vm().play(program().timeline("follow"), e, {tween::Value::fromEntity(kEntities + e % kPrey)}).value();
  }

  void tick() override {
    movePrey(items);
    Motion::tick();
  }
};

/// A patrol, with a bob and a throb on top.
struct Layers final : Motion {
  Layers(const Plain<Sprite>& other, bool areOverlays) : Motion(other) {
    for (std::size_t e = 0; e < entities(); ++e) {
      playInto("patrol", e, 120);
      playInto(areOverlays ? "overlayBob" : "addBob", e, 48);
      playInto(areOverlays ? "overlayThrob" : "addThrob", e, 36);
    }
  }
};

/// Each entity has a length of its own, which is an argument or else comes from its speed.
struct Lengths final : Motion {
  Lengths(const Plain<Sprite>& other, bool areArguments) : Motion(other) {
    const tween::Timeline beat = program().timeline("beat");
    for (std::size_t e = 0; e < entities(); ++e) {
      const double length = uniform(0.5F, 1.5F);
      (areArguments ? vm().play(beat, e, {{"length", length}}) : vm().play(beat, e, {.speed = 1 / length})).value();
    }
  }
};

/// Each entity is sent elsewhere before it arrives, each time with one of `kinds` lengths.
struct Replays final : Motion {
  Replays(const Plain<Sprite>& other, bool areArguments, std::size_t kinds)
      : Motion(other), hasArguments(areArguments), lengths(kinds) {}

  void tick() override {
    for (std::size_t e = frame % 24; e < entities(); e += 24) {
      const tween::Value place(placeOf(e, frame), -placeOf(e, frame));
      const double length = 0.5 + 0.5 * static_cast<double>(below(lengths)) / static_cast<double>(lengths);
      (hasArguments ? vm().play(glide, e, {place, length}) : vm().play(glide, e, {place}, {.speed = 1 / length}))
          .value();
    }
    ++frame;
    Motion::tick();
  }

  tween::Timeline glide = program().timeline("glide");
  bool hasArguments;
  std::size_t lengths;
  std::size_t frame = 0;
};

/// Lets a side on the VM stand where the plain one does.
template <class VmSide>
struct Baseline final : Plain<Sprite> {
  template <class... Options>
  explicit Baseline(Options... options) : side(*this, options...) {}

  void tick() override { side.tick(); }
  [[nodiscard]] std::span<const Sprite> shown() const override { return side.items; }

  VmSide side;
};

template <class VmSide, class... Options>
Sides withAndWithout(Options... options) {
  auto without = std::make_unique<Baseline<VmSide>>(false, options...);
  WorkloadPointer with = std::make_unique<VmSide>(*without, true, options...);
  return {std::move(with), std::move(without)};
}

}  // namespace

Sides springs() { return sidesOf<Springs>(plainSprings()); }
Sides followers() { return sidesOf<Followers>(plainFollowers()); }
Sides overlays() { return withAndWithout<Layers>(); }
Sides lengths() { return withAndWithout<Lengths>(); }
Sides knownLengths() { return withAndWithout<Replays>(std::size_t{16}); }
Sides newLengths() { return withAndWithout<Replays>(std::size_t{1} << 24); }

}  // namespace bench::frames
