// The value of a `track` is begin + (target - begin) * ease. So while its target stands still it must do what a `to`
// does, however its playback got to where it is.

#include <cmath>
#include <cstring>
#include <functional>

#include "rig.hpp"

namespace tween::test {
namespace {

constexpr Entity kPrey = 1;
constexpr Entity kBystander = 2;

/// In a body, `$` stands for the target of translateXY and `%` for that of rotate3D.
struct Targets {
  const char* place;
  const char* rotation;
};
constexpr Targets kFixed{"(30, 40)", "quat(0, 0.6, 0, 0.8)"};
constexpr std::array<Targets, 3> kTracked{
    {{"track prey", "track prey"}, {"track prey else (9, 9)", "track prey else start"}, {"track goal", "track spin"}}};

constexpr std::array kBodies{
    "to translateXY $ over 1s",
    "to rotate3D % over 1s",
    "to alpha 0.5 over 0.2s; step; to translateXY $ over 0.5s; pingPong",
    "to translateXY $ over 0.2s; step; adjust translateXY 10 over 0.8s",
    "to translateXY $ over 0.2s; step; to translateXY 3 over 0.2s; loop 2",
    "to translateXY $ over 0.2s; step; to translateXY 3 over 0.2s; loop",
    "to translateXY $ over 0.2s; to rotate3D % over 0.3s; step 0.5s; pingPong 1",
    "additive; to translateXY $ over 0.2s; step; adjust translateXY 10 over 0.8s",
};

std::string sourceOf(std::string_view body, const Targets& targets) {
  std::string source = R"(
    timeline lead { channel c; to scaleX 2 over 1s; loop }
    timeline bell { emit ring after 0.025s }
    timeline chase(prey: entity, goal: vec2 = (30, 40), spin: quat = quat(0, 0.6, 0, 0.8)) { channel c; )";
  for (const char letter : body)
    source += letter == '$' ? targets.place : letter == '%' ? targets.rotation : std::string(1, letter);
  return source + " }";
}

struct Hunt : Rig {
  Hunt(std::string_view body, const Targets& chosen) : Rig(sourceOf(body, chosen), 3), targets(chosen) {
    things[0].x = 2;
    things[kPrey] = {.x = 30, .y = 40, .quat = {0, 0.6F, 0, 0.8F}};
  }

  Handle chase(const PlayOptions& options = {}) {
    return vm.play(program.timeline("chase"), 0, {Value::fromEntity(kPrey)}, options).value();
  }
  void reload(std::string_view body) {
    const Program edited = programOf(sourceOf(body, targets));
    EXPECT_TRUE(vm.reload(std::exchange(program, edited), edited)->cancelled.empty());
  }
  /// From the callback of another entity, in the middle of the next tick.
  void soon(const std::function<void()>& action) {
    vm.onEvent([action](const Event&) { action(); });
    play("bell", kBystander);
  }
  [[nodiscard]] std::vector<float> fields() const {
    std::vector<float> values(sizeof(Thing) / sizeof(float));
    std::memcpy(values.data(), things.data(), sizeof(Thing));
    return values;
  }

