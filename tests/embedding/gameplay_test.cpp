// The examples of docs/gameplay.md.

#include <gtest/gtest.h>

#include <tween/await.hpp>
#include <tween/vm.hpp>

#include "door.tween.hpp"

namespace gameplay {
namespace {

constexpr tween::Entity door = 0;  // NOLINT(readability-identifier-naming)

struct Point {
  float x = 0, y = 0;
};

class Gameplay : public testing::Test {
 protected:
  void SetUp() override { vm.bind("Transform", points, {{"x", &Point::x}, {"y", &Point::y}}).value(); }

  std::vector<Point> points = std::vector<Point>(3);
  const tween::Timeline open = tweens::door::program().timeline("open");
  tween::Vm vm;
};

TEST_F(Gameplay, Variables) {
  float volume = 1;
  double zoom = 1;
  struct {
    Point position;
  } camera;

  vm.to(&volume, 0, 0.5, {.ease = tween::ease::quadOut}).value();
  vm.to(&camera.position, {10, 20}, 1.0).value();
  vm.spring(&zoom, 2, {.period = 0.4, .bounce = 0.2}).value();

  vm.tick(0.25).value();
  EXPECT_EQ(volume, 0.25F);
  EXPECT_EQ(camera.position.y, 5);
  vm.tick(5).value();
  EXPECT_EQ(zoom, 2);
}

TEST_F(Gameplay, Callbacks) {
  std::string sounds;
  const auto playSound = [&](std::string_view name) { sounds += name; };
  bool isLocked = true;
  tween::State outcome = tween::State::kPlaying;
  int spawned = 0;

  const tween::Handle opening = vm.play(open, door).value();
  vm.onEvent(opening, [&](const tween::Event& event) { playSound(event.name); }).value();
  vm.onFinish(opening, [&] { isLocked = false; }).value();                         // Only if it finishes.
  vm.onEnd(opening, [&](const tween::End& end) { outcome = end.state; }).value();  // Finished or cancelled.
  const tween::Handle timer = vm.after(0.5, [&] { ++spawned; }).value();

  EXPECT_EQ(vm.info(timer)->entity, tween::kNoEntity);
  vm.tick(1).value();
  EXPECT_EQ(std::tie(sounds, isLocked, outcome, spawned), std::tuple("chimeopened", false, tween::State::kFinished, 1));
}

TEST_F(Gameplay, Tags) {
  const std::array<tween::Entity, 3> buttons{0, 1, 2};
  bool takesInput = false;

  constexpr tween::Tag kMenu = tween::Tag::of("menu");
  vm.playMany(open, buttons, 0.05, {}, {.tag = kMenu}).value();
  vm.onEnd(kMenu, [&] { takesInput = true; }).value();  // Once, when the last has ended.
  vm.pauseAll(kMenu);

  vm.tick(5).value();
  EXPECT_EQ(vm.resumeAll(kMenu), 3U);
  vm.tick(1.05).value();
  EXPECT_FALSE(takesInput);
  vm.tick(0.05).value();
  EXPECT_TRUE(takesInput);
}

// clang-format off
struct Toast {
  explicit Toast(tween::Vm& vm) : scope(vm) {
    vm.to(&alpha, 1, 0.25, {.tag = scope.tag()}).value();
    vm.after(2, [this] { isOld = true; }, {.tag = scope.tag()}).value();
  }

  float alpha = 0;
  bool isOld = false;
  tween::Scope scope;
};
// clang-format on

TEST_F(Gameplay, Scopes) {
  auto toast = std::make_unique<Toast>(vm);
  vm.tick(0.125).value();
  EXPECT_EQ(toast->alpha, 0.5F);
  toast.reset();
  EXPECT_TRUE(vm.handles().empty());
}

tween::Task visit(tween::Vm& vm, tween::Timeline open, tween::Timeline close) {
  const tween::Handle opening = vm.play(open, door).value();
  if (!co_await tween::event(vm, opening, "chime")) co_return;
  co_await tween::ended(vm, opening);
  co_await tween::after(vm, 0.5);
  vm.play(close, door).value();
}

TEST_F(Gameplay, Coroutines) {
  const tween::Task task = visit(vm, open, tweens::door::program().timeline("close"));
  vm.tick(2).value();
  EXPECT_TRUE(task.done());
  EXPECT_EQ(points[door].x, 100);
}

}  // namespace
}  // namespace gameplay
