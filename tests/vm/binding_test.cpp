#include <limits>
#include <map>

#include "rig.hpp"

namespace tween::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr const char* kSlide = "timeline slide(goal: float = 100) { to translateX goal over 1s; onCancel dropped }";

TEST(Binding, TouchesOnlyTheBytesThatItDrives) {
  struct Padded {
    float before = 7, x = 0, between = 8, y = 0, after = 9;
  };
  for (const Config& config : everyConfig()) {
    Rig rig("timeline go { to translateXY (10, 20) over 1s }", 0, config);
    std::vector<Padded> items(70);
    rig.vm.bind("Transform", items, {{"x", &Padded::x}, {"y", &Padded::y}}).value();
    for (Entity entity = 0; entity < items.size(); entity += 2) rig.play("go", entity);
    rig.tick(0.5);
    for (std::size_t i = 0; i < items.size(); ++i) {
      const Padded& it = items[i];
      EXPECT_THAT((std::array{it.before, it.x, it.between, it.y, it.after}),
                  ElementsAre(7, i % 2 == 0 ? 5 : 0, 8, i % 2 == 0 ? 10 : 0, 9));
    }
  }
}

TEST(Binding, LeavesAFieldToTheHostWhileItsNeighboursMove) {
  struct Sprite {
    float d = 0, c = 0, b = 0, a = 0, e = 0, f = 0;
  };
  for (const Config& config : everyConfig()) {
    Rig rig(R"(component S { a, b, c, d, e, f }
      timeline go { to S.a 1 over 1s; to S.b 2 over 2s; to S.c 3 over 3s; to S.d 4 over 4s; to S.e 1 over 1s; to S.f 4 over 4s })",
            0, config);
    std::vector<Sprite> items(100);
    rig.vm
        .bind("S", items,
              {{"a", &Sprite::a},
               {"b", &Sprite::b},
               {"c", &Sprite::c},
               {"d", &Sprite::d},
               {"e", &Sprite::e},
               {"f", &Sprite::f}})
        .value();
    for (Entity entity = 0; entity < items.size(); ++entity) rig.play("go", entity, {.delay = entity % 3 == 0 ? 0 : 1});
    rig.tick(2.25);
    std::fill(items.begin(), items.end(), Sprite{9, 9, 9, 9, 9, 9});
    rig.tick(0.25);
    for (std::size_t i = 0; i < items.size(); ++i) {
      const Sprite& it = items[i];
      const float time = i % 3 == 0 ? 2.5F : 1.5F;
      const auto near = ::testing::FloatEq(time);
      EXPECT_THAT((std::array{it.a, it.b, it.c, it.d, it.e, it.f}),
                  ElementsAre(9, ::testing::FloatEq(time > 2 ? 9 : time), near, near, 9, near));
    }
  }
}

TEST(Binding, RoundsAndSaturatesIntegersAndScalesColours) {
  struct Mixed {
    double wide = 2;
    std::int8_t small = 0;
    std::uint16_t count = 10;
    std::int32_t half = 0;
    std::uint8_t red = 255;
  };
  Rig rig(R"(component M { wide, small, count, half, red }
    timeline go { to M.wide 3 over 1s; to M.small 1000 over 1s; to M.count -100 over 1s; to M.half -5 over 1s; to M.red 0.5 over 1s })");
  std::vector<Mixed> items(1);
  rig.vm
      .bind("M", items,
            {{"wide", &Mixed::wide},
             {"small", &Mixed::small},
             {"count", &Mixed::count},
             {"half", &Mixed::half},
             {"red", &Mixed::red, FieldType::kColor8}})
      .value();
  rig.play("go");
  rig.tick(0.5);
  EXPECT_EQ(items[0].wide, 2.5);
  EXPECT_EQ(items[0].small, 127);
  EXPECT_EQ(items[0].count, 0);
  EXPECT_EQ(items[0].half, -3);
  EXPECT_EQ(items[0].red, 191);
}

TEST(Binding, FollowsAnArrayThatMovesAndCancelsWhatFallsOffItsEnd) {
  Rig rig(kSlide);
  const Handle lost = rig.play("slide", 3);
  rig.play("slide", 1);
  rig.tick(0.25);
  std::vector<Thing> moved(rig.things.begin(), rig.things.begin() + 2);
  rig.vm.rebind("Transform", moved).value();
  rig.tick(0.25);
  EXPECT_EQ(moved[1].x, 50);
  EXPECT_EQ(rig.things[1].x, 25);
  ASSERT_EQ(rig.vm.ends().size(), 1);
  EXPECT_EQ(rig.vm.ends()[0].handle, lost);
  EXPECT_EQ(rig.vm.ends()[0].state, State::kCancelled);
  EXPECT_THAT(rig.eventNames(), ElementsAre("dropped"));
}

TEST(Binding, FindsEntitiesThroughACallback) {
  for (const Config& config : everyConfig()) {
    Rig rig(kSlide, 0, config);
    constexpr Entity kFirst = 0xABCD'0000'0000'0001;
    std::map<Entity, Thing> things{{kFirst, {}}, {5, {}}};
    const auto find = [&](std::span<const Entity> entities, std::span<void*> addresses) {
      for (std::size_t i = 0; i < entities.size(); ++i)
        addresses[i] = things.contains(entities[i]) ? &things[entities[i]] : nullptr;
    };
    rig.vm.bind<Thing>("Transform", find, {{"x", &Thing::x}}).value();
    rig.play("slide", kFirst);
    rig.play("slide", 5);
    rig.tick(0.25);
    things.erase(5);
    rig.tick(0.25);
    EXPECT_EQ(things[kFirst].x, 50);
    EXPECT_EQ(rig.vm.playbackCount(), 1);
    EXPECT_FALSE(rig.vm.isAnimating(5));
  }
}

