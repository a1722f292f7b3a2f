#include <gtest/gtest.h>

#include <tween/compiler.hpp>
#include <tween/entt.hpp>

namespace {

struct Position {
  float x = 0;
  double y = 0;
};

class Entt : public testing::Test {
 protected:
  void SetUp() override { bind({}); }

  void bind(const tween::EnttOptions& options) {
    binding.bind<Position>("Transform", {{"x", &Position::x}, {"y", &Position::y}}, options).value();
  }

  entt::entity spawn(float x = 0) {
    const entt::entity entity = registry.create();
    registry.emplace<Position>(entity, x, 0.0);
    return entity;
  }

  /// Moves x by 100 and y by 200 in a second, with an event halfway.
  tween::Handle slide(entt::entity entity, const tween::PlayOptions& options = {}) {
    return vm.play(program.timeline("slide"), binding.id(entity), options).value();
  }

  float x(entt::entity entity) { return registry.get<Position>(entity).x; }
  void noteUpdate(entt::registry& /*registry*/, entt::entity entity) { updated.push_back(entity); }
  void listen() { registry.on_update<Position>().connect<&Entt::noteUpdate>(*this); }

  const tween::Program program = tween::Program::load(tween::compile(R"(
    timeline slide { adjust translateXY (100, 200) over 1s; emit half after 0.5s }
    timeline chase(prey: entity) { to translateX track prey else 10 over 1s }
  )")
                                                          .bytes)
                                     .value();
  entt::registry registry;
  tween::Vm vm;
  tween::EnttBinding<> binding{vm, registry};
  std::vector<entt::entity> updated;
};

TEST_F(Entt, WritesMembersOfAnyType) {
  const entt::entity entity = spawn(5);
  slide(entity);
  binding.tick(0.25).value();
  EXPECT_EQ(x(entity), 30);
  EXPECT_EQ(registry.get<Position>(entity).y, 50);
}

TEST_F(Entt, FollowsComponentsThatAreSortedOrSwappedIntoHoles) {
  std::vector<entt::entity> crowd;
  for (int i = 0; i < 3000; ++i) slide(crowd.emplace_back(spawn(static_cast<float>(i))));
  binding.tick(0.25).value();
  const Position* before = &registry.get<Position>(crowd.back());
  for (int i = 0; i < 3000; i += 2) registry.destroy(crowd[i]);
  registry.sort<Position>([](const Position& a, const Position& b) { return a.x < b.x; });
  registry.storage<Position>().shrink_to_fit();
  ASSERT_NE(&registry.get<Position>(crowd.back()), before);
  binding.tick(0.5).value();
  for (int i = 1; i < 3000; i += 2) ASSERT_EQ(x(crowd[i]), static_cast<float>(i + 75));
}

TEST_F(Entt, FollowsComponentsThatACallbackMoves) {
  const entt::entity first = spawn();
  const entt::entity last = spawn(1000);
  slide(first);
  slide(last, {.speed = 0.25});
  vm.onEvent([&](const tween::Event& event) { registry.destroy(binding.entity(event.entity)); });
  binding.tick(1).value();
  EXPECT_FALSE(registry.valid(first));
  EXPECT_EQ(x(last), 1025);
}

TEST_F(Entt, DestroyingAnEntityCancelsEvenAPausedPlayback) {
  const entt::entity entity = spawn();
  vm.pause(slide(entity)).value();
  registry.destroy(entity);
  binding.tick(0).value();
  ASSERT_EQ(vm.ends().size(), 1U);
  EXPECT_EQ(vm.ends()[0].state, tween::State::kCancelled);
  EXPECT_EQ(vm.playbackCount(), 0U);
}

TEST_F(Entt, ClearingTheRegistryCancelsEverything) {
  for (int i = 0; i < 3; ++i) slide(spawn(), {.delay = 100});
  registry.clear();
  binding.tick(0).value();
  EXPECT_EQ(vm.playbackCount(), 0U);
}

TEST_F(Entt, ARecycledEntityIsLeftAlone) {
  const entt::entity old = spawn();
  slide(old);
  binding.tick(0.25).value();
  registry.destroy(old);
  const entt::entity recycled = spawn(7);
  ASSERT_EQ(entt::to_entity(recycled), entt::to_entity(old));
  binding.tick(0.25).value();
  EXPECT_EQ(x(recycled), 7);
}

TEST_F(Entt, RemovingTheComponentCancelsWhatDrivesIt) {
  const entt::entity entity = spawn();
  slide(entity);
  binding.tick(0.125).value();
  registry.remove<Position>(entity);
  binding.tick(0.125).value();
  binding.tick(0).value();
  EXPECT_EQ(vm.playbackCount(), 0U);
}

TEST_F(Entt, ATrackedEntityCanDie) {
  const entt::entity hunter = spawn();
  const entt::entity prey = spawn(400);
  vm.play(program.timeline("chase"), binding.id(hunter), {{"prey", tween::Value::fromEntity(binding.id(prey))}})
      .value();
  binding.tick(0.5).value();
  EXPECT_EQ(x(hunter), 200);
  registry.destroy(prey);
  binding.tick(0.5).value();
  EXPECT_EQ(x(hunter), 10);
}

TEST_F(Entt, AnIdTooWideForTheRegistryIsNoEntity) {
  const entt::entity entity = spawn();
  vm.play(program.timeline("slide"), binding.id(entity) + (tween::Entity{1} << 32));
  binding.tick(0.25).value();
  EXPECT_EQ(x(entity), 0);
}

TEST_F(Entt, SignalsOnceForEachComponentThatATickWrote) {
  listen();
  bind({});
  spawn();
  const entt::entity moving = spawn();
  slide(moving);
  slide(spawn(), {.delay = 100});
  binding.tick(5).value();
  binding.tick(5).value();
  EXPECT_EQ(updated, std::vector{moving});
}

TEST_F(Entt, SignalsCanBeSwitchedOff) {
  listen();
  bind({.signalUpdates = false});
  slide(spawn());
  binding.tick(0.25).value();
  EXPECT_TRUE(updated.empty());
}

/// EnTT does not let a listener destroy the very entity that it hears of, so this destroys another.
struct Doom {
  entt::entity entity;