  Targets targets;
};

void expectLikeATo(std::string_view body, const std::function<void(Hunt&)>& begin) {
  for (const Targets& targets : kTracked) {
    Hunt tracked(body, targets);
    Hunt fixed(body, kFixed);
    begin(tracked);
    begin(fixed);
    const std::string what = std::string(body) + ", with " + targets.place;
    for (const float value : tracked.fields()) ASSERT_TRUE(std::isfinite(value)) << what;
    for (int frame = 0; frame < 30; ++frame) {
      tracked.tick(0.05);
      fixed.tick(0.05);
      ASSERT_THAT(tracked.fields(), ::testing::Pointwise(::testing::FloatNear(1e-4F), fixed.fields()))
          << what << ", frame " << frame;
    }
  }
}

void expectEveryBodyLikeATo(const std::function<void(Hunt&)>& begin) {
  for (const char* body : kBodies) expectLikeATo(body, begin);
}

TEST(Track, OfAStillTargetIsATo) {
  expectEveryBodyLikeATo([](Hunt& hunt) { hunt.chase(); });
}

TEST(Track, PlayedBackwardsBeginsOnItsTarget) {
  Hunt hunt("to translateXY $ over 1s", kTracked[0]);
  hunt.chase({.speed = -1});
  hunt.tick(0);
  EXPECT_EQ(hunt.things[0].x, 30);
  hunt.tick(0.25);
  EXPECT_EQ(hunt.things[0].x, 2 + (30 - 2) * 0.75F);
}

TEST(Track, PlayedBackwardsIsATo) {
  for (const PlayOptions& options : std::initializer_list<PlayOptions>{
           {.speed = -1}, {.speed = -1, .delay = 0.12, .prime = true}, {.speed = -2, .fade = 0.3}}) {
    expectEveryBodyLikeATo([&](Hunt& hunt) { hunt.chase(options); });
  }
}

TEST(Track, TurnedRoundIsATo) {
  for (const double time : {0.0, 0.1, 0.35}) {
    expectEveryBodyLikeATo([&](Hunt& hunt) {
      const Handle handle = hunt.chase();
      if (time > 0) hunt.tick(time);
      hunt.vm.setSpeed(handle, -1).value();
    });
  }
}

TEST(Track, BegunAtAnotherPlaybacksPhaseIsATo) {
  for (const PlayOptions& options :
       std::initializer_list<PlayOptions>{{.sync = true}, {.fade = 0.3, .sync = true}, {.speed = -1, .sync = true}}) {
    expectEveryBodyLikeATo([&](Hunt& hunt) {
      hunt.play("lead");
      hunt.tick(0.7);
      hunt.chase(options);
    });
  }
}

TEST(Track, ThatAReloadBringsInIsATo) {
  for (const char* before : {"to translateXY 5 over 2s", "to alpha 0 over 2s", "to scaleXY $ over 0.1s; step 2s"}) {
    for (const char* after : kBodies) {
      // A playback cannot become additive.
      if (std::string_view(after).starts_with("additive")) continue;
      for (const double time : {0.1, 0.45}) {
        SCOPED_TRACE(std::string("after ") + std::to_string(time) + " s, to " + after);
        expectLikeATo(before, [&](Hunt& hunt) {
          hunt.things[kPrey].scaleX = 30;
          hunt.things[kPrey].scaleY = 40;
          hunt.chase();
          hunt.tick(time);
          hunt.reload(after);
        });
        if (HasFailure()) return;
      }
    }
  }
}

TEST(Track, ThatAReloadPointsAtAnotherPropertyForgetsTheOldTarget) {
  const std::string head = "timeline chase(prey: entity) { to ";
  const std::string tail = " track prey over 0.2s; step; adjust translateXY 10 over 1s }";
  Rig rig(head + "scaleXY" + tail);
  rig.things[kPrey] = {.x = 30, .scaleX = 7};
  rig.vm.play(rig.program.timeline("chase"), 0, {Value::fromEntity(kPrey)}).value();
  rig.tick(0.45);
  rig.vm.reload(rig.program, programOf(head + "translateXY" + tail)).value();
  rig.tick(0.25);
  EXPECT_EQ(rig.things[0].x, 30 + 10 * 0.5F);
}

TEST(Track, PausedBeforeItsFirstTickAndThenMovedByACallbackIsATo) {
  const std::array<std::function<void(Vm&, Handle)>, 3> calls{
      [](Vm& vm, Handle handle) { vm.resume(handle).value(); },
      [](Vm& vm, Handle handle) { vm.seek(handle, 0.3).value(); }, [](Vm& vm, Handle) { vm.finishAll(0); }};
  for (const auto& call : calls) {
    expectEveryBodyLikeATo([&](Hunt& hunt) {
      const Handle handle = hunt.chase();
      hunt.vm.pause(handle).value();
      hunt.soon([&call, &hunt, handle] { call(hunt.vm, handle); });
    });
  }
}

TEST(Track, ResumedByACallbackFollowsTheTargetAsItStoodWhenTheTickBegan) {
  Hunt hunt("to translateXY $ over 1s", kTracked[0]);
  const Handle handle = hunt.chase();
  hunt.tick(0.25);
  hunt.vm.pause(handle).value();
  hunt.things[kPrey].y = 100;
  hunt.soon([&] { hunt.vm.resume(handle).value(); });
  hunt.tick(0.275);
  EXPECT_EQ(hunt.things[0].y, 50);
}

TEST(Track, FallsBackOnStartInTheVeryTickThatReadsIt) {
  for (const int ticks : {1, 2, 20}) {
    Rig rig("timeline chase(prey: entity) { to translateX track prey else start over 0.5s after 0.25s }");
    rig.things[0].x = 8;
    rig.vm.play(rig.program.timeline("chase"), 0, {Value::fromEntity(kPrey)}).value();
    rig.vm.remove(kPrey);
    for (int tick = 0; tick < ticks; ++tick) {
      rig.tick(1.0 / ticks);
      ASSERT_EQ(rig.things[0].x, 8) << "tick " << tick << " of " << ticks;
    }
  }
}

}  // namespace
}  // namespace tween::test
