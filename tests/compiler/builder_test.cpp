#include "tween/builder.hpp"

#include <chrono>
#include <cmath>
#include <limits>

#include "support.hpp"
#include "tween/disassemble.hpp"
#include "tween/sample.hpp"

namespace tween::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

void expectSame(const Builder& builder, std::string_view source) {
  const Compilation compilation = builder.compile();
  ASSERT_TRUE(compilation) << report(compilation);
  EXPECT_EQ(disassemble(Program::load(compilation.bytes).value(), {.locations = false}),
            disassemble(build(source), {.locations = false}));
}

testing::AssertionResult fails(const Builder& builder, const std::vector<std::string>& words) {
  return says(builder.compile(), Severity::kError, words);
}

TEST(Builder, GivesTheInstructionsOfTheSameText) {
  Builder pulse("pulse");
  pulse.to("scaleXY", 1.5, 0.8, {.ease = "sineInOut"}).pingPong();
  Builder open("open");
  open.parameter("target", Type::kVec2, {200, 100})
      .channel("movement")
      .to("translateXY", "target", 500ms, {.ease = "quadOut"})
      .to("alpha", 1, 0.3, {.from = 0})
      .step(0.2, "chime")
      .run(pulse, {.times = 4})
      .step()
      .adjust("translateY", -50, Time(0.5), {.ease = Ease::bezier(0.2F, 0, 0, 1).value()})
      .onComplete("opened")
      .once();
  expectSame(open, R"(
    timeline pulse { to scaleXY 1.5 over 0.8s sineInOut; pingPong }
    timeline open(target: vec2 = (200, 100)) {
      channel movement
      to translateXY target over 0.5s quadOut
      to alpha 1 from 0 over 300ms
      step 0.2s emit chime
      run pulse times 4
      step
      adjust translateY -50 over 0.5s bezier(0.2, 0, 0, 1)
      onComplete opened
    })");
}

TEST(Builder, LegsThatMeetInSecondsMeetInFlicks) {
  Builder leg("leg");
  leg.adjust("translateY", 1, 1);
  Builder route("route");
  double begin = 0;
  for (int i = 1; i <= 200; ++i) {
    const double length = std::sqrt(i) / 11;
    route.to("translateX", i, length, {.after = begin}).run(leg, {.length = length, .after = begin});
    begin += length;
  }
  const Result<Timeline> built = route.build();
  ASSERT_TRUE(built) << built.error().message();
  EXPECT_EQ(built->length(), Time(begin));
}

TEST(Builder, HasOverlaysSpringsAndTurns) {
  Builder glow("glow");
  glow.overlay().to("alpha", "start * random(0, 1)", 1);
  Builder builder("t");
  builder.parameter("goal", Type::kFloat, 2)
      .channel("body", 0.25)
      .takeOver()
      .to("translateX", 9, {}, {.spring = {0.5, 0.3}, .velocity = -4})
      .adjust("translateY", 9, {}, {.overlay = true, .spring = {.stiffness = 170, .damping = 26, .mass = 2}})
      .to("rotation", "goal", {}, {.spring = {400ms}, .track = true})
      .run(glow);
  expectSame(builder, R"(
    timeline glow { overlay; to alpha start * random(0, 1) over 1s }
    timeline t(goal: float = 2) {
      channel body fade 0.25s
      takeOver
      to translateX 9 with spring(0.5s, 0.3) velocity -4
      overlay adjust translateY 9 with spring(stiffness: 170, damping: 26, mass: 2)
      to rotation track goal with spring(0.4s)
      run glow
    })");
  EXPECT_TRUE(fails(Builder("t").to("alpha", 0, 1, {.spring = {0.5}}), {"takes no 'over'"}));
}

