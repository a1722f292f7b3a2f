#include <algorithm>
#include <cmath>
#include <random>
#include <sstream>

#include "showcase.hpp"

namespace {

constexpr float kWidth = Window::kWidth;
constexpr float kHeight = Window::kHeight;
constexpr float kPanelWidth = 290;
/// The landscape reaches this far past the window, for the camera to move in.
constexpr float kMargin = 60;
constexpr Rgba kInk = Rgba::hex(0xF2F4FF);
constexpr Rgba kDim = Rgba::hex(0x8891BD);
constexpr Rgba kMint = Rgba::hex(0x4FE0B6);
constexpr Rgba kCoral = Rgba::hex(0xFF5D73);

/// `length` from `from`: straight down at an angle of 0, and forwards at a positive one.
Point reach(Point from, float angle, float length) { return from + Point{std::sin(angle), std::cos(angle)} * length; }

void drawRidge(Window& window, double travelled, float spacing, float height, Rgba color) {
  const double first = std::floor(travelled / spacing);
  for (int i = 0; static_cast<float>(i - 2) * spacing < kWidth + kMargin; ++i) {
    const auto x = static_cast<float>((first + i) * spacing - travelled);
    const float peak = height * static_cast<float>(0.75 + 0.25 * std::sin((first + i) * 2.4));
    const float ground = kHeroFeet.y + 2;
    window.polygon(std::array<Point, 3>{{{x - peak * 1.4F, ground}, {x, ground - peak}, {x + peak * 1.4F, ground}}},
                   color);
  }
}

void drawLandscape(Window& window, const World& world) {
  window.gradient({0, -kMargin}, {kWidth + kMargin, 300 + kMargin}, Rgba::hex(0x0E1230), Rgba::hex(0x332A6B));
  window.gradient({0, 300}, {kWidth + kMargin, kHeroFeet.y - 300}, Rgba::hex(0x332A6B), Rgba::hex(0xD9667E));
  std::minstd_rand stars(7);
  for (int i = 0; i < 70; ++i) {
    const Point at{kPanelWidth + static_cast<float>(stars() % 810), static_cast<float>(stars() % 330)};
    window.circle(at, i % 5 == 0 ? 1.5F : 0.9F, kInk.faded(0.8F - at.y / 450));
  }
  window.glow({860, 440}, 260, Rgba::hex(0xFFB08A, 0.6F));
  window.circle({860, 440}, 58, Rgba::hex(0xFFD9A8));
  drawRidge(window, world.distance * 0.06, 210, 150, Rgba::hex(0x6A3F82));
  drawRidge(window, world.distance * 0.2 + 60, 150, 85, Rgba::hex(0x3A2B63));
  window.gradient({0, kHeroFeet.y}, {kWidth + kMargin, kHeight - kHeroFeet.y + kMargin}, Rgba::hex(0x1B1A40),
                  Rgba::hex(0x0E1028));
  for (int i = 0; i < 12; ++i) {
    const auto x = static_cast<float>(i * 120 - std::fmod(world.distance, 120));
    window.line({x, kHeroFeet.y + 22}, {x + 38, kHeroFeet.y + 22}, 3, kDim.faded(0.25F));
  }
}

void drawHero(Window& window, const Pose& pose) {
  constexpr float kLegBone = 48;
  constexpr float kArmBone = 33;
  const auto drop = [](float hip, float knee) { return reach(reach({}, hip, kLegBone), hip - knee, kLegBone).y; };
  // The lower foot stands on the ground.
  const float legs = std::max(drop(pose.nearHip, pose.nearKnee), drop(pose.farHip, pose.farKnee));
  const Point pelvis = kHeroFeet - Point{0, legs + 8 + pose.height};
  const Point shoulder = reach(pelvis, -pose.lean, -56);
  const Point head = reach(pelvis, -pose.lean, -96);
  const auto limb = [&](Point root, float angle, float bend, float bone, float width, Rgba color) {
    const Point joint = reach(root, angle, bone);
    window.line(root, joint, width, color);
    window.line(joint, reach(joint, angle + bend, bone), width - 2, color);
  };

  window.box(kHeroFeet + Point{0, 6}, {100 - pose.height * 0.3F, 9}, 5, Rgba::hex(0x05061A, 0.5F));
  const Rgba shaded = Rgba::hex(0x238F86);
  limb(shoulder, pose.farArm, pose.elbows, kArmBone, 14, shaded);
  limb(pelvis, pose.farHip, -pose.farKnee, kLegBone, 18, shaded);
  window.box((pelvis + shoulder * 2) * (1.0F / 3) - Point{22, 0}, {22, 46}, 8, kCoral, pose.lean);
  limb(pelvis, pose.nearHip, -pose.nearKnee, kLegBone, 18, kMint);
  window.line(pelvis - Point{0, 6}, shoulder, 34, kInk);
  window.circle(head, 22, kInk);
  window.box(reach(head, 1.5F - pose.lean, 9), {24, 14}, 7, Rgba::hex(0x1B1A40), pose.lean);
  limb(shoulder, pose.nearArm, pose.elbows, kArmBone, 14, kMint);
}

void drawDrone(Window& window, const Sprite& drone) {
  const Point at = drone.position();
  window.glow(at, 80, Rgba::hex(0x7C8CFF, 0.5F));
  window.circle(reach(at, -drone.rotation, -8), 16, Rgba::hex(0x9FE8FF));
  window.box(at, {76, 20}, 10, Rgba::hex(0x7C8CFF), drone.rotation);
  for (const float side : {-22.0F, 0.0F, 22.0F}) window.circle(reach(at, 1.57F - drone.rotation, side), 3, kInk);
}

void drawMissiles(Window& window, const World& world) {
  for (std::size_t i = 0; i < kMissiles; ++i) {
    const auto& trail = world.trails[i];
    for (std::size_t k = 1; k < trail.size(); ++k) {
      const auto young = static_cast<float>(1 - (world.time - trail[k].time) / World::kTrailSeconds);
      const Point along = trail[k].at - trail[k - 1].at;
      // Square ends, as round ones would overlap and show through each other.
      window.box(trail[k - 1].at + along * 0.5F, {std::hypot(along.x, along.y), 1 + 5 * young}, 0,
                 {1, 0.36F + 0.4F * young, 0.44F, young}, std::atan2(along.y, along.x));
    }
    const Sprite& missile = world.sprites[kFirstMissile + i];
    if (missile.a <= 0) continue;
    window.glow(missile.position(), 22 + 8 * missile.scaleX, missile.color().faded(0.7F));
    window.circle(missile.position(), 5 * missile.scaleX, missile.color());
  }
}

void drawMenu(Window& window, const World& world) {
  window.gradient({}, {kPanelWidth, kHeight}, Rgba::hex(0x12152E), Rgba::hex(0x0B0D20));
  window.text({38, 76}, "tween", Font::kTitle, kInk);
  window.text({41, 120}, "timelines, compiled and played", Font::kSmall, kDim);
  for (std::size_t i = 0; i < kButtonLabels.size(); ++i) {
    const Sprite& button = world.sprites[kFirstButton + i];
    const Point size{kButtonSize.x * button.scaleX, kButtonSize.y * button.scaleY};
    window.box(button.position(), size, 14, button.color(), button.rotation);
    window.text(button.position() - Point{size.x / 2 - 22, 0}, kButtonLabels[i], Font::kBody, kInk.faded(button.a));
    if (i == world.gait) window.circle(button.position() + Point{size.x / 2 - 24, 0}, 5, kMint.faded(button.a));
  }
  window.text({41, 560}, "Edit showcase.tween and save:", Font::kSmall, kDim);
  window.text({41, 580}, "it reloads as it plays.", Font::kSmall, kDim);
  window.text({kPanelWidth + 24, 596}, world.status, Font::kMono, kDim);
}

void drawProblem(Window& window, const std::string& problem) {
  constexpr float kLine = 20;
  std::vector<std::string> lines;
  std::istringstream text(problem);
  for (std::string line; lines.size() < 12 && std::getline(text, line);) lines.push_back(line);
  if (lines.empty()) return;
  const float height = kLine * static_cast<float>(lines.size()) + 28;
  window.box({kWidth / 2, 16 + height / 2}, {kWidth - 32, height}, 12, Rgba::hex(0x2B0D1A, 0.95F));
  float y = 40;
  for (const std::string& line : lines) {
    window.text({36, y}, line, Font::kMono, line.find("error: ") != std::string::npos ? kCoral : kInk);
    y += kLine;
  }
}

}  // namespace

void draw(Window& window, const World& world) {
  window.setCamera(world.sprites[kCamera].position());
  drawLandscape(window, world);
  drawDrone(window, world.sprites[kDrone]);
  drawMissiles(window, world);
  drawHero(window, world.poses[kHero]);
  window.setCamera({});
  drawMenu(window, world);
  drawProblem(window, world.problem);
}