TEST(Binding, UsesAGetterAndASetter) {
  Rig rig(kSlide);
  std::optional<float> value = 20;
  const std::array<std::string_view, 2> names{"y", "x"};
  const Accessors accessors{
      [&](Entity, std::size_t field) { return field == 1 ? value : std::nullopt; },
      [&](Entity, std::size_t field, float given) { return field == 1 && value && (value = given); }};
  rig.vm.bind("Transform", accessors, names).value();
  rig.play("slide");
  rig.tick(0.5);
  EXPECT_EQ(value, 60);
  value.reset();
  rig.tick(0.1);
  EXPECT_EQ(rig.vm.playbackCount(), 0);
}

TEST(Binding, ListsTheEntitiesThatItWrote) {
  for (const Config& config : everyConfig()) {
    Rig rig("timeline go { to translateX 1 over 1s; step 1s; to alpha 0 over 1s }", 4, config);
    rig.bind({.listChanges = true});
    rig.play("go", 3);
    rig.play("go", 1);
    rig.play("go", 2, {.delay = 1.5});
    rig.tick(1.25);
    EXPECT_THAT(rig.vm.changes("Transform"), ElementsAre(1, 3));
    EXPECT_THAT(rig.vm.changes("Color"), IsEmpty());
    rig.tick(1);
    EXPECT_THAT(rig.vm.changes("Transform"), ElementsAre(2));
    EXPECT_THAT(rig.vm.changes("Color"), ElementsAre(1, 3));
  }
}

TEST(Binding, NeverTouchesAnEntityThatWasRemoved) {
  Rig rig(
      "timeline pair(other: entity) { to translateX 100 over 1s; to translateX 100 over 1s on other; emit late after "
      "0.75s on other }");
  rig.vm.play(rig.program.timeline("pair"), 0, {Value::fromEntity(1)}).value();
  rig.vm.play(rig.program.timeline("pair"), 2, {Value::fromEntity(3)}).value();
  rig.tick(0.5);
  rig.vm.remove(1);
  rig.vm.remove(2);
  rig.tick(1);
  EXPECT_THAT((std::array{rig.things[0].x, rig.things[1].x, rig.things[2].x, rig.things[3].x}),
              ElementsAre(100, 50, 50, 50));
  EXPECT_THAT(rig.eventNames(), IsEmpty());
}

TEST(Binding, CallsExternEasesAndInterpolators) {
  for (const Config& config : everyConfig()) {
    Rig rig("extern ease late\nextern property zoom: float\ntimeline go { to zoom 16 from 1 over 1s late }", 4, config);
    const Timeline go = rig.program.timeline("go");
    EXPECT_TRUE(fails(rig.vm.play(go, 0), ErrorCode::kUnbound, "'late'"));
    rig.vm.registerEase("late", [](float t) { return t * t; }).value();
    EXPECT_TRUE(fails(rig.vm.play(go, 0), ErrorCode::kUnbound, "'zoom'"));
    rig.vm
        .registerInterpolator(
            "zoom", [](auto from, auto to, float weight, auto out) { out[0] = from[0] + to[0] * 100 * weight; })
        .value();
    rig.vm.bind("zoom", rig.things, {{"x", &Thing::scaleX}}).value();
    rig.play("go");
    rig.tick(0.5);
    EXPECT_EQ(rig.things[0].scaleX, 401);
    rig.tick(0.5);
    EXPECT_EQ(rig.things[0].scaleX, 16);
  }
}

TEST(Binding, KeepsTheHostsNotANumberInItsField) {
  for (const Config& config : everyConfig()) {
    Rig rig("timeline go { adjust translateXY (10, 10) over 1s }", 4, config);
    rig.things[1].x = std::numeric_limits<float>::quiet_NaN();
    for (Entity entity = 0; entity < 3; ++entity) rig.play("go", entity);
    rig.tick(0.5);
    EXPECT_TRUE(std::isnan(rig.things[1].x));
    EXPECT_THAT((std::array{rig.things[0].x, rig.things[1].y, rig.things[2].x}), ElementsAre(5, 5, 5));
  }
}

TEST(Binding, RefusesALayoutThatCannotWork) {
  Rig rig(kSlide);
  const StridedArray array{rig.things.data(), sizeof(Thing), rig.things.size()};
  EXPECT_TRUE(
      fails(rig.vm.bind("C", array, std::array{Field{"a", sizeof(Thing) - 2}}), ErrorCode::kInvalidArgument, "stride"));
  EXPECT_TRUE(fails(rig.vm.bind("C", array, std::array{Field{"a"}, Field{"a"}}), ErrorCode::kInvalidArgument, "twice"));
  struct Pixel {
    std::uint8_t r, g, b, a;
  };
  std::vector<Pixel> pixels(1);
  EXPECT_TRUE(fails(rig.vm.bind("C", pixels, {{"r", &Pixel::r, FieldType::kFloat}}), ErrorCode::kInvalidArgument,
                    "does not fit"));
  EXPECT_TRUE(fails(rig.vm.rebind("C", array), ErrorCode::kUnbound, "'C'"));
  rig.play("slide");
  EXPECT_TRUE(fails(rig.vm.bind("Transform", array, std::array{Field{"y"}}), ErrorCode::kUnbound, "'Transform.x'"));
  rig.tick(0.5);
  EXPECT_EQ(rig.things[0].x, 50);
}

}  // namespace
}  // namespace tween::test
