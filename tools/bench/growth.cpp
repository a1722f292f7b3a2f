// Work whose time should follow its count, in the shapes that tempt a VM to search, and paused layers, which should
// cost next to nothing.

#include <string>
#include <vector>

#include "measure.hpp"
#include "scene.hpp"

namespace bench {
namespace {

constexpr const char* kGrowthSource = R"(
timeline push(other: entity) { additive; adjust translateX 1 on other over 1s }
timeline nudge { additive; adjust translateX 1 over 1s }
timeline advance { channel move; adjust translateX 1 over 1s }
)";

class PausedLayers final : public Workload {
 public:
  PausedLayers() : Workload(10'000), scene_(entities()) {
    const tween::Timeline nudge = program_.timeline("nudge");
    for (std::size_t entity = 0; entity < entities(); ++entity) scene_.vm.play(nudge, entity).value();
    scene_.vm.tick(0.5).value();
    for (std::size_t entity = 0; entity < entities(); ++entity) scene_.vm.pauseAll(entity);
  }

  void tick() override { scene_.vm.tick(1.0 / kFramesPerSecond).value(); }

  void check() const override {
    for (std::size_t entity = 0; entity < entities(); ++entity) scene_.expect(entity, 0.5);
  }

 private:
  tween::Program program_ = programOf(kGrowthSource);
  Scene scene_;
};

}  // namespace

Trial sharedTarget(std::size_t count) {
  return [count, program = programOf(kGrowthSource)] {
    Scene scene(count + 1);
    const tween::Timeline push = program.timeline("push");
    const double took = nanosecondsOf([&] {
      for (std::size_t entity = 0; entity < count; ++entity)
        scene.vm.play(push, entity, {tween::Value::fromEntity(count)}).value();
      scene.vm.tick(0.5).value();
    });
    scene.expect(count, 0.5 * static_cast<double>(count));
    return took;
  };
}

Trial stackedPlaybacks(std::size_t count) {
  return [count, program = programOf(kGrowthSource)] {
    Scene scene(1);
    const tween::Timeline nudge = program.timeline("nudge");
    const double took = nanosecondsOf([&] {
      for (std::size_t i = 0; i < count; ++i) scene.vm.play(nudge, 0).value();
      scene.vm.tick(0.5).value();
    });
    scene.expect(0, 0.5 * static_cast<double>(count));
    return took;
  };
}

Trial clockEach(std::size_t count) {
  return [count, program = programOf(kGrowthSource)] {
    Scene scene(count);
    const tween::Timeline advance = program.timeline("advance");
    std::vector<tween::Clock> clocks(count);
    const double took = nanosecondsOf([&] {
      for (std::size_t entity = 0; entity < count; ++entity) {
        clocks[entity] = scene.vm.addClock().value();
        scene.vm.play(advance, entity, {.clock = clocks[entity]}).value();
      }
      scene.vm.tick(0.25).value();
      for (const tween::Clock clock : clocks) scene.vm.setRate(clock, 2).value();
      scene.vm.tick(0.25).value();
    });
    for (std::size_t entity = 0; entity < count; ++entity) scene.expect(entity, 0.75);
    return took;
  };
}

Trial manyPrograms(std::size_t count) {
  std::vector<tween::Program> programs;
  Scene saved(count);
  for (std::size_t entity = 0; entity < count; ++entity) {
    programs.push_back(programOf("timeline go { to translateX " + std::to_string(entity) + " from 0 over 1s }"));
    saved.vm.play(programs.back().timeline("go"), entity).value();
  }
  saved.vm.tick(0.25).value();
  return [count, programs = std::move(programs), snapshot = saved.vm.save().value()] {
    Scene scene(count);
    const double took = nanosecondsOf([&] { scene.vm.restore(snapshot, programs).value(); });
    scene.vm.tick(0.25).value();
    for (std::size_t entity = 0; entity < count; ++entity) scene.expect(entity, 0.5 * static_cast<double>(entity));
    return took;
  };
}

Trial keptChain(std::size_t count) {
  return [count, program = programOf(kGrowthSource)] {
    Scene scene(1);
    const tween::Timeline advance = program.timeline("advance");
    const double took = nanosecondsOf([&] {
      for (std::size_t i = 0; i < count; ++i) {
        scene.vm.play(advance, 0, {.keep = true}).value();
        scene.vm.tick(2).value();
      }
    });
    scene.expect(0, static_cast<double>(count));
    return took;
  };
}

WorkloadPointer vmPausedLayers() { return std::make_unique<PausedLayers>(); }

}  // namespace bench
