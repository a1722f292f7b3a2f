#include <cmath>
#include <complex>
#include <numbers>

#include "rig.hpp"

namespace tween::test {
namespace {

constexpr const char* kSprings = R"(
  timeline go(goal: float = 100, period: time = 0.5s, bounce: float = 0) {
    channel move
    to translateX goal with spring(period, bounce)
  }
  timeline eased(curve: ease = linear) { channel move; to translateX 400 from 0 over 1s curve }
  timeline jump { channel move; set translateX 400; step 1s }
  timeline chase(goal: float = 100) { to translateX track goal with spring(0.4s, 0.2) }
)";

/// How far a damped oscillator is from its rest, by the roots of its characteristic equation.
double oscillator(double distance, double velocity, double period, double bounce, double time) {
  const double omega = 2 * std::numbers::pi / period;
  const double zeta = (bounce < 0 ? 1 / (1 + bounce) : 1 - bounce) + 1e-9;
  const std::complex<double> root = omega * std::sqrt(std::complex<double>(zeta * zeta - 1));
  const std::complex<double> slow = root - zeta * omega;
  const std::complex<double> fast = -root - zeta * omega;
  const std::complex<double> share = (velocity - fast * distance) / (slow - fast);
  return (share * std::exp(slow * time) + (distance - share) * std::exp(fast * time)).real();
}

TEST(Spring, IsTheOscillatorForEveryBounce) {
  for (const double bounce : {-0.9, -0.5, -1e-4, 0.0, 1e-4, 0.3, 0.9}) {
    Rig rig(kSprings);
    const Handle handle = rig.vm.play(rig.program.timeline("go"), 0, {100, 0.8, bounce}).value();
    const double length = rig.info(handle).length.seconds();
    for (int i = 1; i < 40; ++i) {
      rig.tick(length / 40);
      EXPECT_NEAR(rig.things[0].x, 100 + oscillator(-100, 0, 0.8, bounce, length * i / 40), 2e-3) << bounce;
    }
    rig.tick(length);
    EXPECT_EQ(rig.things[0].x, 100);
  }
}

TEST(Spring, InheritsTheDerivativeOfAnEaseWithinOnePercent) {
  struct Case {
    const char* ease;
    double derivative;  ///< At 0.3.
  };
  for (const auto& [ease, derivative] : {Case{"linear", 1}, Case{"quadIn", 0.6}, Case{"cubicOut", 3 * 0.49},
                                         Case{"sineInOut", std::numbers::pi / 2 * std::sin(0.3 * std::numbers::pi)}}) {
    for (const double speed : {1.0, 3.0, -1.0}) {
      Rig rig(kSprings);
      rig.vm.play(rig.program.timeline("eased"), 0, {{"curve", *Ease::named(ease)}}, {.speed = speed}).value();
      rig.tick(speed < 0 ? 0.7 : 0.3 / speed);
      const float here = rig.things[0].x;
      rig.vm.play(rig.program.timeline("go"), 0, {here}).value();
      rig.tick(0.05);
      const double expected = oscillator(0, 400 * derivative * speed, 0.5, 0, 0.05);
      EXPECT_NEAR(rig.things[0].x - here, expected, std::abs(expected) / 100) << ease << " at " << speed;
    }
  }
}

TEST(Spring, BeginsAtRestAfterAJumpOrAWriteByTheHost) {
  Rig rig(kSprings);
  rig.play("jump", 0);
  rig.tick(0);
  rig.things[1].x = 400;
  rig.play("go", 0);
  rig.play("go", 1);
  rig.tick(0.1);
  for (const Entity entity : {0, 1}) EXPECT_NEAR(rig.things[entity].x, 100 + oscillator(300, 0, 0.5, 0, 0.1), 1e-3);
}

TEST(Spring, RefusesNumbersOutOfRangeAtPlay) {
  Rig rig(kSprings);
  const Timeline go = rig.program.timeline("go");
  EXPECT_TRUE(fails(rig.vm.play(go, 0, {{"bounce", 1}}), ErrorCode::kInvalidArgument, "spring"));
  EXPECT_TRUE(fails(rig.vm.play(go, 0, {{"period", 0}}), ErrorCode::kInvalidArgument, "spring"));
  EXPECT_TRUE(fails(rig.vm.setArgument(rig.play("go"), "bounce", 0.5), ErrorCode::kNotAllowed, "bounce"));
}

TEST(Follower, GivesTheSameBitsAtAnyFrameRate) {
  const auto after = [](int ticks) {
    Rig rig(kSprings);
    const Handle chase = rig.play("chase");
    for (const double goal : {-50, 20, 20, 300}) {
      for (int i = 0; i < ticks; ++i) rig.tick(Time::fromFlicks(milliseconds(120).flicks() / ticks));
      rig.vm.setArgument(chase, "goal", goal).value();
    }
    return rig.things[0].x;
  };
  EXPECT_EQ(after(1), after(7));
  EXPECT_EQ(after(1), after(120));
}

TEST(Follower, CannotBeSoughtReversedOrFinished) {
  Rig rig(kSprings);
  const Handle chase = rig.play("chase");
  EXPECT_TRUE(fails(rig.vm.seek(chase, 1), ErrorCode::kNotAllowed, "spring"));
  EXPECT_TRUE(fails(rig.vm.setSpeed(chase, -1), ErrorCode::kNotAllowed, "spring"));
  EXPECT_TRUE(fails(rig.vm.play(rig.program.timeline("chase"), 1, {.speed = -1}), ErrorCode::kNotAllowed, "spring"));
  EXPECT_TRUE(fails(rig.vm.finish(chase), ErrorCode::kNotAllowed));
}

TEST(Follower, KeepsItsVelocityThroughAReload) {
  Rig rig(kSprings);
  rig.play("chase");
  rig.tick(0.1);
  rig.vm.reload(rig.program, programOf(std::string(kSprings) + "timeline more {}")).value();
  rig.tick(0.1);
  EXPECT_NEAR(rig.things[0].x, 100 + oscillator(-100, 0, 0.4, 0.2, 0.2), 1e-3);
}

}  // namespace
}  // namespace tween::test