  void strike(entt::registry& registry, entt::entity /*updated*/) const { registry.destroy(entity); }
};

TEST_F(Entt, AListenerMayDestroyWhatIsYetToBeSignalled) {
  listen();
  slide(spawn());
  Doom second{spawn()};
  slide(second.entity);
  registry.on_update<Position>().connect<&Doom::strike>(second);
  binding.tick(0.25).value();
  EXPECT_EQ(updated.size(), 1U);
}

TEST(EnttLifetime, TheRegistryMayOutliveTheBinding) {
  entt::registry registry;
  {
    tween::Vm vm;
    const tween::EnttBinding binding(vm, registry);
  }
  EXPECT_TRUE(registry.on_destroy<entt::entity>().empty());
}

TEST_F(Entt, FollowsTheRegistryThroughASwapAndAnAssignment) {
  const entt::entity first = spawn();
  const tween::Handle both = slide(first);
  const tween::Handle onlyBefore = slide(spawn());
  binding.tick(0.25).value();
  entt::registry other;
  other.emplace<Position>(other.create());
  registry.swap(other);
  other.destroy(first);
  binding.tick(0.25).value();
  EXPECT_EQ(x(first), 50);
  EXPECT_FALSE(vm.info(onlyBefore));
  registry.destroy(first);
  EXPECT_EQ(vm.info(both)->state, tween::State::kCancelled);

  registry = entt::registry();
  binding.tick(0).value();
  const entt::entity fresh = spawn();
  slide(fresh);
  registry.destroy(fresh);
  EXPECT_FALSE(vm.isAnimating(binding.id(fresh)));

  // What has been swapped away outlives its binding.
  auto brief = std::make_unique<tween::EnttBinding<>>(vm, registry);
  registry.swap(other);
  brief.reset();
  other.destroy(other.create());
}

}  // namespace
