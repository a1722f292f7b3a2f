// The examples of docs/embedding.md and docs/saving.md, and what they say of them.

#include <gtest/gtest.h>

#include <cstdio>
#include <thread>
#include <tween/command_buffer.hpp>
#include <tween/compiler.hpp>
#include <tween/sample.hpp>
#include <tween/vm.hpp>
#include <unordered_map>

#include "door.tween.hpp"

namespace {

struct Transform {
  float x = 0, y = 0;
};

TEST(Embedding, FirstSteps) {
  const double dt = 0.25;
  const tween::Entity door = 7;
  std::vector<Transform> transforms(1000);
  tween::Vm vm;
  vm.bind("Transform", transforms, {{"x", &Transform::x}, {"y", &Transform::y}}).value();

  const tween::Timeline open = tweens::door::program().timeline(tweens::door::timelines::kOpen);
  vm.play(open, door).value();

  vm.tick(dt).value();  // Every frame. It writes transforms[door].
  EXPECT_EQ(transforms[door].x, 50);
}

class Manual : public testing::Test {
 protected:
  void SetUp() override { vm.bind("Transform", transforms, {{"x", &Transform::x}, {"y", &Transform::y}}).value(); }

  static constexpr tween::Entity door = 7;
  std::vector<Transform> transforms = std::vector<Transform>(1000);
  tween::Program program = tweens::door::program();
  const tween::Timeline open = program.timeline("open");
  const tween::Timeline close = program.timeline("close");
  tween::Vm vm;
};

TEST_F(Manual, Errors) {
  testing::internal::CaptureStdout();
  const tween::Result<tween::Handle> played = vm.play(program.timeline("opne"), door);
  if (!played) std::puts(played.error().message());
  EXPECT_NE(testing::internal::GetCapturedStdout().find("opne"), std::string::npos);
}

TEST_F(Manual, AddressCallback) {
  std::unordered_map<tween::Entity, Transform> sparse;
  const auto find = [&](std::span<const tween::Entity> entities, std::span<void*> addresses) {
    for (std::size_t i = 0; i < entities.size(); ++i) {
      const auto found = sparse.find(entities[i]);
      addresses[i] = found == sparse.end() ? nullptr : &found->second;
    }
  };
  vm.bind<Transform>("Transform", find, {{"x", &Transform::x}, {"y", &Transform::y}}, {.listChanges = true}).value();

  sparse[door] = {};
  vm.play(open, door).value();
  vm.tick(0.5).value();
  EXPECT_EQ(sparse[door].x, 100);
  EXPECT_EQ(vm.changes("Transform").size(), 1U);
}

TEST_F(Manual, SeveralArrays) {
  struct Body {
    Transform position;
  };
  struct Widget {
    int left = 0;
  };
  std::vector<Body> bodies(1);
  std::vector<Widget> widgets(1);
  vm.bind("Transform", bodies, {{"x", [](Body& b) -> float& { return b.position.x; }}}).value();
  vm.bind("Transform", widgets, {{"x", &Widget::left}}, {.first = 1'000'000}).value();

  const tween::Program slide = tween::Program::load(tween::compile("timeline t { set translateX 8 }").bytes).value();
  for (const tween::Entity entity : {0, 1'000'000}) vm.play(slide.timeline("t"), entity).value();
  vm.tick(0).value();
  EXPECT_EQ(bodies[0].position.x, 8);
  EXPECT_EQ(widgets[0].left, 8);
}

TEST_F(Manual, Playing) {
  const tween::Handle opening = vm.play(open, door, {{"target", {300, 0}}}, {.speed = 2, .delay = 0.1}).value();

  const std::array<tween::Entity, 3> buttons{1, 2, 3};
  vm.playMany(open, buttons, /*stagger=*/0.1).value();

  vm.tick(0.35).value();
  EXPECT_EQ(transforms[door].x, 150);
  EXPECT_EQ(vm.info(opening)->progress, 0.5);
  EXPECT_FLOAT_EQ(transforms[3].x, 30);
}

TEST_F(Manual, Reserving) {
  vm.reserve(open, 1000, {.fades = 100}).value();  // 1,000 playbacks at once, and 100 crossfades.

  for (tween::Entity entity = 0; entity < 1000; ++entity) vm.play(open, entity).value();
  vm.tick(0.5).value();
  EXPECT_EQ(transforms[999].x, 100);
}

TEST_F(Manual, Reversing) {
  const tween::Handle panel = vm.play(open, door, {.keep = true}).value();
  vm.tick(5).value();              // It has finished, and is kept.
  vm.setSpeed(panel, -2).value();  // Back, twice as fast.
  vm.release(panel).value();       // It goes when it gets there.

  vm.tick(0.25).value();
  EXPECT_EQ(transforms[door].x, 100);
  vm.tick(0.25).value();
  EXPECT_EQ(vm.playbackCount(), 0U);
}

TEST_F(Manual, Clocks) {
  const tween::Clock world = vm.addClock().value();
  vm.play(open, door, {.clock = world}).value();
  vm.setRate(world, 0.25).value();  // Slow motion. Menus on the VM's own clock run on.

  vm.tick(1).value();
  EXPECT_EQ(transforms[door].x, 50);
}

TEST_F(Manual, Events) {
  vm.onEvent([&](const tween::Event& event) {
    if (event.name == tweens::door::events::kOpened) vm.play(close, event.entity).value();
  });
  vm.play(open, door).value();
  vm.tick(1.25).value();  // `open` takes 1 s, and `close` gets the other 0.25 s.

  EXPECT_EQ(transforms[door].x, 150);
}

TEST_F(Manual, CommandBuffers) {
  std::array<tween::CommandBuffer, 2> buffers;  // One for each thread.
  std::thread worker([&] { buffers[1].play(open, door); });
  buffers[0].cancelAll(3);
  worker.join();
  const std::size_t failed = tween::applyCommands(vm, buffers);

  EXPECT_EQ(failed, 0U);
  EXPECT_TRUE(vm.isAnimating(door));
}

TEST_F(Manual, Snapshots) {
  vm.play(open, door).value();
  vm.tick(0.25).value();

  const std::vector<std::uint8_t> snapshot = vm.save().value();
  const std::vector<Transform> world = transforms;  // The host saves its own memory.
  vm.tick(0.5).value();

  const std::uint64_t chime = vm.events()[0].id;

  vm.restore(snapshot, program).value();
  std::ranges::copy(world, transforms.begin());

  vm.tick(0.25).value();
  EXPECT_EQ(transforms[door].x, 100);
  ASSERT_EQ(vm.events().size(), 1U);
  EXPECT_EQ(vm.events()[0].id, chime);
}

TEST_F(Manual, HotReload) {
  vm.play(open, door).value();
  vm.play(close, 1).value();
  vm.tick(0.25).value();
  const std::string source = "timeline open(target: vec2 = (200, 100)) { to translateXY target over 2s }";

  const tween::Compilation compiled = tween::compile(source, {.path = "door.tween"});
  for (const tween::Diagnostic& diagnostic : compiled.diagnostics) std::fputs(render(diagnostic).c_str(), stderr);
  if (compiled) {
    const tween::Program edited = tween::Program::load(compiled.bytes).value();
    const tween::ReloadReport report = vm.reload(program, edited).value();
    for (const auto& casualty : report.cancelled) std::puts(casualty.reason.message());
    program = edited;
  }

  vm.tick(0.25).value();
  EXPECT_EQ(transforms[door].x, 50);
  EXPECT_FALSE(vm.isAnimating(1));
}

TEST_F(Manual, ImmediateMode) {
  const std::array<float, 2> first{20, 0};  // In the order of open.fields(): x, y.
  std::array<float, 2> values{};
  const tween::Sample state = tween::sample(open, 0.5, first, values).value();

  std::array<tween::Event, 8> events;
  const std::uint64_t count = tween::eventsBetween(open, 0.4, 0.5, events).value();

  const float eased = tween::ease::quadOut(0.5F);

  EXPECT_EQ(values, (std::array{110.0F, 50.0F}));
  EXPECT_FALSE(state.complete);
  EXPECT_EQ(count, 1U);
  EXPECT_EQ(events[0].name, "chime");
  EXPECT_EQ(eased, 0.75F);
}

}  // namespace
