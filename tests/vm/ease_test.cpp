#include <cmath>
#include <functional>
#include <map>
#include <numbers>

#include "rig.hpp"

namespace tween::test {
namespace {

using Formula = std::function<double(double)>;
constexpr double kPi = std::numbers::pi;

double bounce(double t) {
  const auto parabola = [&](double centre, double lift) {
    return 7.5625 * (t - centre / 2.75) * (t - centre / 2.75) + lift;
  };
  return t < 1 / 2.75     ? parabola(0, 0)
         : t < 2 / 2.75   ? parabola(1.5, 0.75)
         : t < 2.5 / 2.75 ? parabola(2.25, 0.9375)
                          : parabola(2.625, 0.984375);
}

std::map<std::string, Formula> namedFormulas() {
  const std::map<std::string, Formula> families{
      {"quad", [](double t) { return std::pow(t, 2); }},
      {"cubic", [](double t) { return std::pow(t, 3); }},
      {"quart", [](double t) { return std::pow(t, 4); }},
      {"quint", [](double t) { return std::pow(t, 5); }},
      {"sine", [](double t) { return 1 - std::cos(kPi * t / 2); }},
      {"expo", [](double t) { return std::exp2(10 * (t - 1)); }},
      {"back", [](double t) { return t * t * (2.70158 * t - 1.70158); }},
      {"elastic", [](double t) { return -std::exp2(10 * (t - 1)) * std::sin(2 * kPi * (t - 1 - 0.3 / 4) / 0.3); }},
      {"bounce", [](double t) { return 1 - bounce(1 - t); }}};
  const auto join = [](const Formula& first, const Formula& second) {
    return [=](double t) { return t < 0.5 ? first(2 * t) / 2 : 0.5 + second(2 * t - 1) / 2; };
  };
  std::map<std::string, Formula> all{{"linear", [](double t) { return t; }}};
  for (const auto& family : families) {
    const Formula in = [formula = family.second](double t) { return t == 0 || t == 1 ? t : formula(t); };
    const Formula out = [=](double t) { return 1 - in(1 - t); };
    all[family.first + "In"] = in;
    all[family.first + "Out"] = out;
    all[family.first + "InOut"] = join(in, out);
    all[family.first + "OutIn"] = join(out, in);
  }
  return all;
}

void expectFollows(const Ease& ease, const Formula& formula, double tolerance) {
  EXPECT_EQ(ease(0), 0);
  EXPECT_EQ(ease(1), 1);
  double worst = 0;
  for (int i = 1; i < 5000; ++i) {
    const float t = static_cast<float>(i) / 5000;
    worst = std::max(worst, std::abs(ease(t) - formula(t)));
  }
  EXPECT_LE(worst, tolerance);
}

TEST(Ease, All37FollowTheirFormulas) {
  const std::map<std::string, Formula> formulas = namedFormulas();
  EXPECT_EQ(formulas.size(), 37);
  for (const auto& [name, formula] : formulas) {
    SCOPED_TRACE(name);
    expectFollows(*Ease::named(name), formula, 2e-6);
  }
}

TEST(Ease, PowersAndCrossFadesFollowTheirFormulas) {
  for (const float n : {0.5F, 1.0F, 2.5F, 7.0F, 20.0F}) {
    SCOPED_TRACE(n);
    const Formula start = [=](double t) { return std::pow(t, n); };
    const Formula stop = [=](double t) { return 1 - std::pow(1 - t, n); };
    expectFollows(*Ease::smoothStart(n), start, 2e-6);
    expectFollows(*Ease::smoothStop(n), stop, 2e-6);
    expectFollows(
        *Ease::smoothStep(n), [=](double t) { return (1 - t) * start(t) + t * stop(t); }, 2e-6);
  }
}

TEST(Ease, BezierIsTheCurveOfCss) {
  const std::array<float, 4> curves[]{{0.25F, 0.1F, 0.25F, 1},   {0.2F, 0, 0, 1}, {1, 0, 0, 1}, {0, 1, 1, 0},
                                      {0.3F, -0.8F, 0.7F, 1.9F}, {0, 0, 0, 0}};
  for (const std::array<float, 4>& it : curves) {
    const auto along = [](double a, double b, double s) { return 3 * (1 - s) * s * ((1 - s) * a + s * b) + s * s * s; };
    const Formula bisected = [&](double t) {
      double s = 0.5;
      for (int bit = 2; bit < 50 && along(it[0], it[2], s) != t; ++bit)
        s += std::ldexp(along(it[0], it[2], s) < t ? 1 : -1, -bit);
      return along(it[1], it[3], s);
    };
    expectFollows(*Ease::bezier(it[0], it[1], it[2], it[3]), bisected, 1e-5);
  }
}

TEST(Ease, StepsJumpOnTheirEdges) {
  EXPECT_THAT((std::array{(*Ease::steps(4))(0.24F), (*Ease::steps(4))(0.25F), (*Ease::steps(4))(0.99F)}),
              ::testing::ElementsAre(0, 0.25, 0.75));
  EXPECT_THAT((std::array{(*Ease::steps(3, true))(0.3F), (*Ease::steps(3, true))(0.5F), (*Ease::steps(3, true))(0.7F)}),
              ::testing::ElementsAre(0, 0.5, 1));
}

TEST(Ease, ThePlainFunctionsHaveTheVmsBitsOnEveryTarget) {
  for (const Config& config : everyConfig()) {
    Rig rig("timeline go(curve: ease) { to translateX 1 over 1s curve }", 41, config);
    std::vector<float> expected;
    const auto play = [&](const char* name, float (*function)(float)) {
      rig.vm.play(rig.program.timeline("go"), expected.size(), {Value(*Ease::named(name))}).value();
      expected.push_back(function(0.375F));
    };
#define TWEEN_PLAY(name) play(#name, ease::name);
    TWEEN_NAMED_EASES(TWEEN_PLAY)
#undef TWEEN_PLAY
    rig.tick(0.375);
    for (std::size_t i = 0; i < expected.size(); ++i)
      EXPECT_EQ(rig.things[i].x, expected[i]) << config.name() << ", ease " << i;
  }
}

TEST(Ease, HasTheFormWithTimeStartChangeAndLength) {
  EXPECT_EQ(ease::quadIn(1, 10, 8, 2), 12);
  EXPECT_EQ(ease::quadIn(5, 10, 8, 2), 18);
  EXPECT_EQ(ease::quadIn(-5, 10, 8, 2), 10);
}

TEST(Ease, RefusesParametersOutOfRange) {
  for (const Result<Ease>& result :
       {Ease::named("easeOutQuad"), Ease::bezier(2, 0, 0, 1), Ease::steps(0), Ease::steps(1, true),
        Ease::smoothStart(0), Ease::spring(1), Ease::smoothStop(std::nanf(""))}) {
    EXPECT_FALSE(result);
  }
}

}  // namespace
}  // namespace tween::test