TEST(Builder, HasEveryClause) {
  Builder builder("t");
  builder.declare("timeline hop(by: float, d: time = 1s) { adjust translateY by over d }")
      .parameter("e", Type::kEntity)
      .parameter("wait", Type::kTime, 0.25)
      .additive()
      .to("translateXY", {9, 9}, 1, {.via = {{1, -2}, {-3, 4}}, .after = "wait", .on = "e"})
      .to("translate3D", {1, 2, 3}, 1, {.through = {{4, 5, 6}, 7}})
      .to("tint", "#f80", 1, {.inOklab = true})
      .set("rotation", "start + 90deg")
      .emit("hit", {1, 2}, {.after = 0.5})
      .step(-0.25)
      .label("middle")
      .run("hop", {.arguments = {{"by", -3}, {"d", 2s}}, .times = 2, .length = 3})
      .onCancel("stopped")
      .pingPong(1);
  expectSame(builder, R"(
    timeline hop(by: float, d: time = 1s) { adjust translateY by over d }
    timeline t(e: entity, wait: time = 0.25s) {
      additive
      to translateXY (9, 9) via (1, -2) (-3, 4) over 1s after wait on e
      to translate3D (1, 2, 3) through (4, 5, 6), 7 over 1s
      to tint #f80 over 1s in oklab
      set rotation start + 90deg
      emit hit(1, 2) after 0.5s
      step -0.25s
      label middle
      run hop(-3, 2s) times 2 for 3s
      onCancel stopped
      pingPong 1
    })");
}

TEST(Builder, MovesAnyComponentsFields) {
  Builder builder("t");
  builder.component("Widget", {{"width", 2}, {"height", 0}, {"tilt", 0}, {"glow", 0.5F}})
      .property("box", {"Widget.width", "Widget.height"})
      .property("tilt", {"Widget.tilt"}, PropertyKind::kAngle)
      .to("box", {10, 20}, 1)
      .to("tilt", 6, 1)
      .adjust("Widget.glow", 1, 1)
      .loop(0);
  const Timeline timeline = builder.build().value();
  std::array<float, 4> values{};
  sample(timeline, 0.5, {}, values).value();
  EXPECT_THAT(values, testing::ElementsAre(6, 10, testing::FloatNear((6 - 6.2831853F) / 2, 1e-6F), 1));
}

