#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <tween/compiler.hpp>

#include "heap.hpp"
#include "measure.hpp"

namespace bench {
namespace {

/// Half of it short timelines that run one another, and half one long timeline.
std::string sourceOf(std::size_t lines) {
  std::string source = "timeline blink { to alpha 0 from 1 over 0.1s; pingPong 1 }\n";
  for (std::size_t i = 0; i < lines / 20; ++i) {
    const std::string number = std::to_string(i);
    source.append("timeline t").append(number).append("(size: float = 2) {\n  to translateXY (").append(number);
    source += R"(, 5) over 0.5s quadOut
  to scaleXY size * 1.5 over 300ms backOut
  step 0.1s emit chime
  run blink times 2
  adjust rotation 90deg over 1s
  step
  to tint #ff8000 over 0.2s
  onComplete done
}
)";
  }
  source += "timeline epic {\n";
  for (std::size_t i = 0; i < lines / 4; ++i)
    source.append("  to translateX ").append(std::to_string(i)).append(" over 0.1s sineIn\n  step\n");
  return source + "}\n";
}

/// Sources of one kind of line, some with an error in each. `first` and `second` are repeated, with `#` as the count.
struct Shape {
  std::string_view before, first, between, second;
};
constexpr std::array<Shape, 8> kShapes{
    {{"", "timeline t# { to translateX # over 1s; step emit e#; pingPong }\n", "timeline t {"},
     {"timeline t(k: float) {", "adjust translateX k * # over 1s; to rotationShortest k + # over 1s; step\n", "loop"},
     {"timeline a { adjust alpha 1 over 1s; emit e; loop 2 }\ntimeline t {", "run a; step\n"},
     {"timeline t(p: entity) {", "to translateX track p over 1s; step\n", "loop"},
     {"component C {", "f#\n", "}\ntimeline t {", "to C.f# 1 over 1s\n"},
     {"", "property p# = Color.a\n", "timeline t {", "to misspelt# 1 over 1s\n"},
     {"timeline t {", "to alpha 1 over 1s\n"},
     {"timeline t {", "set rotation 90; "}}};

double secondsFor(const Shape& shape, std::size_t count) {
  std::string source(shape.before);
  const auto repeat = [&](std::string_view pattern) {
    for (std::size_t i = 0; i < count; ++i) {
      for (const char c : pattern) source += c == '#' ? std::to_string(i) : std::string(1, c);
    }
  };
  repeat(shape.first);
  source += shape.between;
  repeat(shape.second);
  source += '}';
  const auto compileAndReport = [&] {
    for (const tween::Diagnostic& diagnostic : tween::compile(source).diagnostics) std::ignore = render(diagnostic);
  };
  double least = 1e9;
  for (int round = 0; round < 3; ++round) least = std::min(least, nanosecondsOf(compileAndReport) / 1e9);
  return least;
}

}  // namespace

double worstCompileGrowth() {
  double worst = 0;
  for (const Shape& shape : kShapes) worst = std::max(worst, secondsFor(shape, 50'000) / secondsFor(shape, 5000));
  return worst;
}

CompileCost compileCost(std::size_t lines) {
  const std::string source = sourceOf(lines);
  CompileCost cost{1e9, 0};
  for (int round = 0; round < 5; ++round) {
    const std::size_t before = liveHeapBytes();
    takePeakHeapBytes();
    bool compiled = false;
    cost.seconds = std::min(cost.seconds, nanosecondsOf([&] { compiled = tween::compile(source).ok(); }) / 1e9);
    if (!compiled) throw std::runtime_error("the source for timing the compiler has an error");
    cost.peakBytes = takePeakHeapBytes() - before;
  }
  return cost;
}

}  // namespace bench
