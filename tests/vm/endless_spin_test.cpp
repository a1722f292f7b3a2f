// Any cycle is computed in closed form, so a quat that turns for ever does so as evenly on the fourth day as at first.

#include <cmath>
#include <numbers>

#include "rig.hpp"

namespace tween::test {
namespace {

constexpr double kThreeDays = 3 * 86'400;

/// In degrees. It goes by the chord, which stays accurate for small angles.
double angleBetween(const Thing& a, const Thing& b) {
  double apart = 0;
  double opposite = 0;
  for (std::size_t i = 0; i < 4; ++i) {
    apart += std::pow(static_cast<double>(a.quat[i] - b.quat[i]), 2);
    opposite += std::pow(static_cast<double>(a.quat[i] + b.quat[i]), 2);
  }
  return 4 * std::asin(std::sqrt(std::min(apart, opposite)) / 2) * 180 / std::numbers::pi;
}

/// The timeline `spin` turns by `degreesASecond`. A hundredth of a frame's turn is allowed, which nobody can see.
void expectSmooth(const std::string& source, double degreesASecond, const PlayOptions& options = {}) {
  for (const Scheduler scheduler : {Scheduler::kPool, Scheduler::kLockstep, Scheduler::kMixer}) {
    Rig rig(source, 1, {scheduler});
    rig.things[0] = {.quat = {0.6F, 0, 0, 0.8F}};
    rig.play("spin", 0, options);
    rig.tick(kThreeDays);
    for (int frame = 0; frame < 150; ++frame) {
      const Thing before = rig.things[0];
      rig.tick(1.0 / 60);
      ASSERT_NEAR(angleBetween(before, rig.things[0]), degreesASecond / 60, degreesASecond / 6000)
          << source << ", frame " << frame << ", " << Config{scheduler}.name();
    }
  }
}

constexpr const char* kQuarter = "adjust rotate3D axisAngle((0, 0, 1), 90deg) over 0.25s";

TEST(EndlessSpin, AQuatStaysSmooth) {
  expectSmooth(std::string("timeline spin { ") + kQuarter + "; loop }", 360);
  expectSmooth("timeline spin { adjust rotate3D axisAngle((1, 2, 3), 37deg) over 0.1s; loop }", 370);
}

TEST(EndlessSpin, AQuatStaysSmoothBackwardsAndAtSpeed) {
  expectSmooth(std::string("timeline spin { ") + kQuarter + "; loop }", 360, {.speed = -1});
  expectSmooth(std::string("timeline spin { ") + kQuarter + " }", 1080, {.speed = 3, .times = kForever});
}

TEST(EndlessSpin, AQuatStaysSmoothAsALayer) {
  expectSmooth(std::string("timeline spin { additive; ") + kQuarter + "; loop }", 360);
}

TEST(EndlessSpin, AQuatStaysSmoothOverSeveralStatementsAndRuns) {
  const std::string quarter = std::string("timeline quarter { ") + kQuarter + " }\n";
  expectSmooth(quarter + "timeline spin { run quarter times forever }", 360);
  expectSmooth(quarter + "timeline spin { run quarter times 3; loop }", 360);
  expectSmooth(quarter + "timeline spin { run quarter; step; run quarter; step; run quarter; step; run quarter; loop }",
               360);
}

TEST(EndlessSpin, AQuatStaysSmoothWithAnArgumentForItsTurn) {
  expectSmooth(R"(timeline spin(by: quat = axisAngle((0, 1, 0), 100deg)) { adjust rotate3D by over 0.5s; loop })", 200);
}

}  // namespace
}  // namespace tween::test
