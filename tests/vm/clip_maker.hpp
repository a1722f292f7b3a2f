#pragma once

#include <cmath>
#include <cstdio>

#include "world.hpp"

namespace tween::test {

/// Writes clips as `tweenc import` would, with every kind of track that can be packed.
class ClipMaker {
 public:
  struct Options {
    int joints = 3;
    /// Between keys, and in all.
    int gapMs = 100;
    int lengthMs = 600;
    /// Only linear tweens, on every field of every joint.
    bool isPlain = false;
    /// Goes into its body.
    std::string more{};
  };

  explicit ClipMaker(std::uint64_t seed) : random_(seed) {}

  void add(const std::string& name, const Options& options) {
    std::string head = "timeline " + name;
    for (int joint = 0; joint < options.joints; ++joint)
      head += (joint == 0 ? "(j" : ", j") + std::to_string(joint) + ": entity";
    std::string body = ") {\nchannel clip\n" + options.more + "\n";
    for (int joint = 0; joint < options.joints; ++joint) {
      for (const char* property : {"translate3D", "rotate3D", "scale3D"}) {
        if (!options.isPlain && random_.oneIn(8)) continue;
        body += "keys " + std::string(property) + " on j" + std::to_string(joint) + " {" +
                keys(property[0] == 'r' ? 4 : 3, options) + "}\n";
      }
    }
    source += head + body + "}\n";
    unpackable += head + ", extra: float = 0" + body + "}\n";
  }

  std::string source;
  /// The same timelines, with a parameter that keeps them from being packed.
  std::string unpackable;

 private:
  double uniform() { return random_.below(2'000'001) / 1e6 - 1; }

  static std::string tuple(const std::array<double, 4>& numbers, std::size_t width) {
    std::string text;
    for (std::size_t i = 0; i < width; ++i) {
      std::array<char, 32> digits{};
      std::snprintf(digits.data(), digits.size(), "%s%.9g", i == 0 ? "(" : ", ", numbers[i]);
      text += digits.data();
    }
    return text + ")";
  }

  std::string keys(std::size_t width, const Options& options) {
    // Still, smooth, wild, or a mix of all.
    const int manner = random_.below(4);
    const bool isOdd = !options.isPlain && random_.oneIn(8);
    const double size = width == 4 || options.isPlain ? 1 : random_.pick({1.0, 1.0, 300.0, 1e-20});
    const std::array phases{3 * uniform(), 3 * uniform(), 3 * uniform(), 3 * uniform()};
    std::array<double, 4> value{};
    std::string text;
    for (int ms = 0;; ms = std::min(options.lengthMs, ms + options.gapMs * (manner == 3 ? 1 + random_.below(3) : 1))) {
      for (std::size_t i = 0;
           i < width && (ms == 0 || manner == 1 || manner == 2 || (manner == 3 && !random_.oneIn(3))); ++i)
        value[i] =
            size * (manner == 2 || (manner == 3 && random_.oneIn(4)) ? uniform() : std::sin(phases[i] + ms / 500.0));
      if (manner == 3 && random_.oneIn(4)) value[0] = random_.pick({0.0, -0.0});
      text += (ms == 0 ? "" : ", ") + std::to_string(ms) + (width == 4 ? "ms: quat" : "ms: ") + tuple(value, width);
      if (isOdd && ms > 0)
        text += random_.pick<std::string>(
            {"", " steps(1)", " quadOut", " via " + tuple(phases, width) + tuple(value, width).insert(0, " ")});
      if (ms == options.lengthMs) return text;
    }
  }

  Random random_;
};

}  // namespace tween::test