TEST(Builder, KeepsTheBitsOfNumbersAndTimes) {
  for (const float number : {0.1F, -1e-7F, 7.038531e-26F, 16777216.0F, std::numeric_limits<float>::max()}) {
    const Time length = Time::fromFlicks(123'456'789'011);
    const Timeline timeline = Builder().to("translateXY", {number, 0}, length).build().value();
    std::array<float, 2> values{};
    sample(timeline, length, {}, values).value();
    EXPECT_EQ(values[0], number);
    EXPECT_EQ(timeline.length(), length);
  }
}

TEST(Builder, TakesEveryKindOfEase) {
  const Ease blend = Ease::crossFade(Ease::named("backIn").value(), Ease::steps(3, true).value()).value();
  for (const Ease& ease : {Ease(), blend, Ease::smoothStep(2.5F).value(), Ease::spring(0.3F).value()}) {
    float value = 0;
    sample(Builder().to("translateX", 1, 1, {.ease = ease}).build().value(), 0.375, {}, {&value, 1}).value();
    EXPECT_EQ(value, ease(0.375F));
  }
}

TEST(Builder, RunsATimelineTwiceAndAsItWasThen) {
  Builder hop("hop");
  hop.component("Frog", {{"y", 0}}).adjust("Frog.y", 1, 1);
  Builder row("row");
  row.run(hop).step().run(hop);
  Builder both("both");
  both.run(row).step().run(hop, {.times = kForever});
  hop.step(100);
  EXPECT_EQ(row.build()->length(), Time(2));
  float value = 0;
  sample(both.build().value(), 7.5, {}, {&value, 1}).value();
  EXPECT_EQ(value, 7.5F);
}

TEST(Builder, GivesTheErrorsOfTheSameText) {
  EXPECT_TRUE(fails(Builder().to("translatex", 1, 1), {"<builder>:2:6: error:", "did you mean 'translateX'?"}));
  EXPECT_TRUE(fails(Builder().to("alpha", 1, 1, {.ease = "ease-in"}), {"did you mean 'cssEaseIn'?"}));
  EXPECT_TRUE(fails(Builder().to("alpha", 1, -1), {"negative"}));
  EXPECT_TRUE(fails(Builder().to("alpha", {1, 2}, 1), {"expected a float, but this is a vec2"}));
  EXPECT_TRUE(fails(Builder().to("translateXY", 1, 1).adjust("translateX", 1, 2), {"overlap", "Transform.x"}));
  EXPECT_TRUE(fails(Builder().emit("spin").loop(), {"no length"}));
  EXPECT_TRUE(fails(Builder().set("alpha", 1, {.times = 2}), {"'set' does not take 'times'"}));
  EXPECT_TRUE(fails(Builder().run(Builder("spin").adjust("rotation", 1, 1).loop()), {"needs 'times'"}));
  EXPECT_TRUE(fails(Builder("a").run(Builder("a").step(1)), {"'a' is already declared"}));
  Builder self("self");
  EXPECT_TRUE(fails(self.run(self), {"self -> self"}));
  EXPECT_TRUE(says(Builder().to("alpha", 0, 1).loop().compile(), Severity::kWarning, {"stands still"}));
}

TEST(Builder, RefusesAdditionsOnceFinished) {
  EXPECT_TRUE(fails(Builder().step(1).once().to("alpha", 0, 1), {"nothing may come after 'once'"}));
  EXPECT_TRUE(fails(Builder().step(1).loop().channel("c"), {"nothing may come after 'loop'"}));
  EXPECT_TRUE(fails(Builder().step(1).pingPong(1).once(), {"nothing may come after 'pingPong'"}));
  EXPECT_TRUE(fails(Builder().once().parameter("k", Type::kFloat), {"finished"}));
  EXPECT_TRUE(fails(Builder().once().component("C", {}), {"finished"}));
}

TEST(Builder, KeepsNamesAndValuesFromBecomingStatements) {
  EXPECT_TRUE(fails(Builder("a {} timeline b"), {"is not a name"}));
  EXPECT_TRUE(fails(Builder().emit("a; set alpha 0"), {"'a; set alpha 0' is not a name"}));
  EXPECT_TRUE(fails(Builder().channel(""), {"is not a name"}));
  EXPECT_TRUE(fails(Builder().set("Color.a 0\nset Color", 1), {"is not a name"}));
  for (const char* text : {"1; emit x", "1\nemit x", "1 from 0", "1 // ", "1 /*", "(1", "", "(1 //\r); emit x(\n)"}) {
    EXPECT_TRUE(fails(Builder().to("alpha", text, 1), {"is not one expression"})) << text;
  }
  EXPECT_TRUE(fails(Builder().to("alpha", 0, 1, {.ease = "linear after 1s"}), {"is not an ease"}));
}

TEST(Builder, RefusesWhatTheLanguageCannotSay) {
  EXPECT_TRUE(fails(Builder().to("alpha", std::nan(""), 1), {"not finite"}));
  EXPECT_TRUE(fails(Builder().to("translateXY", {1, 1e39}, 1), {"not finite"}));
  EXPECT_TRUE(fails(Builder().to("alpha", 1, Time::forever()), {"100 days"}));
  EXPECT_TRUE(fails(Builder().to("alpha", {}, 1), {"missing"}));
  EXPECT_TRUE(fails(Builder().set("alpha", Value::fromEntity(3)), {"entity parameter"}));
  EXPECT_TRUE(fails(Builder().set("alpha", 0, {.ease = "quadIn"}), {"take an ease"}));
  EXPECT_TRUE(fails(Builder().emit("a", {}, {.arguments = {{"k", 1}}}), {"only 'run'"}));
  EXPECT_TRUE(fails(Builder().run(Builder("inner").emit("no good")), {"is not a name"}));
}

TEST(Builder, PutsTheDiagnosticsInItsError) {
  const Result<Timeline> timeline = Builder().to("alfa", 0, 1).step().to("alpha", 0, 1, {.ease = "quadout"}).build();
  ASSERT_FALSE(timeline);
  EXPECT_THAT(timeline.error().message(), testing::AllOf(HasSubstr("to alfa 0 over 1s"), HasSubstr("'quadOut'")));
}

TEST(Builder, WritesItselfAsSource) {
  EXPECT_EQ(Builder("t").declare("import \"std/ui\"").to("alpha", 0.1, 0.25, {.from = 1}).loop(2).source(),
            "import \"std/ui\"\n\ntimeline t {\n  to alpha 0.1 from 1 over 0.25s\n  loop 2\n}\n");
}

}  // namespace
}  // namespace tween::test
