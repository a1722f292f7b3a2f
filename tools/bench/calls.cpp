// Single calls on a few playbacks, among many others that they should not notice.

#include <array>

#include "scene.hpp"

namespace bench {
namespace {

constexpr const char* kCallSource = "timeline creep(reach: float) { to translateX reach from 0 over 100s; loop }";

/// A tick of this is a round of calls, and not a tick of the Vm, which would push the few playbacks out of the cache.
/// Its entities are the calls of a round.
class Calls final : public Workload {
 public:
  Calls(Call call, std::size_t playbacks) : Workload(2 * kTargets), call_(call), scene_(playbacks) {
    const tween::Timeline creep = program_.timeline("creep");
    for (std::size_t entity = 0; entity < playbacks; ++entity) {
      const bool isTarget = entity % spacing() == 0;
      const tween::Clock clock = isTarget && call == Call::kSetRate ? scene_.vm.addClock().value() : tween::Clock{};
      const tween::Handle handle = scene_.vm.play(creep, entity, {100.0}, {.clock = clock}).value();
      if (isTarget) targets_.at(entity / spacing()) = {handle, clock};
    }
    scene_.vm.tick(1).value();
  }

  void tick() override {
    // Two values take turns, so that every call changes something.
    for (const double factor : {3.0, 2.0}) {
      for (const Target& target : targets_) make(target, factor);
    }
  }

  /// Every playback has moved by 1 before the calls, and this lets a second more show what they did.
  void check() const override {
    scene_.vm.tick(1).value();
    const double changed = call_ == Call::kPauseResume ? 2 : call_ == Call::kSetArgument ? 4 : 3;
    for (std::size_t entity = 0; entity < scene_.items.size(); ++entity)
      scene_.expect(entity, entity % spacing() == 0 ? changed : 2);
  }

 private:
  /// The count of playbacks is a multiple of this.
  static constexpr std::size_t kTargets = 10;

  struct Target {
    tween::Handle handle;
    tween::Clock clock;
  };

  [[nodiscard]] std::size_t spacing() const { return scene_.items.size() / kTargets; }

  void make(const Target& target, double factor) {
    tween::Vm& vm = scene_.vm;
    switch (call_) {
      case Call::kPauseResume:
        vm.pause(target.handle).value();
        vm.resume(target.handle).value();
        break;
      case Call::kSetSpeed: vm.setSpeed(target.handle, factor).value(); break;
      case Call::kSetArgument: vm.setArgument(target.handle, "reach", 100 * factor).value(); break;
      case Call::kSetRate: vm.setRate(target.clock, factor).value(); break;
    }
  }

  Call call_;
  tween::Program program_ = programOf(kCallSource);
  mutable Scene scene_;
  std::array<Target, kTargets> targets_{};
};

}  // namespace

WorkloadPointer vmCalls(Call call, std::size_t playbacks) { return std::make_unique<Calls>(call, playbacks); }

}  // namespace bench
