// Nested members, several arrays for a component, and what braces mean as arguments.

#include "rig.hpp"

namespace tween::test {
namespace {

using namespace std::chrono_literals;

struct Vec2 {
  float x = 0;
  float y = 0;
};
struct Nested {
  int id = 0;
  Vec2 position;
  Vec2* elsewhere = nullptr;
};
struct Label {
  double left = 0;
};

constexpr const char* kArrays = R"(
  timeline go(target: vec2 = 8, length: time = 1s, curve: ease = linear) { to translateXY target over length curve; label end }
  timeline across { to translateX 8 over 1s; overlay adjust translateX 4 over 1s })";

Result<> bindNested(Vm& vm, std::vector<Nested>& items, const BindOptions& options = {}) {
  const auto x = [](Nested& it) -> float& { return it.position.x; };
  const auto y = [](Nested& it) -> float& { return it.position.y; };
  return vm.bind("Transform", items, {{"x", x}, {"y", y}}, options);
}

TEST(Arrays, OfOneComponentEachHaveTheirEntities) {
  const Program program = programOf(kArrays);
  for (const bool differ : {false, true}) {
    std::vector<Nested> bodies(70);
    std::vector<Vec2> points(70);
    std::vector<Label> labels(1);
    Vm vm;
    vm.bind("Transform", points, {{"x", &Vec2::x}, {"y", &Vec2::y}}, {.listChanges = true, .first = 1000}).value();
    bindNested(vm, bodies).value();
    if (differ) vm.bind("Transform", labels, {{"x", &Label::left}}, {.first = 2000}).value();
    for (Entity entity = 0; entity < 70; ++entity) {
      vm.play(program.timeline("go"), entity).value();
      vm.play(program.timeline(entity % 2 == 0 ? "go" : "across"), 1000 + entity).value();
    }
    EXPECT_EQ(vm.play(program.timeline("across"), 2000).ok(), differ);
    EXPECT_TRUE(fails(vm.play(program.timeline("go"), 1070), ErrorCode::kDeadEntity));
    EXPECT_TRUE(fails(vm.play(program.timeline("go"), 2000), differ ? ErrorCode::kUnbound : ErrorCode::kDeadEntity));
    vm.tick(0.25).value();
    std::vector<Vec2> moved = points;
    vm.rebind("Transform", moved, 1000).value();
    vm.tick(0.25).value();
    EXPECT_EQ(std::tie(bodies[69].position.y, bodies[69].id, moved[68].y, moved[69].x, points[68].y, labels[0].left),
              std::tuple(4, 0, 4, 6, 2, differ ? 6 : 0));
    EXPECT_EQ(vm.changes("Transform").size(), differ ? 141 : 140);
  }
}

TEST(Arrays, ThatOverlapOrReachOutsideTheirStructAreRefused) {
  std::vector<Nested> bodies(10);
  Vm vm;
  bindNested(vm, bodies, {.first = 10}).value();
  EXPECT_TRUE(fails(bindNested(vm, bodies, {.first = 19}), ErrorCode::kInvalidArgument, "overlap"));
  EXPECT_TRUE(fails(bindNested(vm, bodies, {.first = 1}), ErrorCode::kInvalidArgument, "overlap"));
  EXPECT_TRUE(bindNested(vm, bodies));
  bodies.resize(11);
  EXPECT_TRUE(fails(vm.rebind("Transform", bodies), ErrorCode::kInvalidArgument, "overlap"));
  EXPECT_TRUE(fails(vm.rebind("Transform", bodies, 5), ErrorCode::kUnbound, "from the entity 5"));
  float outside = 0;
  const auto stray = [&](Nested&) -> auto& { return outside; };
  EXPECT_TRUE(fails(vm.bind("Color", bodies, {{"a", stray}}), ErrorCode::kInvalidArgument, "outside"));
}

TEST(Braces, DoWhatTheyLookLike) {
  Rig rig(kArrays);
  const Timeline go = rig.program.timeline("go");
  const auto halfway = [&](const Result<Handle>& played) {
    rig.things[0] = {};
    rig.tick(rig.info(played.value()).length.seconds() / 2);
    rig.vm.cancel(*played).value();
    return std::tuple(rig.things[0].x, rig.things[0].y, rig.info(*played).length);
  };
  EXPECT_EQ(halfway(rig.vm.play(go, 0, {{0, 40}})), std::tuple(0, 20, Time(1)));
  EXPECT_EQ(halfway(rig.vm.play(go, 0, {{{2, 40}}})), std::tuple(1, 20, Time(1)));
  EXPECT_EQ(halfway(rig.vm.play(go, 0, {0, 40})), std::tuple(0, 0, Time(40)));
  EXPECT_EQ(halfway(rig.vm.play(go, 0, {{0, 40}, 2})), std::tuple(0, 20, Time(2)));
  EXPECT_EQ(halfway(rig.vm.play(go, 0, {Vec2{0, 40}, 250ms, Ease(ease::quadIn)})), std::tuple(0, 10, Time(0.25)));
  EXPECT_EQ(halfway(rig.vm.play(go, 0, {{"target", Vec2{2, 4}}, {"length", Time(3)}})), std::tuple(1, 2, Time(3)));
  EXPECT_EQ(halfway(rig.vm.play(go, 0, {{"length", 250ms}, {"target", {0, 4}}})), std::tuple(0, 2, Time(0.25)));
  EXPECT_TRUE(fails(rig.vm.play(go, 0, {{0, 4, 0}}), ErrorCode::kInvalidArgument, "it takes 2"));
  EXPECT_TRUE(fails(rig.vm.play(go, 0, {{static_cast<const char*>(nullptr), 4}}), ErrorCode::kNotFound, "null"));
  EXPECT_TRUE(rig.vm.playMany(go, std::array<Entity, 2>{0, 1}, 0.1, {{0, 40}}));

  struct Mixed {
    float x;
    int y;
  };
  static_assert(!std::is_constructible_v<Argument, std::nullptr_t, double>);
  static_assert(!FloatVector<Mixed> && !FloatVector<std::array<int, 2>> && !FloatVector<Label> && !FloatVector<Time>);
}

TEST(Failures, SayWhatToDo) {
  Rig rig(kArrays);
  const Timeline go = rig.program.timeline("go");
  EXPECT_TRUE(fails(rig.vm.play(rig.program.timeline("acros"), 0), ErrorCode::kNotFound, "did you mean 'across'?"));
  EXPECT_TRUE(fails(rig.vm.play(go, 0, {{"lenght", 1}}), ErrorCode::kNotFound, "did you mean 'length'?"));
  EXPECT_TRUE(fails(rig.vm.play(go, 0, {{"curve", 1}}), ErrorCode::kInvalidArgument, "give it an Ease"));
  EXPECT_TRUE(fails(rig.vm.seekLabel(rig.play("go"), "End"), ErrorCode::kNotFound, "did you mean 'end'?"));
  EXPECT_TRUE(fails(Ease::named("cssEaseInn"), ErrorCode::kNotFound, "did you mean 'cssEaseIn'?"));
  EXPECT_TRUE(fails(Vm().play(go, 0), ErrorCode::kUnbound, R"(vm.bind("Transform", items, {{"x", &Item::x}}))"));
  EXPECT_EQ(Ease::named("cssEaseIn").value()(0.3F), Ease::bezier(0.42F, 0, 1, 1).value()(0.3F));
}

}  // namespace
}  // namespace tween::test
